package dev.serac.sql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each row has a file of its own, so a filter that is learned in full leaves as many files as rows. */
class PrunedFiltersTest extends SessionCase {
    /** The dates are four months apart, and the row 4 has 2024-03-10, when clocks changed in New York. */
    @BeforeEach
    void createTable() {
        run(
                "CREATE TABLE t (id INT, i INT, l BIGINT, m DECIMAL(9,2), w DECIMAL(38,10), f FLOAT, d DATE, z TIMESTAMP, n TIMESTAMP_NTZ,"
                        + " t STRING, b BOOLEAN, s STRUCT<d: DATE>) PARTITIONED BY (id)");
        run(IntStream.range(0, 10)
                .mapToObj(id ->
                        ("(#, #, #, #.5, #.5, #.5, DATE '@', TIMESTAMP '@ 12:00:00', TIMESTAMP_NTZ '@ 12:00:00', '#x', # > 3,"
                                        + " named_struct('d', DATE '@'))")
                                .replace("#", String.valueOf(id))
                                .replace(
                                        "@",
                                        LocalDate.of(2024, 3, 10)
                                                .plusMonths(4L * (id - 4))
                                                .toString()))
                .collect(joining(", ", "INSERT INTO t VALUES ", "")));
        run(
                "CREATE VIEW v AS SELECT *, year(z) AS y, CAST(z AS DATE) AS day, date_trunc('month', n) AS month, i > 7 AND l * l > 0 AS late FROM t");
    }

    @Test
    void aConditionMayStayAboveValues() {
        check("SELECT id FROM VALUES (1), (20) x(k) LEFT JOIN t ON k = i WHERE coalesce(i, -1) + k = 2", "1");
    }

    @Test
    void numbersAndText() {
        leaves(
                1,
                "i + 1 = 5",
                "-i = -3",
                "l * 2 = 6",
                "CAST(l AS INT) = 3",
                "i = '3'",
                "i = 3.0",
                "l = 3e0",
                "i <=> 3");
        leaves(1, "m = '3.5'", "w = '3.5'", "m * 2 = 7", "t LIKE '3%'", "i IN (3, 3.5)", "m IN (3, 3.5)");
        leaves(
                2,
                "10 - i < 3",
                "(i + 1) * -2 >= -4",
                "i + 3000000000 > 3000000007",
                "m > 8",
                "m > '8.4999'",
                "f > 8.1",
                "late");
        leaves(4, "NOT (i > 3 OR l * l = 100)", "b IS NOT TRUE", "i + 1 BETWEEN 2 AND 5");
        leaves(0, "isnan(f)", "i * 2 = 5");
    }

    @Test
    void datesAndTimestampsInAnyZone() {
        for (String zone : List.of("UTC", "Asia/Tokyo", "America/New_York")) {
            run("SET TIME ZONE '" + zone + "'");
            leaves(1, "d = '2024-03-10'", "day = '2024-03-10'", "d + 1 = DATE '2024-03-11'", "month = '2024-03-01'");
            leaves(1, "date_trunc('day', z) = '2024-03-10'", "date_trunc('month', d) = DATE '2024-03-01'");
            leaves(3, "year(d) = 2024", "y = 2024", "year(s.d) + 1 = 2025", "year(n) NOT IN (2022, 2023, 2025)");
            leaves(5, "d > TIMESTAMP '2024-03-10 10:00:00'", "n > TIMESTAMP '2024-03-11 00:00:00'", "z > '2024-03-11'");
        }
    }

    @Test
    void transformsByStatistics() {
        leaves(
                1,
                "system.days(z) = '2024-03-10'",
                "system.months(s.d) = 650",
                "system.truncate(1, t) = '3'",
                "system.hours(n) = 475020");
        leaves(
                3,
                "system.years(d) = 54",
                "system.truncate(3, i) = 3",
                "system.truncate(300, m) < 3",
                "system.truncate(3, l) NOT IN (0, 6, 9)");
    }

    @Test
    void transformsByPartitions() {
        run("""
            CREATE TABLE p PARTITIONED BY (bucket(4, id), truncate(10, low)) TBLPROPERTIES ('write.metadata.metrics.default' = 'none')
            AS SELECT id, CAST(if(id = 0, -2147483648, 5) AS INT) AS low FROM range(40)""");
        assertThat(scans("FROM p WHERE system.bucket(4, id) IN (1, 2)")).containsExactly("p 2/3");
        assertThat(scans("FROM p WHERE system.bucket(4, id) <> 1")).containsExactly("p 4/1");
        assertThat(scans("FROM p WHERE system.bucket(8, id) = 1")).containsExactly("p 5/0");
        // The least integer wraps round.
        assertThat(scans("FROM p WHERE system.truncate(10, low) > 100")).containsExactly("p 1/4");
        check("SELECT id FROM p WHERE system.truncate(10, low) > 100", "0");

        List<String> kept = rows("SELECT id FROM p WHERE system.bucket(4, id + 0) <> 1");
        for (String file : rows("SELECT file_path FROM p.files WHERE partition.id_bucket = 1")) {
            assertThat(pathOf(file).toFile().delete()).isTrue();
        }
        run("DELETE FROM p WHERE system.bucket(4, id) = 1");
        assertThat(rows("SELECT id FROM p")).isEqualTo(kept);
    }

    @Test
    void clocksThatGoBackLoseNoRow() {
        run("""
            CREATE TABLE c PARTITIONED BY (id) AS SELECT id, timestamp_seconds(1730608200 + id * 1800) AS z FROM range(8);
            SET TIME ZONE 'America/New_York'""");
        // They show 0:30, 1:00, 1:30, 1:00, 1:30, 2:00 and so on.
        String local = "CAST(z AS TIMESTAMP_NTZ) ";
        check("SELECT id FROM c WHERE " + local + "< '2024-11-03 01:15:00'", "0", "1", "3");
        check("SELECT id FROM c WHERE " + local + "= '2024-11-03 01:30:00'", "2", "4");
        run("DELETE FROM c WHERE " + local + ">= '2024-11-03 01:15:00'");
        check("SELECT id FROM c", "0", "1", "3");
    }

    private void leaves(int files, String... conditions) {
        for (String condition : conditions) {
            String query = "SELECT id FROM v WHERE " + condition;
            assertThat(rows(query)).as("%s", condition).hasSize(files);
            assertThat(scans(query))
                    .as("%s", condition)
                    .singleElement()
                    .asString()
                    .endsWith(files + "/" + (10 - files));
        }
    }
}
