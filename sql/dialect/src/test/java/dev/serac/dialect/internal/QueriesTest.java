package dev.serac.dialect.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.SeracException;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows and names are Spark's. Rows are compared in the order of their text. */
class QueriesTest {
    private static final String TABLES =
            "WITH t(a, b) AS (VALUES (1, 10), (2, 20), (3, NULL)), u(c) AS (VALUES 1, 2, NULL) ";
    private static final BareSession SESSION = new BareSession();

    @AfterAll
    static void close() throws SQLException {
        SESSION.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT a, (SELECT max(c) FROM u WHERE c <= a) FROM t ==> 1 1; 2 2; 3 2
            SELECT a FROM t GROUP BY a HAVING EXISTS (SELECT 1 FROM u WHERE c > max(b) / 10) ==> 1
            SELECT a, a IN (SELECT c FROM u), a NOT IN (SELECT c FROM u) FROM t ==> 1 true false; 2 true false; 3 false false
            SELECT a FROM t WHERE NOT (a IN (SELECT c FROM u) OR b = 0) ==> ~~
            SELECT a FROM t WHERE (a IN (SELECT c FROM u)) = false ==> ~~
        SELECT a FROM t WHERE (a IN (SELECT c FROM u)) <> true ==> ~~
        SELECT a, a > 1 AND 2 / (a - 1) > (SELECT min(c) FROM u WHERE c < a) AND a IN (SELECT c FROM u) FROM t ==> 1 false; 2 true; 3 false
            SELECT a FROM t WHERE (a, b) IN (SELECT c, c * 10 FROM u WHERE c <= a) ==> 1; 2
            SELECT a FROM t WHERE (a, b) NOT IN (SELECT c, 20 FROM u WHERE c <= a) ==> 1; 3
            SELECT x.* FROM t, LATERAL (SELECT t.*) x WHERE x.a = 1 ==> 1 10
            SELECT a, e FROM t LEFT JOIN LATERAL explode(array(a, b)) x(e) ON e > 10 ==> 1 null; 2 20; 3 null
            SELECT a, (SELECT c FROM u WHERE c = a ORDER BY -c LIMIT 1) FROM t ==> 1 1; 2 2; 3 null
            """)
    void answersSubqueries(String query, String rows) {
        assertThat(rows(query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT * FROM t FULL JOIN (SELECT c AS a FROM u) USING (a) ==> 1 10; 2 20; 3 null; null null
            FROM t |> SET b = b + 1 |> EXTEND a % 2 AS k |> WHERE a < 3 |> AGGREGATE sum(b) GROUP BY k ==> 0 21; 1 11
            SELECT a FROM t ANTI JOIN u ON a = c ==> 3
        SELECT a, c FROM t LEFT JOIN u ON a <> 1 AND c / (a - 1) > 1 ==> 1 null; 2 2; 3 null
            SELECT 1 UNION ALL SELECT 2L UNION ALL SELECT 2.5 UNION ALL SELECT 1 ==> 1.0; 1.0; 2.0; 2.5
            SELECT 1 UNION SELECT 1 UNION ALL SELECT 1 EXCEPT ALL SELECT 1 ==> 1
            WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100) SELECT sum(n) FROM r ==> 5050
            WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 3 ==> 1; 2; 3
            WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r, range(1000001) WHERE n < 2) SELECT count(*) FROM r LIMIT ALL ==> 1000002
        WITH RECURSIVE r(n) MAX RECURSION LEVEL 120 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 120) SELECT max(n) FROM r ==> 120
            """)
    void joinsUnitesAndRecurses(String query, String rows) {
        assertThat(rows(query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT a, b, count(*), grouping_id() FROM t WHERE a < 3 GROUP BY a, b GROUPING SETS ((a), ()) ==> 1 null 1 1; 2 null 1 1; null null 2 3
            SELECT b + a FROM t GROUP BY a + b ==> 11; 22; null
        SELECT a IN (SELECT c FROM u), count(*) FROM t GROUP BY a IN (SELECT c FROM u) ==> false 1; true 2
        SELECT (SELECT max(c) FROM u WHERE c < a), (SELECT min(c) FROM u) FROM t GROUP BY (SELECT max(c) FROM u WHERE c < a) ==> 1 1; 2 1; null 1
        SELECT m, count(*) FROM VALUES map(3, 4, 1, 2), map(1, 2, 3, 4) v(m) GROUP BY m ==> {1 -> 2, 3 -> 4} 2
        SELECT count(*) FROM VALUES array(struct(map(3, 4, 1, 2))), array(struct(map(1, 2, 3, 4))) v(m) GROUP BY m ==> 2
        SELECT sum(6 div (a - 1)) FILTER (WHERE a > 1) FROM t ==> 9
        SELECT a % 2, sum(b) FROM t GROUP BY `(a % 2)` HAVING `sum(b)` > 10 ==> 0 20
        SELECT 'x' AS s FROM (SELECT struct(a) AS s FROM t) GROUP BY s HAVING s.a > 1 ORDER BY s.a ==> x; x
        FROM t |> AGGREGATE sum(a) GROUP BY 2 ==> 10 1; 20 2; null 3
            SELECT a % 2 AS k, sum(b) AS s, s + 1 FROM t GROUP BY k HAVING s > 10 ==> 0 20 21
            SELECT * FROM t PIVOT (sum(b) FOR a IN (1, 4)) ==> 10 null
            SELECT * FROM t UNPIVOT (v FOR k IN (a, b)) ==> a 1; a 2; a 3; b 10; b 20
            SELECT percentile(a, 0.5, b), percentile_disc(0.5) WITHIN GROUP (ORDER BY a DESC), median(b), regr_avgx(b, a * 1.5) FROM t ==> 2.0 2.0 15.0 2.25000
            SELECT hex(substr(bitmap_construct_agg(a), 1, 2)), hex(substr(bitmap_and_agg(X'F1'), 1, 2)), hex(substr(bitmap_or_agg(unhex(b)), 1, 1)) FROM t ==> 0E00 F100 30
            SELECT try_sum(99999999999999999999999999999999999999BD), try_sum(CAST(a AS DECIMAL(38, 1))) FROM t ==> null 6.0
            """)
    void groups(String query, String rows) {
        assertThat(rows(query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT a + 1 AS x, x * 2 AS y, x + y FROM t ==> 2 4 6; 3 6 9; 4 8 12
            SELECT s.a, a + 1 FROM (SELECT struct(a) AS s FROM t) ==> 1 2; 2 3; 3 4
        SELECT 'a', s.a FROM (SELECT struct(a, b) AS s FROM t) DISTRIBUTE BY s.b SORT BY -s.a LIMIT 1 ==> a 3
        SELECT 'b', a FROM (SELECT a, struct(b) AS s FROM t) ORDER BY s.b LIMIT 1 ==> b 3
        SELECT count(*) FROM range(200) WHERE int(rand() * 2) IN (0, 1) ==> 200
        SELECT count(*) FROM range(200) WHERE int(rand() * 2) NOT IN (id + 2, (SELECT 7)) ==> 200
        SELECT count(*) FROM range(200) WHERE string(int(rand() * 2)) LIKE ANY ('0', '1') ==> 200
        SELECT count(*) FROM range(200) WHERE (SELECT int(rand() * 200)) BETWEEN id AND id ==> 1
        SELECT count(*) FROM range(200) WHERE rand() BETWEEN 0 AND (SELECT 1) ==> 200
        SELECT x = y FROM (SELECT rand() AS x, x AS y FROM t) ==> true; true; true
            SELECT explode(array(1, 2)) AS x, explode(array(10, 20)) AS y, x + y, count(*) OVER () ==> 1 10 11 4; 1 20 21 4; 2 10 12 4; 2 20 22 4
            SELECT * EXCEPT (s.p) FROM (SELECT named_struct('p', 1, 'q', 2) AS s) ==> {2}
            SELECT IDENTIFIER('m' || 'ax')(IDENTIFIER('t.a')) AS IDENTIFIER('x') FROM IDENTIFIER('' || 't') ==> 3
            SELECT mask('Ab1', lowerChar => 'q'), col FROM explode(collection => array(1)) ==> Xqn 1
            """)
    void resolvesItems(String query, String rows) {
        assertThat(rows(query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT a, sum(a) OVER (ORDER BY a ROWS BETWEEN -1 PRECEDING AND 2 FOLLOWING) FROM t ==> 1 5; 2 3; 3 null
            SELECT a, sum(a) OVER (ORDER BY a DESC RANGE BETWEEN 2 PRECEDING AND -1 FOLLOWING) FROM t ==> 1 5; 2 3; 3 null
            SELECT a, count(*) OVER (ORDER BY DATE '2026-01-30' + a RANGE 1 PRECEDING) FROM t ==> 1 1; 2 2; 3 2
            SELECT a, count(*) OVER (ORDER BY make_date(2026, a, 1) RANGE INTERVAL 1 MONTH PRECEDING) FROM t ==> 1 1; 2 2; 3 2
            SELECT a, count(*) OVER (ORDER BY timestamp_seconds(a * 40000) RANGE INTERVAL 1 DAY PRECEDING) FROM t ==> 1 1; 2 2; 3 3
            SELECT a, max(row_number() OVER (ORDER BY a)) OVER (), rank() OVER (ORDER BY sum(a) OVER (PARTITION BY a % 2)) FROM t ==> 1 3 2; 2 3 1; 3 3 2
        SELECT a, lag(b, -1) OVER (ORDER BY a), lead(b, 1, 0) IGNORE NULLS OVER (ORDER BY a) FROM t ==> 1 20 20; 2 null 0; 3 null 0
            """)
    void framesWindows(String query, String rows) {
        assertThat(rows(query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SELECT 1 AS x, x + 1 ==> (lateralAliasReference(x) + 1)
            SELECT CAST(a AS STRING) FROM t ==> a
        SELECT (SELECT max(c) + b FROM u WHERE c = a) FROM t ==> scalarsubquery(b, a)
            SELECT * FROM t, LATERAL (SELECT t.a + 1) ==> (outer(t.a) + 1)
            SELECT grouping__id FROM t GROUP BY ROLLUP (a) ==> grouping__id
            SELECT mode() WITHIN GROUP (ORDER BY a) FROM t ==> mode() WITHIN GROUP (ORDER BY a DESC)
            SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY a) FROM t ==> percentile_cont(0.25) WITHIN GROUP (ORDER BY a)
            SELECT lag(a) OVER (ORDER BY a) FROM t ==> lag(a, 1, NULL) OVER (ORDER BY a ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING)
            SELECT sum(a) OVER (ORDER BY a RANGE 1.5 PRECEDING) FROM t ==> sum(a) OVER (ORDER BY a ASC NULLS FIRST RANGE BETWEEN (- 1.5) FOLLOWING AND CURRENT ROW)
            """)
    void namesTheLastColumn(String query, String name) {
        assertThat(run(query).columns())
                .last()
                .extracting(DataType.Member::name)
                .isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 101) SELECT count(*) FROM r ==> more than 100 levels
            WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r, range(1001)) SELECT count(*) FROM r ==> more than 1000000 rows
            WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r) SELECT * FROM r ==> UNION without ALL
            SELECT sum(a) OVER (ORDER BY a ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING) FROM t ==> ends before it starts
            SELECT percentile(a, 0.5, -a) FROM t ==> must not be negative
            SELECT bitmap_construct_agg(32768) ==> 0 to 32767
            SELECT abs(x => 1) ==> takes no named arguments
        SELECT * EXCEPT (a, b) FROM t ==> gives no columns
        SELECT count(t.*) FROM t ==> Write count(*)
        SELECT a AS all, b FROM t GROUP BY all ==> neither in GROUP BY
        SELECT a FROM t DISTRIBUTE BY z ==> Unknown column 'z'
        WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT (SELECT max(n) FROM r)) SELECT * FROM r LIMIT 2 ==> names itself in a subquery
        WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT a + 1 FROM t LEFT JOIN r ON n = a WHERE n < 3) SELECT * FROM r ==> names itself
        SELECT 1 FROM t WHERE 1 / (a - 1) > 0 HAVING true ==> Division by zero
        SELECT map(a, b).x FROM t WHERE false ==> no valid INT
        FROM t |> AGGREGATE sum(a) GROUP BY 3 ==> no column 3
        SELECT CAST(NULL AS GEOMETRY(ANY)) ==> ANY reference system
        SELECT max(rank() OVER (ORDER BY a)) FROM t ==> Use a subquery
        SELECT mode(DISTINCT a) FROM t ==> mode with DISTINCT
        SELECT date_add(DATE '2026-03-01', 1.5) ==> a whole number of days
            """)
    void fails(String query, String message) {
        assertThatThrownBy(() -> run(query)).isInstanceOf(SeracException.class).hasMessageContaining(message);
    }

    private static BareSession.Answer run(String query) {
        return SESSION.run(TABLES + "(" + query + ")");
    }

    private static String rows(String query) {
        BareSession.Answer answer = run(query);
        return answer.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) == null
                                ? "null"
                                : ValueCasts.text(
                                        row.get(i), answer.columns().get(i).type(), SESSION.clock))
                        .collect(joining(" ")))
                .sorted()
                .collect(joining("; "));
    }
}
