package dev.serac.sql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table that is pruned answers as the same rows do in a plain file, whatever the condition. */
class PruningPropertyTest extends SessionCase {
    private static final int ROUNDS = Integer.getInteger("serac.rounds", 1);
    private static final List<String> COMPARISONS =
            List.of("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");
    private static final List<String> NUMBERS = List.of(
            "-11",
            "-1",
            "0",
            "2",
            "10",
            "2.5",
            "-0.5",
            "2.50000001",
            "1e1",
            "3000000000",
            "0.1::FLOAT",
            "0.1::DOUBLE",
            "'NaN'::DOUBLE");
    private static final List<String> TIMES = List.of(
            "DATE '1970-01-01'",
            "DATE '2024-03-01'",
            "DATE '2024-03-02'",
            "TIMESTAMP '2024-03-01 20:00:00'",
            "TIMESTAMP '2024-03-01 20:00:00+00'",
            "TIMESTAMP_NTZ '2024-03-01 20:00:00'",
            "TIMESTAMP_NTZ '1969-12-31 23:30:00'",
            "TIMESTAMP '2024-03-02 00:00:00'");
    private static final List<String> TEXTS =
            List.of("''", "'a'", "'ab'", "'Ab'", "'b'", "'🧊'", "'abcdefghijklmnopq'", "'abcdefghijklmnopz'");

    /** Expressions, and the constants that they can be compared with. */
    private record Family(List<String> values, List<String> constants) {}

