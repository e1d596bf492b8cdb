package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.CommitConflictException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A transaction moves a branch or tag to the snapshot that it saw, or conflicts. */
class RefsInTransactionsTest extends SessionCase {
    private String first;

    @BeforeEach
    void table() {
        run("CREATE TABLE t AS SELECT 1 AS id");
        first = one("SELECT snapshot_id FROM t.snapshots");
        run("INSERT INTO t VALUES (2); ALTER TABLE t CREATE BRANCH audit; INSERT INTO t.branch_audit VALUES (3)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        ALTER TABLE t CREATE TAG x                                | t              | t.tag_x        | 1 2
        ALTER TABLE t CREATE BRANCH x; INSERT INTO t.branch_x VALUES (4) | t       | t.branch_x     | 1 2 4
        ALTER TABLE t REPLACE BRANCH audit                        | t              | t.branch_audit | 1 2
        ALTER TABLE t CREATE BRANCH IF NOT EXISTS audit           | t.branch_audit | t.branch_audit | 1 2 3 9
        CALL system.fast_forward('t', 'main', 'audit')            | t.branch_audit | t              | 1 2 3
        CALL system.set_current_snapshot('t', ref => 'audit')     | t.branch_audit | t              | 1 2 3""")
    void usesTheSnapshotThatItSaw(String ours, String theirTarget, String result, String ids) {
        run("BEGIN; " + ours);
        serac.execute("INSERT INTO db." + theirTarget + " VALUES (9)");
        session.commit();
        check("FROM " + result, ids.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        INSERT INTO t VALUES (4); ALTER TABLE t CREATE TAG x                                  | t
        INSERT INTO t.branch_audit VALUES (4); CALL system.fast_forward('t', 'main', 'audit') | t.branch_audit
        CALL system.fast_forward('t', 'main', 'audit')                                        | t
        CALL system.rollback_to_snapshot('t', FIRST)                                          | t
        CALL system.rollback_to_timestamp('t', TIMESTAMP '2200-01-01 00:00:00')               | t
        CALL system.set_current_snapshot('t', FIRST)                                          | t
        INSERT INTO t VALUES (4); CALL system.rollback_to_snapshot('t', FIRST)                | t
        ALTER TABLE t REPLACE BRANCH audit                                                    | t.branch_audit
        ALTER TABLE t DROP BRANCH audit                                                       | t.branch_audit""")
    void neitherTakesInNorDiscardsACommitThatItDidNotSee(String ours, String theirTarget) {
        run("BEGIN; " + ours.replace("FIRST", first));
        serac.execute("INSERT INTO db." + theirTarget + " VALUES (9)");
        List<String> refs = lines(serac.sql("FROM db.t.refs"));
        assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
        assertThat(rows("FROM t.refs")).isEqualTo(refs);
    }

    @Test
    void publishesBesideACompaction() {
        run("BEGIN; FROM t.branch_audit; CALL system.fast_forward('t', 'main', 'audit')");
        serac.execute("CALL system.rewrite_data_files('db.t', options => map('rewrite-all', 'true'))");
        session.commit();
        check("FROM t", "1", "2", "3");
    }

    @Test
    void conflictsWhenItsSnapshotHasExpired() {
        run("ALTER TABLE t DROP BRANCH audit; BEGIN; ALTER TABLE t CREATE TAG x");
        serac.execute(
                "INSERT INTO db.t VALUES (9); CALL system.expire_snapshots('db.t', TIMESTAMP '2200-01-01 00:00:00')");
        assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
    }
}
