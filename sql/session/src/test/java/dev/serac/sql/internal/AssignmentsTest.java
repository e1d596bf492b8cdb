package dev.serac.sql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What INSERT, UPDATE and MERGE store. Where Spark takes a statement, the rows are Spark's. */
class AssignmentsTest extends SessionCase {
    private static final String SWAPPED = "named_struct('b', 1, 'a', 2)";

    @Test
    void cutsAndRoundsNumbers() {
        run("""
            CREATE TABLE t (k INT, i INT, m DECIMAL(4,2), s STRING);
            INSERT INTO t VALUES (1, 3.5, 1.005, 1.50), (2, -3.9, 0, 2.125);
            INSERT INTO t SELECT 3, id + 0.9D, id + 1.005D, id FROM range(1);
            INSERT INTO t (k) VALUES (4), (5);
            UPDATE t SET i = k - 0.5, s = 1.50 WHERE k = 4;
            MERGE INTO t USING (SELECT 5 AS k, 2.9 AS i, '1.25' AS m, true AS s) n ON t.k = n.k WHEN MATCHED THEN UPDATE SET *""");
        check(
                "FROM t",
                "1 | 3 | 1.01 | 1.500",
                "2 | -3 | 0 | 2.125",
                "3 | 0 | 1.01 | 0",
                "4 | 3 | NULL | 1.50",
                "5 | 2 | 1.25 | true");
    }

    @Test
    void matchesTheMembersOfStructsAsSparkDoes() {
        run("""
            CREATE TABLE t (k INT, s STRUCT<a: INT, b: INT>, l ARRAY<STRUCT<a: INT, b: INT>>);
            INSERT INTO t VALUES (1, @, array(@));
            INSERT INTO t (k, s, l) VALUES (2, @, array(@));
            INSERT INTO t BY NAME SELECT 3 AS k, @ AS s, array(@) AS l;
            INSERT INTO t (k) VALUES (4);
            UPDATE t SET s = @, l = array(@) WHERE k = 4;
            MERGE INTO t USING (SELECT 5 AS k) n ON false WHEN NOT MATCHED THEN INSERT (k, s, l) VALUES (k, @, array(@));
            INSERT INTO t VALUES (6, @, NULL), (7, named_struct('a', 1, 'b', 2), NULL)""".replace("@", SWAPPED));
        check(
                "SELECT k, s.a, l[0].a FROM t",
                "1 | 1 | 1",
                "2 | 1 | 2",
                "3 | 2 | 2",
                "4 | 2 | 2",
                "5 | 2 | 2",
                "6 | 2 | NULL",
                "7 | 1 | NULL");
    }

    @Test
    void nestedValuesTakeACommonTypeToo() {
        run("""
            CREATE TABLE t (s STRUCT<a: STRING, b: INT>, l ARRAY<STRING>, m MAP<STRING, STRING>);
            INSERT INTO t VALUES (named_struct('a', 1.5, 'b', NULL), array(1), map('k', NULL)), (NULL, array(), NULL),
                (named_struct('a', 10.25, 'b', 1), array(0.5), map('k', 'v')), (named_struct('A', 1, 'b', 2), NULL, map())""");
        check(
                "FROM t",
                "{a: 1.50, b: NULL} | [1.0] | {k: NULL}",
                "NULL | [] | NULL",
                "{a: 10.25, b: 1} | [0.5] | {k: v}",
                "{a: 1.00, b: 2} | NULL | {}");
    }

    @Test
    void takesDefaultAsAnItemUnlessAColumnHasThatName() {
        run("""
            CREATE TABLE t (k INT, n INT DEFAULT 3.5) TBLPROPERTIES ('format-version' = '3');
            INSERT INTO t SELECT 1, DEFAULT;
            INSERT INTO t (n, k) WITH w AS (SELECT 2 AS k) SELECT DEFAULT AS n, k FROM w ORDER BY k LIMIT 1;
            INSERT INTO t SELECT 3, default FROM (SELECT 9 AS default)""");
        check("FROM t", "1 | 3", "2 | 3", "3 | 9");
        assertThat(refusal("INSERT INTO t SELECT nope, DEFAULT")).contains("'nope'");
    }

