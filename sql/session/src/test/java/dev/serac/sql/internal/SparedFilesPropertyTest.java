package dev.serac.sql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Totals, limits and joins answer as they do when every row is read. Nothing is learned through an OFFSET, so that is the model. */
class SparedFilesPropertyTest extends SessionCase {
    private static final int ROUNDS = Integer.getInteger("serac.rounds", 1);

    /** Each column's values, which rise with the partition so that bounds tell files apart. */
    private record Column(String name, String type, List<String> values) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("i", "INT", List.of("-7", "0", "1", "2", "5", "2147483647")),
            new Column("l", "BIGINT", List.of("-7", "0", "2", "5", "6", "3000000000")),
            new Column("m", "DECIMAL(9,2)", List.of("-1.25", "0", "1", "2.5", "5", "99.99")),
            new Column("f", "FLOAT", List.of("'-inf'::FLOAT", "-0.1", "0", "0.1", "5", "'NaN'::FLOAT")),
            new Column("b", "BOOLEAN", List.of("false", "false", "false", "true", "true", "true")),
            new Column(
                    "t", "STRING", List.of("''", "'A'", "'a'", "'abcdefghijklmnopq'", "'abcdefghijklmnopz'", "'🧊'")),
            new Column("y", "BINARY", List.of("X''", "X'00'", "X'000102'", "X'7F'", "X'80'", "X'FFFFFF'")),
            new Column("d", "DATE", series("DATE '1969-12-30' + %d")),
            new Column("h", "TIME", series("TIME '00:00:00.00000%d'")),
            new Column("z", "TIMESTAMP", series("TIMESTAMP '1969-12-31 23:59:59.00000%d+00'")),
            new Column("n", "TIMESTAMPTZ_NS", series("'2024-03-01 00:00:00.00000000%d+00'::TIMESTAMPTZ_NS")),
            new Column("u", "UUID", series("(hex(3 * %d) || '0000000-0000-0000-0000-000000000001')::UUID")));

    private static final List<String> JOINS = List.of(
            "SELECT a.id, b.id FROM $t a JOIN $s b ON %s WHERE %s",
            "SELECT a.id, b.id FROM $t a LEFT JOIN $s b ON %s AND %s",
            "SELECT a.id, b.id FROM $t a RIGHT JOIN $s b ON %s WHERE %s",
            "SELECT a.id, b.id FROM $s b LEFT JOIN $t a ON %s AND %s",
            "SELECT a.id, b.id FROM $t a FULL JOIN (FROM $s b WHERE %2$s) b ON %1$s",
            "SELECT a.id FROM $t a SEMI JOIN $s b ON %s AND %s",
            "SELECT a.id FROM $t a ANTI JOIN $s b ON %s AND %s",
            "SELECT b.id FROM $s b ANTI JOIN $t a ON %s WHERE %s",
            "SELECT a.id FROM $t a WHERE NOT EXISTS (FROM $s b WHERE %s AND %s)",
            "SELECT a.id, b.id FROM (FROM $t ORDER BY id LIMIT 9) a JOIN $s b ON %s WHERE %s",
            "SELECT a.id, b.id FROM (SELECT *, rank() OVER (PARTITION BY p %% 2 ORDER BY id) AS r FROM $t) a JOIN $s b ON %s WHERE r = 1 AND %s",
            "SELECT c.id, a.id, b.id FROM $s c LEFT JOIN $t a ON a.p = c.p JOIN $s b ON %s WHERE %s",
            "SELECT a.id, b.id FROM $t a, ($s c LEFT JOIN $s b ON b.id = c.id + 3) WHERE %s AND (c.id > 2 OR %s)",
            "WITH w AS (FROM $t) SELECT a.id FROM w a JOIN $s b ON %s WHERE %s UNION ALL SELECT id FROM w");

    private Random random = new Random(0);

    @ParameterizedTest
    @CsvSource({"1, 3, truncate(16)", "2, 2, truncate(2)"})
    void answersAsWhenEveryRowIsRead(long seed, int version, String metrics) {
        random = new Random(seed);
        List<Column> columns = COLUMNS.stream()
                .filter(column -> version == 3 || !column.name.equals("n"))
                .toList();
        String definition = columns.stream()
                .map(column -> column.name + " " + column.type)
                .collect(joining(", ", " (id INT NOT NULL, p INT, ", ")"));
        run("CREATE TABLE t" + definition + " PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '" + version
                + "', 'write.metadata.metrics.default' = '" + metrics + "', "
                + MERGE_ON_READ + "); CREATE TABLE s" + definition + " TBLPROPERTIES ('format-version' = '3')");
        insert("s", columns, 0, 5);
        insert("t", columns, 0, 24);
        run("ALTER TABLE t CREATE TAG early; DELETE FROM t WHERE id % 11 = 3; ALTER TABLE t ALTER COLUMN f TYPE DOUBLE;"
                + " ALTER TABLE t ALTER COLUMN i TYPE BIGINT; ALTER TABLE t ADD COLUMN added INT"
                + (version == 3 ? " DEFAULT 4" : "")
                + "; ALTER TABLE t SET TBLPROPERTIES ('write.metadata.metrics.column.l' = 'none', 'write.metadata.metrics.column.m' = 'counts');"
                + " SET TIME ZONE 'Asia/Tokyo'; BEGIN");
        insert("t", columns, 24, 30);
        run("UPDATE t SET added = id WHERE id = 26");

        for (int round = 0; round < 12 * ROUNDS; round++) {
            String table = pick(random, List.of("t", "t", "t.tag_early"));
            String where = random.nextBoolean() ? "" : " WHERE " + condition("a", columns);
            compare(table, "SELECT " + total(columns, table) + ", " + total(columns, table) + " FROM $t a" + where);
            compare(table, pick(random, JOINS).formatted(equality(columns), condition("b", columns)));
            compareLimit("SELECT id FROM $t a" + where, table);
            String key = pick(random, columns).name;
            compare(
                    table,
                    "SELECT count(*) FROM $t WHERE " + key + " > (SELECT min(" + key + ") FROM $s b WHERE "
                            + condition("b", columns) + ")");
        }
        String key = pick(random, columns).name;
        compare("t", "SELECT id FROM $t WHERE " + key + " NOT IN (SELECT " + key + " FROM $s WHERE p = 1)");
        compare("t", "SELECT id, " + key + " IN (SELECT " + key + " FROM $t) FROM $s");
        run("ROLLBACK");
    }

    private void compare(String table, String query) {
        assertThat(rows(query.replace("$t", table).replace("$s", "s")))
                .as("%s on %s", query, table)
                .isEqualTo(model(table, query));
    }

    private void compareLimit(String query, String table) {
        List<String> all = model(table, query);
        int limit = random.nextInt(12);
        int offset = random.nextInt(3);
        assertThat(rows(query.replace("$t", table) + " LIMIT " + limit + " OFFSET " + offset))
                .as("%s on %s", query, table)
                .hasSize(Math.max(0, Math.min(limit, all.size() - offset)))
                .doesNotHaveDuplicates()
                .isSubsetOf(all);
    }

    private List<String> model(String table, String query) {
        return rows(query.replace("$t", "(FROM " + table + " OFFSET 0)").replace("$s", "(FROM s OFFSET 0)"));
    }

    private void insert(String table, List<Column> columns, int from, int to) {
        run(IntStream.range(from, to)
                .mapToObj(id -> row(columns, id))
                .collect(joining(
                        ", ",
                        "INSERT INTO " + table
                                + columns.stream().map(Column::name).collect(joining(", ", " (id, p, ", ") VALUES ")),
                        "")));
    }

    private String row(List<Column> columns, int id) {
        int partition = random.nextInt(5);
        return columns.stream()
                .map(column -> random.nextInt(6) == 0 ? "NULL" : column.values.get(partition + random.nextInt(2)))
                .collect(joining(", ", "(" + id + ", " + partition + ", ", ")"));
    }

    private String total(List<Column> columns, String table) {
        String column = table.equals("t") && random.nextInt(8) == 0 ? "added" : pick(random, columns).name;
        return pick(
                        random,
                        List.of(
                                "count(*)",
                                "min(%s)",
                                "max(%s)",
                                "min(%s)",
                                "max(%s)",
                                "count(%s)",
                                "max(%s) FILTER (WHERE id > 9)"))
                .formatted(column);
    }

    private String equality(List<Column> columns) {
        String column = pick(random, columns).name;
        return pick(
                random,
                List.of(
                        "a." + column + " = b." + column,
                        "b." + column + " = a." + column,
                        "a." + column + " IS NOT DISTINCT FROM b." + column,
                        "a.p = b.p AND a.i = b.l",
                        "a.l = b.i",
                        "a.m::INT = b.i",
                        "a.t = lower(b.t)"));
    }

    private String condition(String alias, List<Column> columns) {
        Column column = pick(random, columns);
        String value = alias + "." + column.name;
        return pick(
                random,
                List.of(
                        alias + ".p " + pick(random, List.of("=", "<", ">=", "<>")) + " " + random.nextInt(5),
                        value + " " + pick(random, List.of("=", "<", ">=", "<>")) + " " + pick(random, column.values),
                        value + " IS NOT NULL",
                        "(" + alias + ".p = 2 OR " + alias + ".id % 2 = 0)",
                        "(" + alias + ".p > 0 AND random() < 2)"));
    }

    private static List<String> series(String pattern) {
        return IntStream.range(0, 6).mapToObj(pattern::formatted).toList();
    }
}
