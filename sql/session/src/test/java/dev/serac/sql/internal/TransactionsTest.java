package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions beside each other. */
class TransactionsTest extends SessionCase {
    @BeforeEach
    void tables() {
        run("CREATE TABLE a (id INT, n INT) TBLPROPERTIES ('format-version' = '3', " + MERGE_ON_READ
                + "); CREATE TABLE b (id INT); INSERT INTO a VALUES (1, 0), (2, 0)");
    }

    @Test
    void seesItsOwnChangesAndShowsThemAllAtOnce() {
        run(
                "BEGIN; INSERT INTO a VALUES (3, 0), (4, 0); UPDATE a SET n = 1 WHERE id > 1; DELETE FROM a WHERE id IN (1, 4); ALTER TABLE b ADD COLUMN n INT; INSERT INTO b FROM a; CREATE TABLE c AS FROM b");
        check("FROM c", "2 | 1", "3 | 1");
        assertThat(lines(serac.sql("FROM db.a"))).containsExactly("1 | 0", "2 | 0");
        assertThat(serac.find("c")).isEmpty();
        run("COMMIT");
        Stream.of("a", "b", "c")
                .forEach(table ->
                        assertThat(lines(serac.sql("FROM db." + table))).containsExactly("2 | 1", "3 | 1"));
    }

