package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change feed has every change of its range, or is refused. */
class ChangeFeedRangeTest extends TestWarehouse {
    private static final String EXPIRE = "CALL system.expire_snapshots('t', TIMESTAMP '2200-01-01 00:00:00')";

    /** A time after every commit so far, and before every later one. */
    private long mark() {
        long time = System.currentTimeMillis() + 5;
        while (System.currentTimeMillis() <= time) {
            Thread.onSpinWait();
        }
        return time;
    }

    private long head() {
        return session.table("t").currentSnapshot().orElseThrow().id();
    }

    private static String feed(String option, long value) {
        return "CALL system.create_changelog_view('t', options => map('" + option + "', '" + value
                + "')); SELECT id, _change_type FROM t_changes";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE TABLE t AS SELECT 7 AS id",
                "REPLACE TABLE t (id INT)",
                "CALL system.rollback_to_snapshot('t', FIRST)",
                "CALL system.rollback_to_snapshot('t', FIRST); INSERT INTO t VALUES (3)"
            })
    void isRefusedOverAReplacementOrARollback(String change) {
        run("CREATE TABLE t AS SELECT 1 AS id");
        long first = head();
        run("INSERT INTO t VALUES (2)");
        long second = head();
        long time = mark();
        run(change.replace("FIRST", String.valueOf(first)));
        assertThat(refusal(feed("start-timestamp", time))).contains("replaced or rolled back");
        assertThat(refusal(feed("start-snapshot-id", second))).contains("replaced or rolled back");
        assertThatThrownBy(() -> session.table("t")
                        .changes()
                        .afterTime(Instant.ofEpochMilli(time))
                        .rows())
                .hasMessageContaining("replaced or rolled back");
        check(feed("end-timestamp", time), "1 | INSERT", "2 | INSERT");
    }

    @ParameterizedTest
    @CsvSource({
        "1, INSERT INTO t VALUES (2)",
        "1, REPLACE TABLE t AS SELECT 2 AS id",
        "2, REPLACE TABLE t AS SELECT 2 AS id"
    })
    void saysThatItsStartHasExpired(int version, String change) {
        run("CREATE TABLE t TBLPROPERTIES ('format-version' = '" + version + "') AS SELECT 1 AS id");
        long first = head();
        long time = mark();
        run(change + "; " + EXPIRE);
        assertThat(refusal(feed("start-timestamp", time))).contains("expired");
        assertThat(refusal(feed("start-snapshot-id", first))).contains("expired");
    }

    @Test
    void isRefusedOverABranchThatWasSetBack() {
        run("CREATE TABLE t AS SELECT 1 AS id; ALTER TABLE t CREATE BRANCH b; INSERT INTO t.branch_b VALUES (2)");
        Instant time = Instant.ofEpochMilli(mark());
        run("ALTER TABLE t REPLACE BRANCH b; INSERT INTO t.branch_b VALUES (3)");
        assertThatThrownBy(() -> session.table("t")
                        .onBranch("b")
                        .changes()
                        .afterTime(time)
                        .rows())
                .hasMessageContaining("replaced or rolled back");
    }

    @Test
    void startsAfterAReplacementThatLeftNoRows() {
        run("CREATE TABLE t AS SELECT 1 AS id; REPLACE TABLE t (id INT)");
        long time = mark();
        run("INSERT INTO t VALUES (2)");
        check(feed("start-timestamp", time), "2 | INSERT");
    }

    @Test
    void saysThatItsMiddleHasExpired() {
        run("CREATE TABLE t AS SELECT 1 AS id; ALTER TABLE t CREATE TAG kept");
        long first = head();
        run("INSERT INTO t VALUES (2); INSERT INTO t VALUES (3); " + EXPIRE);
        assertThat(refusal(feed("start-snapshot-id", first))).contains("expired");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void startsBeforeTheFirstRows(int version) {
        run("CREATE TABLE t (id INT) TBLPROPERTIES ('format-version' = '" + version + "')");
        long time = mark();
        run("INSERT INTO t VALUES (1)");
        check(feed("start-timestamp", time), "1 | INSERT");
        check(feed("start-timestamp", 0), "1 | INSERT");
    }

    @Test
    void hasPublishedRowsWhenTheyReachedMain() {
        run(
                "CREATE TABLE t AS SELECT 1 AS id; ALTER TABLE t CREATE BRANCH audit; INSERT INTO t.branch_audit VALUES (2)");
        run("CALL system.rewrite_data_files('t', options => map('rewrite-all', 'true'))");
        long compacted = head();
        long time = mark();
        run("CALL system.fast_forward('t', 'main', 'audit')");
        check(feed("start-timestamp", time), "2 | INSERT");
        check(feed("start-snapshot-id", compacted), "2 | INSERT");
        check(feed("end-timestamp", time), "1 | INSERT");
    }
}