    @Test
    void manyListedRowsAreStoredAsFewAre() {
        String columns =
                " (k INT, f FLOAT, m DECIMAL(9,2), s STRING, d DATE, z TIMESTAMP, b BINARY, u UUID, nothing BIGINT, fix FIXED(1), l ARRAY<STRUCT<a: DATE, b: FLOAT>>, r STRUCT<n: DECIMAL(9,1), t: ARRAY<INT>>)";
        List<String> rows = IntStream.range(0, 300)
                .mapToObj(i -> "(" + i + ", "
                        + List.of("0.1F", "float('NaN')", "NULL").get(i % 3) + ", " + i + ".005, 'é\\0\\\\\\'"
                        + i
                        + "', '0001-01-01', TIMESTAMP '1969-12-31 23:59:59.999999', X'00FF', 'f0000000-0000-0000-0000-000000000001', NULL, X'01', "
                        + List.of("array()", "NULL", "array(struct(DATE '2020-01-01' AS a, 0.1F AS b), NULL)")
                                .get(i % 3)
                        + ", struct(" + i + ".25, array(" + i + "L, NULL)))")
                .toList();
        run("CREATE TABLE many" + columns + "; CREATE TABLE few" + columns + "; INSERT INTO many VALUES "
                + String.join(", ", rows));
        for (int start = 0; start < rows.size(); start += 150) {
            run(rows.stream().skip(start).limit(150).collect(joining(", ", "INSERT INTO few VALUES ", "")));
        }
        assertThat(rows("FROM many")).hasSize(300).containsExactlyInAnyOrderElementsOf(rows("FROM few"));
        assertThat(refusal("INSERT INTO many VALUES " + String.join(", ", rows).replace("(299,", "(3000000000,")))
                .contains("'k'", "3000000000");
    }

    @Test
    void commonTablesAndFromMayComeFirst() {
        run("""
            CREATE TABLE t (k INT, n INT);
            FROM range(4) INSERT INTO t SELECT id, 0 WHERE id > 0;
            WITH a AS (SELECT 4 AS k) INSERT INTO t WITH b AS (FROM a) SELECT k, 0 FROM b;
            WITH w AS (SELECT 1 AS x) DELETE FROM t WHERE k IN (SELECT x FROM w);
            WITH w (x) AS (SELECT 2), v AS (SELECT x * 10 AS y FROM w) UPDATE local.db.t SET db.t.n = 1 + (FROM v) WHERE EXISTS (FROM w WHERE x = k);
            WITH w AS (FROM VALUES (3), (5) AS v(k)) MERGE INTO t USING w ON t.k = w.k
                WHEN MATCHED THEN UPDATE SET n = (SELECT max(k) FROM w) WHEN NOT MATCHED THEN INSERT (k) VALUES (w.k)""");
        check("FROM t", "2 | 21", "3 | 5", "4 | 0", "5 | NULL");
        check("WITH w AS (SELECT 1 AS k) SELECT abs(k) delete FROM w", "1");
        assertThat(refusal("FROM range(1) INSERT INTO t SELECT 1, 1 INSERT INTO t SELECT 2, 2"))
                .contains("several INSERTs", "column 41");
        assertThat(refusal("INSERT INTO t WITH ('a' = 'b') VALUES (1, 1)")).contains("options");
        assertThat(refusal("INSERT OVERWRITE DIRECTORY 'out' FROM t")).contains("DIRECTORY", "export");
        assertThat(refusal("INSERT OVERWRITE DIRECTORY \"out\" FROM t")).contains("DIRECTORY", "export");
        assertThat(refusal("FROM t INSERT INTO t")).contains("Expected VALUES or a query");
    }

    @Test
    void replacesJustTheFilesThatAConditionCovers() {
        run("""
            CREATE TABLE t (k INT, p STRING) PARTITIONED BY (p);
            INSERT INTO t VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, 'c'), (5, NULL);
            SET spark.sql.sources.partitionOverwriteMode = dynamic;
            INSERT INTO t REPLACE WHERE p > 'a' VALUES (6, 'b')""");
        assertThat(refusal("INSERT INTO t REPLACE WHERE k = 1 VALUES (7, 'a')")).contains("both inside and outside");
        assertThat(refusal("INSERT INTO t REPLACE WHERE p = 'a' AND k % 2 = 0 VALUES (7, 'a')"))
                .contains("both inside and outside");
        assertThat(refusal("INSERT INTO t REPLACE WHERE rand() < 0 VALUES (7, 'a')"))
                .contains("REPLACE WHERE");
        assertThat(refusal("INSERT INTO t REPLACE WHERE k IN (SELECT 9) VALUES (7, 'a')"))
                .contains("DELETE and INSERT");
        check("FROM t", "1 | a", "2 | a", "6 | b", "5 | NULL");
    }
}