    @Test
    void rollbackAndClosingLeaveNoFile() {
        List<Path> before = files();
        run("BEGIN; INSERT INTO b VALUES (1); UPDATE a SET n = 1 WHERE id = 1; CREATE TABLE c AS FROM a; ROLLBACK");
        try (TestSession other = serac.session()) {
            other.execute("BEGIN; INSERT INTO db.b VALUES (1)");
        }
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void goesOnAfterAFailedStatement() {
        run("BEGIN; INSERT INTO b VALUES (1)");
        refusal("INSERT INTO b VALUES ('x')");
        assertThat(refusal("DROP TABLE b")).contains("transaction");
        run("INSERT INTO b VALUES (2); COMMIT");
        check("FROM b", "1", "2");
    }

    @Test
    void aConflictOnOneTableChangesNone() {
        run("BEGIN; INSERT INTO b VALUES (1); UPDATE a SET n = n + 1 WHERE id = 1");
        serac.execute("UPDATE db.a SET n = n + 10 WHERE id = 1");
        assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
        check("FROM b");
        check("FROM a", "1 | 10", "2 | 0");
    }

    @Test
    void keepsRowIdsUniqueAfterAConcurrentCommit() {
        run("BEGIN; INSERT INTO a VALUES (3, 0), (4, 0); UPDATE a SET n = 1 WHERE id IN (2, 3)");
        serac.execute("INSERT INTO db.a VALUES (5, 0), (6, 0), (7, 0)");
        run("COMMIT");
        check("SELECT count(*), count(DISTINCT _row_id) FROM a", "7 | 7");
        check("SELECT _row_id FROM a WHERE id = 2", "1");
    }

    @ParameterizedTest
    @CsvSource({"serializable, true", "snapshot, false"})
    void onlySerializableMindsNewRowsInScope(String level, boolean conflicts) {
        run("ALTER TABLE a SET TBLPROPERTIES ('write.update.isolation-level' = '" + level
                + "'); BEGIN; UPDATE a SET n = 1 WHERE id > 1");
        serac.execute("INSERT INTO db.a VALUES (3, 0)");
        assertThat(org.assertj.core.api.Assertions.catchThrowable(session::commit) instanceof CommitConflictException)
                .isEqualTo(conflicts);
        check("SELECT n FROM a WHERE id = 2", conflicts ? "0" : "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy-on-write", "merge-on-read"})
    void aStatementThatLosesAConflictRunsAgain(String mode) throws Exception {
        run("ALTER TABLE a SET TBLPROPERTIES ('write.update.mode' = '" + mode + "', 'write.merge.mode' = '" + mode
                + "', 'commit.retry.min-wait-ms' = '1')");
        ExecutorService writers = Executors.newFixedThreadPool(3);
        try {
            Callable<Object> work = Executors.callable(() -> serac.execute("""
                UPDATE db.a SET n = n + 1 WHERE id = 1;
                MERGE INTO db.a t USING (SELECT 9 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (9, 1)"""));
            for (Future<Object> done : writers.invokeAll(Collections.nCopies(4, work))) {
                done.get();
            }
        } finally {
            writers.shutdown();
        }
        check("FROM a", "1 | 4", "2 | 0", "9 | 4");
    }

    @Test
    void writesNoPositionFileIntoATableThatBecameVersion3() {
        run("ALTER TABLE b SET TBLPROPERTIES (" + MERGE_ON_READ
                + "); INSERT INTO b VALUES (1), (2); BEGIN; DELETE FROM b WHERE id = 1");
        serac.execute("ALTER TABLE db.b SET TBLPROPERTIES ('format-version' = '3')");
        assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
        check("FROM b", "1", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        copy-on-write | DELETE FROM b WHERE id = 1                                    | true
        copy-on-write | UPDATE b SET id = 0 WHERE id = 1                              | true
        merge-on-read | UPDATE b SET id = 0 WHERE id = 1                              | true
        merge-on-read | INSERT INTO b VALUES (7); UPDATE b SET id = 0 WHERE id = 1    | true
        merge-on-read | DELETE FROM b WHERE id = 1                                    | false
        copy-on-write | DELETE FROM b WHERE id < 3                                    | false""")
    void copiesNoRowThatGotItsFirstIdMeanwhile(String mode, String change, boolean conflicts) {
        run("INSERT INTO b VALUES (1), (2); ALTER TABLE b SET TBLPROPERTIES ('format-version' = '3', "
                + MERGE_ON_READ.replace("merge-on-read", mode) + "); BEGIN; " + change);
        serac.execute("INSERT INTO db.b VALUES (9)");
        List<String> withIds = lines(serac.sql("SELECT id, _row_id FROM db.b"));
        if (conflicts) {
            assertThatThrownBy(session::commit)
                    .isInstanceOf(CommitConflictException.class)
                    .hasMessageContaining("first row ids");
        } else {
            session.commit();
        }
        assertThat(rows("SELECT id, _row_id FROM b")).isSubsetOf(withIds);
        check("SELECT count(*) FROM b WHERE id = 1", conflicts ? "1" : "0");
    }

    @Test
    void publishesAStagedWriteById() {
        run(
                "ALTER TABLE b SET TBLPROPERTIES ('write.wap.enabled' = 'true'); SET spark.wap.id = job-1; INSERT INTO b VALUES (1); RESET spark.wap.id; INSERT INTO b VALUES (2)");
        check("FROM b", "2");
        run("CALL system.publish_changes('b', 'job-1')");
        assertThat(refusal("CALL system.publish_changes('b', 'job-1')")).contains("already");
        check("FROM b", "1", "2");
    }

    @Test
    void auditsOnABranch() {
        run("ALTER TABLE a SET TBLPROPERTIES ('write.wap.enabled' = 'true'); SET spark.wap.branch = audit-branch");
        check("SELECT id FROM a", "1", "2");
        run("DELETE FROM a WHERE id = 1; INSERT INTO a VALUES (3, 0)");
        check("SELECT id FROM a", "2", "3");
        assertThat(lines(serac.sql("SELECT id FROM db.a"))).containsExactly("1", "2");
        assertThat(refusal("SET spark.wap.id = x; DELETE FROM a")).contains("Only one");
        run("RESET; CALL system.fast_forward('a', 'main', 'audit-branch')");
        check("SELECT id FROM a", "2", "3");
    }

    @Test
    void cancelsARunningStatement() throws Exception {
        List<Path> before = files();
        java.util.concurrent.CompletableFuture<Void> running = java.util.concurrent.CompletableFuture.runAsync(
                () -> run("INSERT INTO b SELECT max(i % 7) FROM range(1000000000000) r(i)"));
        while (!running.isDone()) {
            session.cancel();
            Thread.sleep(50);
        }
        assertThatThrownBy(running::join).hasCauseInstanceOf(CancelledException.class);
        assertThat(files()).isEqualTo(before);
        check("FROM b");
    }

    @Test
    void keepsAViewWhereItsLocationSays() {
        run("CREATE VIEW v TBLPROPERTIES ('location' = '" + temp + "/elsewhere') AS SELECT id FROM a");
        assertThat(temp.resolve("elsewhere/metadata")).isNotEmptyDirectory();
        check("FROM v", "1", "2");
    }

    @Test
    void runsAViewOfAnotherDialectOnlyOnRequest() throws IOException {
        run("CREATE VIEW v AS SELECT id FROM a");
        Path file = files().stream()
                .filter(path -> path.toString().contains("/db/v"))
                .findFirst()
                .orElseThrow();
        Files.writeString(file, Files.readString(file).replace("\"dialect\":\"spark\"", "\"dialect\":\"trino\""));
        assertThat(refusal("FROM v")).contains("trino", "serac.view.dialects");
        check("SET serac.view.dialects = 'trino'; FROM v", "1", "2");
    }
}
