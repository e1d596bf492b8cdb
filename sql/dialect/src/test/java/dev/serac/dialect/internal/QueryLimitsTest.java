package dev.serac.dialect.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.print.PlanPrinter;
import dev.serac.error.SeracException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Whatever the text, a query becomes DuckDB's SQL or is refused. */
class QueryLimitsTest {
    private static final BareSession SESSION = new BareSession();
    private static final List<String> QUERIES = List.of(
            "SELECT a + 1 AS x , x * 2 , count ( * ) FILTER ( WHERE b > 1 ) FROM VALUES ( 1 , 2 ) t ( a , b ) GROUP BY ROLLUP ( a ) HAVING max ( b ) > 0 ORDER BY 1 DESC LIMIT 3",
            "WITH RECURSIVE r ( n ) AS ( SELECT 1 UNION ALL SELECT n + 1 FROM r ) SELECT * EXCEPT ( id ) FROM r LEFT JOIN range ( 3 ) ON id = n",
            "SELECT sum ( id ) OVER ( PARTITION BY id ORDER BY id RANGE BETWEEN 1 PRECEDING AND CURRENT ROW ) , lag ( id , 1 ) OVER w FROM range ( 2 ) WINDOW w AS ( ORDER BY id )",
            "SELECT CASE id WHEN 1 THEN 'a' ELSE NULL END , CAST ( id AS DECIMAL ( 5 , 2 ) ) FROM range ( 2 ) t WHERE id NOT IN ( SELECT t . id ) OR EXISTS ( SELECT 1 )",
            "SELECT * FROM VALUES ( 1 , 2 ) t ( a , b ) PIVOT ( sum ( b ) FOR a IN ( 1 , 2 AS c ) ) UNPIVOT ( v FOR k IN ( c ) )",
            "SELECT transform ( array ( 1 ) , x -> x + e ) [ 0 ] , IDENTIFIER ( 'e' ) , INTERVAL '1' DAY FROM range ( 1 ) LATERAL VIEW explode ( collection => array ( id ) ) v AS e",
            "SELECT percentile_cont ( 0.5 ) WITHIN GROUP ( ORDER BY id ) FROM range ( 3 ) NATURAL JOIN range ( 2 ) TABLESAMPLE ( 50 PERCENT ) , LATERAL ( SELECT id AS i ) INTERSECT SELECT 1");

    @AfterAll
    static void close() throws SQLException {
        SESSION.close();
    }

    @Test
    void takesWhatLiesWithinTheLimits() {
        assertThat(SESSION.value("(".repeat(200) + "1" + ")".repeat(200))).isEqualTo("1");
        assertThat(printed("SELECT " + "abs(".repeat(200) + "id" + ")".repeat(200) + " FROM range(1)"))
                .contains("abs");
        assertThat(printed("SELECT * FROM " + "(SELECT * FROM ".repeat(199) + "range(7)" + ")".repeat(199)))
                .contains("range");
        assertThat(printed("SELECT " + "(SELECT ".repeat(200) + "77" + ")".repeat(200)))
                .contains("77");
        assertThat(printed("SELECT id" + " + id".repeat(1000) + " FROM range(7) GROUP BY id"))
                .contains("range");
        assertThat(SESSION.value("id" + " + id".repeat(300) + " FROM range(1, 2)"))
                .isEqualTo("301");
        assertThat(printed("SELECT 77" + " EXCEPT SELECT 2".repeat(1000))).contains("77");
        assertThat(printed("SELECT 1 FROM range(1) WHERE id IN (" + list(100_000, i -> "" + i, ", ") + ")"))
                .contains("99999");
        assertThat(printed("SELECT " + list(2000, i -> "c" + i, ", ") + " FROM (SELECT "
                        + list(2000, i -> "id + " + i + " AS c" + i, ", ") + " FROM range(1)) GROUP BY ALL"))
                .contains("1999");
        assertThat(SESSION.value("count(*) FROM (" + list(1000, i -> "SELECT " + i, " UNION ALL ") + ")"))
                .isEqualTo("1000");
    }

    @Test
    void refusesWhatLiesBeyondThem() {
        refused("SELECT " + "(".repeat(202) + "1" + ")".repeat(202), "200 deep");
        refused("SELECT " + "NOT ".repeat(10_000) + "true", "200 deep");
        refused("SELECT 1" + " + 1".repeat(1001), "1000 operators");
        refused(
                "SELECT " + "(".repeat(50) + "id" + (" + id".repeat(900) + ")").repeat(50) + " FROM range(1)",
                "1000 operators");
        refused(
                "SELECT * FROM " + "(SELECT * FROM ".repeat(20) + "range(1)"
                        + (", range(1)".repeat(900) + ")").repeat(20),
                "1000 operators");
        refused(
                "SELECT " + "(".repeat(60) + "id > 0" + ") BETWEEN false AND true".repeat(60) + " FROM range(1)",
                "written out");
        refused(
                "SELECT id + 1 AS c0, " + list(1000, i -> "c" + i + " + 1 AS c" + (i + 1), ", ") + " FROM range(1)",
                "aliases");
    }

    @Test
    void mutatedQueriesAreAnalysedOrRefused() {
        QUERIES.forEach(QueryLimitsTest::printed);
        List<String> words = List.of(String.join(" ", QUERIES).split(" "));
        Random random = new Random(18);
        for (int run = 0; run < Integer.getInteger("runs", 3000); run++) {
            List<String> query =
                    new ArrayList<>(List.of(QUERIES.get(run % QUERIES.size()).split(" ")));
            for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
                int at = random.nextInt(query.size());
                String word = words.get(random.nextInt(words.size()));
                switch (random.nextInt(3)) {
                    case 0 -> query.remove(at);
                    case 1 -> query.add(at, word);
                    default -> query.set(at, word);
                }
            }
            String text = String.join(" ", query);
            try {
                printed(text);
            } catch (RuntimeException failure) {
                if (!(failure instanceof SeracException)) {
                    throw new AssertionError(text, failure);
                }
            }
        }
    }

    private static void refused(String query, String message) {
        assertThatThrownBy(() -> printed(query))
                .isInstanceOf(SeracException.class)
                .hasMessageContaining(message);
    }

    private static String printed(String query) {
        return PlanPrinter.print(
                new Analyser(SESSION).query(BareSession.parse(query)).plan(), SESSION);
    }

    private static String list(int count, IntFunction<String> item, String separator) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }
}
