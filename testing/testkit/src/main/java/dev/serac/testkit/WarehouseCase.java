package dev.serac.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.error.SeracException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Checks on a warehouse in a folder, whichever way a subclass reaches it. Rows are lines, as in the scenarios. */
@SuppressWarnings("NullAway.Init")
public abstract class WarehouseCase {
    protected static final String MERGE_ON_READ =
            "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'";
    private static final Pattern INTERNAL_NAME = Pattern.compile(
            "serac[:_]|\\b[cf]\\d+\\b|renamed\\b|file_row_number|LINE \\d|read_parquet\\(\\[|unnamed_subquery|Exception");

    @TempDir
    protected Path temp;

    protected Path folder;

    protected abstract void run(String script);

    protected abstract Answer answer(String query);

    protected List<String> rows(String query) {
        return answer(query).lines();
    }

    protected String one(String query) {
        List<String> rows = rows(query);
        assertThat(rows).as("%s", query).hasSize(1);
        return rows.get(0);
    }

    protected void check(String query, String... expected) {
        assertThat(rows(query)).as("%s", query).containsExactlyInAnyOrder(expected);
    }

    /** The message of a statement that must fail, leave no file behind, and name nothing internal. */
    protected String refusal(String statement) {
        List<Path> before = files();
        Throwable failure = catchThrowable(() -> run(statement));
        assertThat(failure).as("%s", statement).isInstanceOf(SeracException.class);
        assertThat(files()).as("files after %s", statement).isEqualTo(before);
        String message = requireNonNull(failure.getMessage());
        assertThat(message.replace(temp.toString(), "").replaceAll("/[^ ]+", ""))
                .as("%s", statement)
                .doesNotContainPattern(INTERNAL_NAME);
        return message;
    }

    /** For each scan of a statement, the files that it reads and skips, as {@code table read/skipped}. */
    protected List<String> scans(String statement) {
        return answer("EXPLAIN " + statement).rows().stream()
                .map(row -> String.valueOf(row.get("table")).replace("local.db.", "") + " " + row.get("files_read")
                        + "/" + row.get("files_skipped"))
                .toList();
    }

    protected List<Path> files() {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .filter(path -> !path.getFileName().toString().startsWith("catalog.db"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected static Path pathOf(String location) {
        return Path.of(location.replaceFirst("^file:", ""));
    }

    protected static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
