package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.CommitConflictException;
import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a transaction read of a table that it changes must still hold when it commits. */
class SerializableReadsTest extends SessionCase {
    private static final String WRITE = "INSERT INTO t VALUES (50, 0)";

    /** The keys 1 and 2 are in one file, and 11 and 12 in another. */
    private void create(String properties) {
        run("CREATE TABLE t (id INT NOT NULL, n INT) TBLPROPERTIES ('identifier-fields' = '[id]'" + properties
                + "); INSERT INTO t VALUES (1, 0), (2, 0); INSERT INTO t VALUES (11, 0), (12, 0)");
    }

    private void other(String script) {
        serac.execute("USE db; " + script);
    }

    private void commit(boolean conflicts) {
        if (conflicts) {
            String before = lines(serac.sql("FROM db.t")).toString();
            assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
            assertThat(lines(serac.sql("FROM db.t"))).hasToString(before);
        } else {
            session.commit();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        INSERT INTO t SELECT 3, 0 WHERE NOT EXISTS (FROM t WHERE id = 3)         | INSERT INTO t VALUES (3, 1)  | true
        INSERT INTO t SELECT 3, 0 WHERE NOT EXISTS (FROM t WHERE id = 3)         | INSERT INTO t VALUES (4, 1)  | false
        INSERT INTO t SELECT (SELECT max(id) FROM t) + 1, 0                      | INSERT INTO t VALUES (13, 1) | true
        CREATE VIEW v AS FROM t; BEGIN; INSERT INTO t SELECT count(*), 0 FROM v  | DELETE FROM t WHERE id > 10  | true
        CREATE OR REPLACE TABLE t AS SELECT id, n + 1 AS n FROM t                | INSERT INTO t VALUES (3, 1)  | true
        DELETE FROM t WHERE id = 1 AND EXISTS (FROM t WHERE id = 11)             | DELETE FROM t WHERE id > 10  | true
        UPDATE t SET n = (SELECT count(*) FROM t WHERE id > 10) WHERE id = 1     | INSERT INTO t VALUES (13, 1) | true
        MERGE INTO t USING (SELECT 1 AS k, max(id) AS m FROM t) s ON id = k WHEN MATCHED THEN UPDATE SET n = m | INSERT INTO t VALUES (13, 1) | true
        MERGE INTO t USING (VALUES (11), (5)) s(k) ON id = k WHEN NOT MATCHED THEN INSERT VALUES (k, 9) | DELETE FROM t WHERE id > 10 | true
        FROM t WHERE id < (SELECT max(id) - 10 FROM t WHERE id > 10); WRITE      | INSERT INTO t VALUES (13, 1) | true
        FROM t WHERE id < (SELECT max(id) - 10 FROM t WHERE id > 10); WRITE      | INSERT INTO t VALUES (0, 1)  | true
        FROM t WHERE id < (SELECT max(id) - 10 FROM t WHERE id > 10); WRITE      | INSERT INTO t VALUES (5, 1)  | false
        DELETE FROM t WHERE id < (SELECT max(id) - 10 FROM t WHERE id > 10)      | INSERT INTO t VALUES (13, 1) | true
        DECLARE top = 0; SET VAR top = (SELECT max(id) FROM t); WRITE            | INSERT INTO t VALUES (13, 1) | true
        CREATE TEMPORARY FUNCTION f() RETURN SELECT max(id) FROM t; INSERT INTO t VALUES (f() + 1, 0) | INSERT INTO t VALUES (13, 1) | true
        EXECUTE IMMEDIATE 'INSERT INTO t VALUES (?, 0)' USING 1 + (SELECT max(id) FROM t) | INSERT INTO t VALUES (13, 1) | true
        MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 3 AS id, 1 AS k) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT * | INSERT INTO t VALUES (3, 1) | true
        DELETE FROM t WHERE id = 7; WRITE                                        | INSERT INTO t VALUES (7, 1)  | true
        DELETE FROM t WHERE id = 7; WRITE                                        | INSERT INTO t VALUES (8, 1)  | false
        SELECT count(*) FROM t; WRITE                                            | INSERT INTO t VALUES (3, 1)  | true
        WRITE; SELECT count(*) FROM t                                            | INSERT INTO t VALUES (3, 1)  | true
        SELECT count(*) FROM t; ALTER TABLE t SET TBLPROPERTIES ('rows' = '4')   | INSERT INTO t VALUES (3, 1)  | true
        FROM t WHERE id > 10 LIMIT 1; WRITE                                      | DELETE FROM t WHERE id > 10  | true
        CREATE TABLE s AS SELECT 3 AS k; BEGIN; FROM t JOIN s ON id = k; WRITE   | INSERT INTO t VALUES (3, 1)  | true
        CREATE TABLE s AS SELECT 3 AS k; BEGIN; FROM t JOIN s ON id = k; WRITE   | INSERT INTO t VALUES (4, 1); INSERT INTO s VALUES (4) | false
        FROM t; WRITE                                                            | CALL system.rewrite_data_files('t', options => map('rewrite-all', 'true')); CALL system.rewrite_manifests('t') | false
        FROM t; WRITE                                                            | REPLACE TABLE t (id INT NOT NULL, n INT) | true
        FROM t.changes; WRITE                                                    | INSERT INTO t VALUES (3, 1)  | true
        CALL system.create_changelog_view('t'); WRITE                            | INSERT INTO t VALUES (3, 1)  | true
        FROM t.snapshots; WRITE                                                  | CALL system.rewrite_manifests('t') | true
        FROM t.refs; WRITE                                                       | ALTER TABLE t CREATE TAG x   | true
        FROM t TIMESTAMP AS OF '2200-01-01 00:00:00'; WRITE                      | INSERT INTO t VALUES (3, 1)  | true
        ALTER TABLE t CREATE BRANCH b; BEGIN; INSERT INTO t FROM t.branch_b      | INSERT INTO t.branch_b VALUES (3, 1) | true
        ALTER TABLE t CREATE BRANCH b; BEGIN; INSERT INTO t FROM t.branch_b      | INSERT INTO t VALUES (3, 1)  | false
        ALTER TABLE t CREATE TAG x; BEGIN; INSERT INTO t FROM t.tag_x            | INSERT INTO t VALUES (3, 1)  | false
        ALTER TABLE t CREATE TAG x; BEGIN; INSERT INTO t FROM t.tag_x            | INSERT INTO t VALUES (3, 1); ALTER TABLE t REPLACE TAG x | true
        EXPLAIN FROM t; WRITE                                                    | INSERT INTO t VALUES (3, 1)  | false
        CREATE TABLE copy AS FROM t                                              | DELETE FROM t                | false
        WRITE                                                                    | DELETE FROM t                | false""")
    void conflictsWithWhatWouldChangeAnAnswer(String ours, String theirs, boolean conflicts) {
        create("");
        run((ours.contains("BEGIN") ? "" : "BEGIN; ") + ours.replace("WRITE", WRITE));
        other(theirs);
        commit(conflicts);
    }

    @ParameterizedTest
    @CsvSource({"2, 1, true", "2, 11, false", "3, 1, true", "3, 11, false"})
    void mindsPositionDeletesOnlyInFilesThatItCouldRead(int version, int deleted, boolean conflicts) {
        create(", 'format-version' = '" + version + "', " + MERGE_ON_READ);
        run("BEGIN; FROM t WHERE id = 1; " + WRITE);
        other("DELETE FROM t WHERE id = " + deleted);
        commit(conflicts);
    }

    @Test
    void mindsADeleteInAFileThatWasCompactedSince() {
        create(", " + MERGE_ON_READ);
        run("BEGIN; FROM t WHERE id = 1; " + WRITE);
        other("CALL system.rewrite_data_files('t', options => map('rewrite-all', 'true')); DELETE FROM t WHERE id = 1");
        commit(true);
    }

    @Test
    void snapshotIsolationLeavesTheStatementsSubqueriesUnchecked() {
        create(", 'write.update.isolation-level' = 'snapshot'");
        run("BEGIN; UPDATE t SET n = (SELECT count(*) FROM t) WHERE id = 1");
        other("INSERT INTO t VALUES (3, 1)");
        commit(false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO db.t SELECT max(id) + 1, 0 FROM db.t",
                "CREATE OR REPLACE TABLE db.t AS FROM db.t UNION ALL SELECT max(id) + 1, 0 FROM db.t"
            })
    void aStatementOfItsOwnRunsAgain(String statement) throws Exception {
        create(", 'commit.retry.min-wait-ms' = '1'");
        ExecutorService writers = Executors.newFixedThreadPool(3);
        try {
            for (Future<Object> done :
                    writers.invokeAll(Collections.nCopies(3, Executors.callable(() -> serac.execute(statement))))) {
                done.get();
            }
        } finally {
            writers.shutdown();
        }
        check("SELECT id FROM t WHERE id > 12", "13", "14", "15");
    }
}
