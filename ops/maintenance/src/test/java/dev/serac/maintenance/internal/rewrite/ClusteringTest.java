package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.data.Filter;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusteringTest extends WithLiveTable {
    @ParameterizedTest
    @ValueSource(ints = {1, 6})
    void sortsAWholeGroupIntoFilesThatDoNotOverlap(int files) {
        table.create(3, LiveTable.COLUMNS, List.of());
        for (int i = 0; i < 2; i++) {
            table.insert(
                    "SELECT 2 * i + " + i
                            + " AS id, CASE WHEN i % 100 > 0 THEN CAST(hash(i) % 50000 AS BIGINT) END AS x, 'p' AS part FROM range(150000) AS r(i)");
        }
        table.apply(LayoutChanges.sortOrder(List.of(
                new SortKey(Term.identity("x"), false, true),
                Term.identity("id").ascending())));
        List<String> expected = table.query(table.tasks(), "SELECT id FROM t ORDER BY x DESC NULLS FIRST, id");

        into(files, rewriteAll().sort());

        List<List<String>> written = new ArrayList<>(table.tasks().stream()
                .map(task -> table.query(List.of(task), "SELECT id FROM t"))
                .toList());
        written.sort(Comparator.comparingInt(ids -> expected.indexOf(ids.get(0))));
        assertThat(written).hasSize(files);
        assertThat(written.stream().flatMap(List::stream).toList().equals(expected))
                .as("the files, laid end to end, are in order")
                .isTrue();
        assertThat(table.tasks())
                .allMatch(task -> Objects.equals(task.file().layout().sortOrderId(), 1));
    }

    @Test
    void claimsNoOrderThatTheTableLacks() {
        table.create(2);
        fill(2);
        table.apply(LayoutChanges.sortOrder(List.of(Term.identity("id").ascending())));
        rewriteAll()
                .sort(Term.bucket(4, "x").ascending(), Term.identity("id").descending())
                .execute();
        assertThat(table.tasks())
                .allMatch(task -> Objects.equals(task.file().layout().sortOrderId(), 0));
    }

    @Test
    void binPackFollowsTheTablesOrder() {
        table.create(2);
        fill(2);
        table.apply(LayoutChanges.sortOrder(List.of(Term.identity("id").descending())));
        rewriteAll().execute();
        assertThat(table.query(table.tasks(Filter.equal("part", "p1")), "SELECT id FROM t LIMIT 3"))
                .containsExactly("39", "37", "35");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        64 | false | a % 1000                                | b % 1000
        59 | false | a % 300 - 150                           | b % 1000000000000
        71 | false | pow(1.00001, a % 3000000)               | pow(b % 100000, 3)
        64 | false | a % 5000                                | a % 5000 + b % 2000
        64 | true  | a % 1000                                | pow(b % 100000, 3)
        """)
    void aNarrowFilterOnEitherColumnSkipsTwoThirdsOfTheFiles(int files, boolean hilbert, String id, String x) {
        table.create(2, LiveTable.COLUMNS, List.of());
        table.insert(
                "SELECT CAST(" + id + " AS BIGINT) AS id, CAST(" + x
                        + " AS BIGINT) AS x, 'p' AS part FROM (SELECT CAST(hash(i) >> 1 AS BIGINT) AS a, CAST(hash(-i) >> 1 AS BIGINT) AS b FROM range(60000) AS r(i))");

        into(files, hilbert ? rewriteAll().hilbert("id", "x") : rewriteAll().zOrder("id", "x"));

        assertThat(table.tasks()).hasSize(files);
        for (String column : List.of("id", "x")) {
            for (String value : table.query(
                    table.tasks(),
                    "SELECT unnest(quantile_disc(" + column + ", [k / 40 FOR k IN range(41)])) FROM t")) {
                assertThat(table.tasks(Filter.equal(column, Long.valueOf(value)))
                                .size())
                        .as(column + " = " + value)
                        .isBetween(1, files / 3);
            }
        }
    }

    @Test
    void walksAGridInTheShapeOfItsCurve() {
        table.create(2, LiveTable.COLUMNS, List.of());
        table.insert("SELECT i * 5 % 16 // 4 AS id, i * 5 % 4 AS x, 'p' AS part FROM range(16) AS r(i)");
        String cells = "SELECT id || '' || x FROM t";

        rewriteAll().zOrder("id", "x").execute();
        assertThat(String.join(" ", table.query(table.tasks(), cells)))
                .isEqualTo("00 01 10 11 02 03 12 13 20 21 30 31 22 23 32 33");

        rewriteAll().hilbert("id", "x").execute();
        List<Integer> walk =
                table.query(table.tasks(), cells).stream().map(Integer::valueOf).toList();
        assertThat(IntStream.range(1, 16).map(i -> Math.abs(walk.get(i) - walk.get(i - 1))))
                .containsOnly(1, 10);
    }

    @Test
    void clustersByColumnsOfAnyTypeWithNulls() {
        List<Field> columns = List.of(
                Field.optional("a", Types.STRING),
                Field.optional("b", Types.DOUBLE),
                Field.optional("c", Types.decimal(30, 2)),
                Field.optional("d", Types.TIMESTAMPTZ),
                Field.optional("e", Types.UUID),
                Field.optional("f", Types.BINARY),
                Field.optional("g", Types.BOOLEAN),
                Field.optional("s", Types.struct(Field.optional("n", Types.INT))));
        table.create(3, columns, List.of());
        table.insert("""
            SELECT 'a long prefix that all share ' || nullif(i % 50, 0) AS a, CAST(CASE i % 7 WHEN 0 THEN 'nan' WHEN 1 THEN NULL ELSE i || '' END AS DOUBLE) AS b,
              CAST(i AS DECIMAL(30, 2)) AS c, to_timestamp(i) AS d, CAST(md5(i || '') AS UUID) AS e, encode(i || '') AS f, i % 3 = 0 AS g, {n: CAST(NULL AS INTEGER)} AS s FROM range(2000) AS r(i)""");
        List<String> rows = table.rows();

        into(
                3,
                rewriteAll()
                        .zOrder("a", "b", "c", "d", "e", "f", "g", "s.n")
                        .option("var-length-contribution", "40")
                        .option("max-output-size", "2"));
        assertThat(table.rows()).isEqualTo(rows);
        into(
                3,
                rewriteAll()
                        .sort(
                                Term.identity("b").descending(),
                                Term.identity("a").ascending(),
                                Term.day("d").ascending(),
                                Term.identity("e").ascending()));
        assertThat(table.rows()).isEqualTo(rows);
    }

    @Test
    void theCompressionFactorScalesTheNumberOfFiles() {
        table.create(2, LiveTable.COLUMNS, List.of());
        table.insert(0, 5000);
        into(
                2,
                rewriteAll()
                        .sort(Term.identity("x").ascending())
                        .option("compression-factor", "3")
                        .option("shuffle-partitions-per-file", "4"));
        assertThat(table.tasks()).hasSize(6);
    }

    private void into(int files, DataRewrite rewrite) {
        long bytes = table.tasks().stream()
                .mapToLong(task -> task.file().sizeInBytes())
                .sum();
        rewrite.option("target-file-size-bytes", String.valueOf(bytes / files))
                .option("max-file-size-bytes", String.valueOf(10 * bytes))
                .execute();
    }
}