    private static final List<Family> FAMILIES = List.of(
            new Family(
                    List.of(
                            "i",
                            "m",
                            "x",
                            "f",
                            "s.n",
                            "i::BIGINT",
                            "i::DOUBLE",
                            "m::INT",
                            "m::DECIMAL(9,1)",
                            "x::FLOAT",
                            "-i",
                            "i + 1",
                            "i * 2",
                            "3 - i * -3",
                            "m * 2 + i",
                            "m * -1.5 + 1",
                            "m::DOUBLE",
                            "m::DECIMAL(38,18)",
                            "i::BIGINT + 3000000000",
                            "system.bucket(3, i)",
                            "system.bucket(3, t)",
                            "system.truncate(10, i)",
                            "system.truncate(100, m)",
                            "system.years(z)",
                            "system.months(d)",
                            "system.hours(n)",
                            "coalesce(i, 0)"),
                    NUMBERS),
            new Family(
                    List.of(
                            "d",
                            "z",
                            "n",
                            "z::DATE",
                            "n::DATE",
                            "d::TIMESTAMP",
                            "n::TIMESTAMP",
                            "z::TIMESTAMP_NTZ",
                            "date_trunc('day', z)",
                            "date_trunc('month', n)",
                            "date_trunc('hour', z)",
                            "trunc(d, 'week')",
                            "d + 1",
                            "system.days(z)",
                            "system.days(d)",
                            "n - INTERVAL 5 HOUR",
                            "z + INTERVAL 1 DAY"),
                    TIMES),
            new Family(
                    List.of("year(d)", "year(z)", "year(n)", "year(z + INTERVAL 1 HOUR)", "4048 - year(d)"),
                    List.of("1969", "1970", "2024")),
            new Family(List.of("t", "lower(t)", "left(t, 1)", "system.truncate(1, t)", "i::STRING"), TEXTS));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1 | UTC              | id
        2 | Asia/Tokyo       | days(z), truncate(1, t), truncate(10, i)
        3 | America/New_York | bucket(3, i), hours(n), months(d), truncate(100, m)""")
    void neverDropsOrAddsARow(long seed, String zone, String partitioning) {
        Random random = new Random(seed);
        run(
                "CREATE TABLE t (id INT, i INT, m DECIMAL(9,2), x DOUBLE, f FLOAT, d DATE, z TIMESTAMP, n TIMESTAMP_NTZ, t STRING, s STRUCT<n: INT>) PARTITIONED BY ("
                        + partitioning + ") TBLPROPERTIES ('format-version' = '3', " + MERGE_ON_READ + ")");
        run(IntStream.range(0, 20).mapToObj(id -> row(random, id)).collect(joining(", ", "INSERT INTO t VALUES ", "")));
        // Nothing is known of the rows of a function, so nothing is pruned.
        String files = rows("SELECT file_path FROM t.files").stream()
                .map(file -> "'" + pathOf(file) + "'")
                .collect(joining(", "));
        run("CREATE TEMP VIEW plain AS FROM duckdb(r\"FROM read_parquet([" + files
                + "], hive_partitioning = false, can_have_nan = true) LIMIT 1000\"); SET TIME ZONE '" + zone + "'");
        int pruned = 0;
        for (int i = 0; i < 35 * ROUNDS; i++) {
            String query = query(random);
            assertThat(rows(query.replace("$t", "t"))).as("%s", query).isEqualTo(rows(query.replace("$t", "plain")));
            pruned += pruned < 3 && !scans(query.replace("$t", "t")).get(0).endsWith("/0") ? 1 : 0;
        }
        assertThat(pruned).isEqualTo(3);
        // A delete trusts the filter further: it drops the files that it covers without reading them.
        for (int i = 0; i < 10 * ROUNDS; i++) {
            String condition = condition(random, 2)
                    + pick(
                            random,
                            List.of(
                                    "",
                                    "",
                                    " AND id IN (SELECT id FROM plain WHERE id % 2 = 0)",
                                    " AND id < (SELECT avg(id) FROM plain)"));
            run("BEGIN; DELETE FROM t WHERE " + condition);
            assertThat(rows("SELECT id FROM t"))
                    .as("%s", condition)
                    .isEqualTo(rows("SELECT id FROM plain EXCEPT SELECT id FROM plain WHERE " + condition));
            run("ROLLBACK");
        }
    }

    private static String row(Random random, int id) {
        List<String> small = NUMBERS.subList(0, 7);
        return Stream.of(
                        small,
                        small,
                        NUMBERS,
                        NUMBERS,
                        TIMES,
                        TIMES,
                        TIMES,
                        TEXTS,
                        List.of("named_struct('n', 2)", "named_struct('n', NULL)", "named_struct('n', -1)"))
                .map(choices -> random.nextInt(6) == 0 ? "NULL" : pick(random, choices))
                .collect(joining(", ", "(" + id + ", ", ")"));
    }

    private static String query(Random random) {
        return pick(
                        random,
                        List.of(
                                "SELECT id FROM $t WHERE %s AND (true OR %s)",
                                "SELECT id FROM $t WHERE %s OR %s",
                                "SELECT id FROM (SELECT 1 AS k, * FROM $t UNION ALL SELECT DISTINCT 2, * FROM $t WHERE %s) WHERE (%s) OR id + k = -1",
                                "SELECT id, k FROM (FROM (SELECT id AS k, i AS j FROM $t) JOIN $t ON i = j) WHERE (%s) AND k + 1 > 9 OR %s",
                                "SELECT id, k FROM (FROM (SELECT id AS k, i AS j FROM $t) LEFT JOIN $t ON i = j) WHERE (%s) AND k + 1 > 9 OR %s",
                                "SELECT id, r FROM (SELECT *, count(*) OVER (PARTITION BY i, d, z) AS r FROM $t WHERE %s) WHERE %s",
                                "SELECT i, k FROM (SELECT i, count(*) AS k FROM $t WHERE %s OR %s GROUP BY ROLLUP (i)) WHERE i + 1 > 1 OR i IS NULL",
                                "SELECT id FROM $t WHERE %s OR i > (SELECT min(i) FROM $t WHERE %s)",
                                "WITH c AS (FROM $t) SELECT id FROM c WHERE %s UNION ALL SELECT id FROM c WHERE %s",
                                "WITH c AS (FROM $t) SELECT id FROM c WHERE %s UNION ALL SELECT count(*) FROM c WHERE true OR %s",
                                "SELECT id, k FROM $t LEFT JOIN (SELECT id AS k, i AS j FROM $t WHERE %s) ON i = j AND %s",
                                "SELECT id, k FROM $t FULL JOIN (SELECT id AS k, i AS j FROM $t WHERE %s) ON i = j WHERE %s",
                                "SELECT id, k FROM $t JOIN (SELECT id AS k, i AS j FROM $t WHERE %s) ON i = j WHERE %s",
                                "SELECT id FROM $t WHERE i NOT IN (SELECT i FROM $t WHERE %s) OR %s",
                                "SELECT id FROM $t o WHERE NOT EXISTS (FROM $t WHERE i = o.i AND %s) AND %s",
                                "SELECT id, r FROM (SELECT *, rank() OVER (ORDER BY id) AS r FROM $t WHERE %s) WHERE %s"))
                .formatted(condition(random, 1), condition(random, 1));
    }

    private static String condition(Random random, int depth) {
        if (depth > 0 && random.nextBoolean()) {
            return pick(random, List.of("(", "(", "(NOT ("))
                    .transform(open -> open
                            + condition(random, depth - 1)
                            + pick(random, List.of(" AND ", " OR "))
                            + condition(random, depth - 1)
                            + (open.length() > 1 ? "))" : ")"));
        }
        Family family = pick(random, FAMILIES);
        String value = "(" + pick(random, family.values()) + ")";
        Supplier<String> constant = () -> random.nextInt(15) == 0 ? "NULL" : pick(random, family.constants());
        String not = random.nextInt(3) == 0 ? " NOT" : "";
        return "("
                + switch (random.nextInt(9)) {
                    case 0 -> value + " IS" + not + " NULL";
                    case 1 -> value + not + " IN (" + constant.get() + ", " + constant.get() + ")";
                    case 2 -> value + not + " BETWEEN " + constant.get() + " AND " + constant.get();
                    case 3 ->
                        "t" + not + " LIKE "
                                + pick(
                                        random,
                                        List.of(
                                                "'a%'",
                                                "'ab'", "'a_%'", "'%b'", "'%'", "'🧊%'", "'abcdefghijklmnopq%'"));
                    case 4 -> constant.get() + " " + pick(random, COMPARISONS) + " " + value;
                    default -> not + " (" + value + " " + pick(random, COMPARISONS) + " " + constant.get() + ")";
                }
                + ")";
    }
}
