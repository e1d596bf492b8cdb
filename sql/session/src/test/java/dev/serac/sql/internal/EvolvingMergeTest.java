package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.Script;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MERGE WITH SCHEMA EVOLUTION. */
class EvolvingMergeTest extends SessionCase {
    private static final String UPSERT = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    private void create(String properties) {
        run("CREATE TABLE t (id INT, s STRUCT<a: INT>, v STRING) PARTITIONED BY (id) TBLPROPERTIES (" + properties
                + ")");
        run("INSERT INTO t VALUES (1, named_struct('a', 1), 'x'), (2, named_struct('a', 2), 'y')");
    }

    private static String merge(String source, String clauses) {
        return "MERGE WITH SCHEMA EVOLUTION INTO t USING (" + source + ") src ON t.id = src.id " + clauses;
    }

    private List<String> columns() {
        return answer("DESCRIBE QUERY FROM t").rows().stream()
                .map(row -> row.get(0) + " " + row.get(1))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'format-version' = '2'", MERGE_ON_READ, "'format-version' = '3', " + MERGE_ON_READ})
    void aStarAddsAndWidensFieldsInOneCommit(String properties) {
        create(properties);
        run(merge(
                "FROM VALUES (1L, named_struct('b', 'n', 'a', 7), 'xx', 5), (5000000000L, NULL, 'z', 6) r(id, s, V, n)",
                UPSERT));
        assertThat(columns()).containsExactly("id bigint", "s struct<a:int,b:string>", "v string", "n int");
        check(
                "SELECT id, s.a, s.b, v, n FROM t",
                "1 | 7 | n | xx | 5",
                "2 | 2 | NULL | y | NULL",
                "5000000000 | NULL | NULL | z | 6");
        check("SELECT count(*) FROM t.metadata_log_entries", "3");
        serac.assertSound("db");
    }

    @Test
    void aStarLeavesAloneWhatTheSourceLacks() {
        create(MERGE_ON_READ);
        run(merge("FROM VALUES (1, 7), (3, 9) r(id, p)", UPSERT));
        check("SELECT id, v, p FROM t", "1 | x | 7", "2 | y | NULL", "3 | NULL | 9");
    }

    @Test
    void onlyFieldsThatAreCopiedByNameAreAdded() {
        create("'format-version' = '2'");
        String source = "SELECT 1 AS id, 7 AS m, 8 AS o, named_struct('d', 3, 'e', 4) AS s";
        run(merge(source, "WHEN MATCHED THEN UPDATE SET m = src.m, s.d = src.s.d"));
        assertThat(columns()).containsExactly("id int", "s struct<a:int,d:int>", "v string", "m int");
        check("SELECT s.a, s.d, m FROM t WHERE id = 1", "1 | 3 | 7");
        assertThat(refusal(merge(source, "WHEN MATCHED THEN UPDATE SET o = src.o + 1")))
                .contains("'o'");
    }

    @Test
    void theSourceReadsTheTableAsItWas() {
        create("'format-version' = '2'");
        run(merge("SELECT *, id * 10 AS n FROM t", UPSERT));
        check("SELECT id, n FROM t", "1 | 10", "2 | 20");
    }

    @Test
    void theSchemaChangesAlsoWhenNoRowDoes() {
        create("'format-version' = '2'");
        String merge = merge("SELECT 9 AS id, 1 AS n", "WHEN MATCHED THEN UPDATE SET *");
        run("EXPLAIN " + merge + "; BEGIN; " + merge + "; ROLLBACK");
        assertThat(columns()).hasSize(3);
        run(merge);
        assertThat(columns()).endsWith("n int");
    }

    @Test
    void aFailedMergeLeavesTheSchemaAsItWas() {
        create("'format-version' = '2'");
        run("BEGIN");
        assertThat(refusal(merge("SELECT 1 AS id, explode(array(1, 2)) AS n", UPSERT)))
                .containsIgnoringCase("row");
        run("COMMIT");
        assertThat(refusal(merge("SELECT 1 AS id, 2 AS n, 3 AS v", UPSERT)))
                .contains("cannot change from string to int");
        assertThat(refusal(merge("SELECT 1 AS id, named_struct('c', 3) AS s", UPSERT)))
                .contains("no value for 's.a'");
        assertThat(refusal(merge("SELECT 1 AS id, NULL AS n", UPSERT))).contains("version 3");
        assertThat(columns()).hasSize(3);
    }

    @Test
    void runsAgainWhenAnotherWriterTakesTheNewFieldsId() {
        create("'format-version' = '2'");
        Statement merge = StatementParser.parse(Script.single(merge("SELECT 1 AS id, 7 AS n", UPSERT)));
        AtomicBoolean first = new AtomicBoolean(true);
        session.inner()
                .run(execution -> {
                    execution.toChange(List.of("t"));
                    if (first.getAndSet(false)) {
                        serac.execute("ALTER TABLE db.t ADD COLUMN other INT");
                    }
                    return merge.run(execution);
                })
                .close();
        check("SELECT id, other, n FROM t", "1 | NULL | 7", "2 | NULL | NULL");
    }
}
