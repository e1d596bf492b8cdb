package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.error.SeracException;
import dev.serac.internal.SeracBuilder;
import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.testkit.Answers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new warehouse for each test, with a session in the namespace {@code db}. Rows are lines, as in the scenarios. */
abstract class TestWarehouse {
    static final String MERGE_ON_READ =
            "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'";
    private static final Pattern INTERNAL_NAME = Pattern.compile(
            "serac[:_]|\\b[cf]\\d+\\b|renamed\\b|file_row_number|LINE \\d|read_parquet\\(\\[|unnamed_subquery|Exception");

    @TempDir
    Path temp;

    Path folder;
    Serac serac;
    Session session;

    @BeforeEach
    void openWarehouse() {
        open(temp.resolve("warehouse"), builder -> {});
    }

    @AfterEach
    void closeWarehouse() {
        session.close();
        serac.close();
    }

    void reopen(Path other, Consumer<SeracBuilder> settings) {
        closeWarehouse();
        open(other, settings);
    }

    void run(String script) {
        session.execute(script);
    }

    List<String> rows(String query) {
        return lines(session.sql(query));
    }

    static List<String> lines(Result result) {
        return Answers.lines(SeracScenarioEngine.rowsOf(result));
    }

    String one(String query) {
        List<String> rows = rows(query);
        assertThat(rows).as("%s", query).hasSize(1);
        return rows.get(0);
    }

    void check(String query, String... expected) {
        assertThat(rows(query)).as("%s", query).containsExactlyInAnyOrder(expected);
    }

    /** The message of a statement that must fail, leave no file behind, and name nothing internal. */
    String refusal(String statement) {
        List<Path> before = files();
        Throwable failure = catchThrowable(() -> run(statement));
        assertThat(failure).as("%s", statement).isInstanceOf(SeracException.class);
        assertThat(files()).as("files after %s", statement).isEqualTo(before);
        assertThat(failure.getMessage().replace(temp.toString(), "").replaceAll("/[^ ]+", ""))
                .as("%s", statement)
                .doesNotContainPattern(INTERNAL_NAME);
        return failure.getMessage();
    }

    /** For each scan of a statement, the files that it reads and skips, as {@code table read/skipped}. */
    List<String> scans(String statement) {
        return session.sql("EXPLAIN " + statement).toList().stream()
                .map(row -> row.get("table", String.class).replace("local.db.", "") + " " + row.get("files_read") + "/"
                        + row.get("files_skipped"))
                .toList();
    }

    List<Path> files() {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .filter(path -> !path.getFileName().toString().startsWith("catalog.db"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path pathOf(String location) {
        return Path.of(location.replaceFirst("^file:", ""));
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void open(Path where, Consumer<SeracBuilder> settings) {
        folder = where;
        SeracBuilder builder = new SeracBuilder(where).tempFolder(temp).notices(notice -> {});
        settings.accept(builder);
        serac = builder.open();
        session = serac.session();
        if (!serac.listNamespaces().contains("db")) {
            serac.createNamespace("db");
        }
        run("USE db");
    }
}
