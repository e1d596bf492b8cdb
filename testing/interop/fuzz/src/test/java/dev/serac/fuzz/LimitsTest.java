package dev.serac.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.data.Filter;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.Limits;
import dev.serac.format.internal.avro.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Just within each stated limit things work, and past it they are refused by name. */
class LimitsTest {
    @TempDir
    Path temp;

    private Serac serac;
    private Session session;

    @BeforeEach
    void open() {
        serac = Serac.builder(temp.resolve("warehouse"))
                .memoryLimit(1L << 30)
                .notices(notice -> {})
                .open();
        session = serac.session();
        run("CREATE NAMESPACE db; USE db");
    }

    @AfterEach
    void close() {
        session.close();
        serac.close();
    }

    @Test
    void anInListOfAHundredThousandValuesWorksAndPrunes() {
        run(
                "CREATE TABLE t (id BIGINT, s STRING); INSERT INTO t VALUES (6, '6'), (7, '7'); INSERT INTO t VALUES (-1, 'none')");
        List<Long> even = LongStream.range(0, 100_000).map(i -> 2 * i).boxed().toList();
        String numbers = even.stream().map(String::valueOf).collect(joining(", ", "id IN (", ")"));
        check("SELECT id FROM t WHERE " + numbers, "6");
        assertThat(session.sql("EXPLAIN SELECT id FROM t WHERE " + numbers)
                        .toList()
                        .get(0)
                        .get("files_skipped"))
                .isEqualTo(1L);
        check(
                "SELECT id FROM t WHERE "
                        + even.stream().map(String::valueOf).collect(joining("', '", "s NOT IN ('", "')")),
                "7",
                "-1");
        assertThat(lines(session.table("t")
                        .scan()
                        .select("id")
                        .where(Filter.in("id", even))
                        .rows()))
                .containsExactly("6");
        run("DELETE FROM t WHERE " + numbers);
        check("SELECT id FROM t", "7", "-1");
    }

    @Test
    void aTableOfTwoThousandColumnsWorks() {
        run("CREATE TABLE t AS SELECT "
                + IntStream.range(0, 2000)
                        .mapToObj(i -> "id + " + i + " AS k" + i)
                        .collect(joining(", ")) + " FROM range(3)");
        run("UPDATE t SET k1999 = 0 WHERE k1000 = 1001; DELETE FROM t WHERE k0 = 2; ALTER TABLE t DROP COLUMN k5");
        run("CALL system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
        check("SELECT k0, k6, k1999 FROM t", "0 | 6 | 1999", "1 | 7 | 0");
        assertThat(session.sql("FROM t").toList().get(0).size()).isEqualTo(1999);
    }

    @Test
    void typesNestToTheLimitAndNoFurther() {
        int deepest = Limits.TYPE_DEPTH - 1;
        run("CREATE TABLE t (s " + "STRUCT<a: ".repeat(deepest) + "INT" + ">".repeat(deepest) + ")");
        run("INSERT INTO t SELECT " + "named_struct('a', ".repeat(deepest) + "7" + ")".repeat(deepest));
        check("SELECT s" + ".a".repeat(deepest) + " FROM t", "7");
        for (String type : List.of(
                "STRUCT<a: ".repeat(deepest + 2) + "INT" + ">".repeat(deepest + 2),
                "ARRAY<".repeat(100_000) + "INT" + ">".repeat(100_000),
                "INT" + "[]".repeat(100_000))) {
            assertThat(refusal("CREATE TABLE u (s " + type + ")")).contains("nest more than " + Limits.TYPE_DEPTH);
            assertThat(refusal("SELECT CAST(NULL AS " + type + ")")).contains("nest more than " + Limits.TYPE_DEPTH);
        }
    }

    @Test
    void expressionsNestToTheLimitAndNoFurther() {
        run("CREATE TABLE t AS SELECT 1 AS id");
        check("SELECT id FROM t WHERE " + "(id > 0 AND (id < 0 OR ".repeat(90) + "id = 1" + "))".repeat(90), "1");
        check("SELECT id FROM t WHERE " + "id = 0 OR ".repeat(900) + "id = 1", "1");
        assertThat(refusal("SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000)))
                .contains("nest more than " + Limits.EXPRESSION_DEPTH);
        for (String chain : List.of(
                "NOT ".repeat(100_000) + "true",
                "1" + " + id".repeat(100_000) + " > 0",
                "- ".repeat(100_000) + "id = 1",
                "CASE WHEN true THEN ".repeat(20_000) + "true" + " END".repeat(20_000))) {
            assertThat(refusal("DELETE FROM t WHERE " + chain)).containsAnyOf("200 deep", "1000 operators");
        }
    }

    @Test
    void filtersMayBeLongButNotDeep() {
        run("CREATE TABLE t AS SELECT 1 AS id");
        Filter any = IntStream.range(1, 5_000)
                .mapToObj(i -> Filter.equal("id", i))
                .reduce(Filter::or)
                .orElseThrow();
        assertThat(lines(session.table("t").scan().where(any).rows())).containsExactly("1");
        assertThatThrownBy(() ->
                        Stream.iterate(Filter.all(), Filter::not).limit(100_000).toList())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("nest more than " + Limits.EXPRESSION_DEPTH);
    }

    @Test
    void aStatementHasAGreatestLengthAndAScriptHasNone() {
        String half = "SELECT length('" + "x".repeat(Limits.STATEMENT_CHARACTERS / 2) + "');";
        Script script = new Script(half.repeat(3));
        assertThat(Stream.generate(script::next).takeWhile(Optional::isPresent)).hasSize(3);
        assertThat(refusal("SELECT '" + "x".repeat(Limits.STATEMENT_CHARACTERS) + "'"))
                .contains("32 million characters");
    }

    @Test
    void metadataThatSwellsOrNestsIsRefused() throws IOException {
        byte[] member = Compression.gzip(new byte[64 << 20]);
        Path bomb = temp.resolve("00001-a.gz.metadata.json");
        try (OutputStream out = Files.newOutputStream(bomb)) {
            for (int i = 0; i < 200; i++) {
                out.write(member);
            }
        }
        assertThat(refusal("CALL system.register_table('u', '" + bomb + "')")).contains("more than 1 GB");
        Path deep = Files.writeString(temp.resolve("00001-b.metadata.json"), "[".repeat(1_000_000));
        assertThat(refusal("CALL system.register_table('u', '" + deep + "')"))
                .contains("nests more than " + Limits.JSON_DEPTH);
    }

    private void run(String script) {
        session.execute(script);
    }

    private void check(String query, String... expected) {
        assertThat(lines(session.sql(query))).containsExactlyInAnyOrder(expected);
    }

    private String refusal(String statement) {
        Throwable failure = catchThrowable(() -> run(statement));
        assertThat(failure).isInstanceOf(SeracException.class);
        return failure.getMessage();
    }

    private static List<String> lines(Result result) {
        return result.toList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> String.valueOf(row.get(i)))
                        .collect(joining(" | ")))
                .toList();
    }
}
