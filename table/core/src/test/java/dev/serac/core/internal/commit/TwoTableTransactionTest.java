package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.appending;
import static dev.serac.core.internal.commit.CommitBench.readAll;
import static dev.serac.core.internal.commit.CommitBench.swap;
import static dev.serac.core.internal.commit.Destination.MAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class TwoTableTransactionTest extends OnCommitBench {
    private ContentFile old;
    private Transaction transaction;

    @BeforeEach
    void begin() {
        bench.create(3);
        bench.create(U);
        old = bench.data(1);
        bench.append(old);
        transaction = bench.committer.begin();
    }

    @Test
    void seesItsOwnChangesAndLandsOnTopOfAnotherWriters() {
        ContentFile interim = bench.data(1);
        ContentFile sibling = bench.data(1);
        ContentFile last = bench.data(1);
        ContentFile theirs = bench.data(2);
        TableMetadata staged = transaction.apply(T, appending(interim, sibling));
        transaction.apply(T, FileChange.copyOnWrite(MAIN, readAll(staged), swap(interim, last)));
        transaction.apply(U, appending(bench.data(1)));
        bench.append(theirs);
        assertThat(bench.paths(Scan.of(transaction.load(T))))
                .containsExactlyInAnyOrder(old.path(), sibling.path(), last.path());
        assertThat(bench.committer.load(U).snapshots()).isEmpty();

        transaction.commit();

        assertThat(bench.paths()).containsExactlyInAnyOrder(old.path(), sibling.path(), last.path(), theirs.path());
        assertThat(bench.tasks())
                .extracting(task -> task.file().firstRowId())
                .containsExactlyInAnyOrder(0L, 10L, 30L, 40L);
        assertThat(bench.table().snapshots())
                .extracting(Snapshot::sequenceNumber)
                .containsExactly(1L, 2L, 3L, 4L);
        assertThat(bench.table().snapshotLog())
                .as("only its last snapshot was ever current")
                .hasSize(3);
        assertThat(bench.committer.load(U).snapshots()).hasSize(1);
        bench.assertTidy(bench.table());
    }

    @Test
    void aConflictInOneTableChangesNeither() {
        ContentFile forU = bench.data(1);
        transaction.apply(U, appending(forU));
        TableMetadata staged = transaction.apply(T, appending(bench.data(2)));
        transaction.apply(T, FileChange.copyOnWrite(MAIN, readAll(staged), swap(old, bench.data(1))));
        bench.apply(CommitBench.deleting(bench.table(), bench.positionDelete(3, old), old));
        assertThatThrownBy(transaction::commit).isInstanceOf(CommitConflictException.class);
        assertThat(bench.paths()).containsExactly(old.path());
        assertThat(bench.committer.load(U).snapshots()).isEmpty();
        assertThat(CommitBench.exists(forU)).isFalse();
        bench.assertTidy(bench.table());
        bench.assertTidy(bench.committer.load(U));
    }

    @Test
    void aSwapThatIsStaleForTheSecondTableMovesNeitherPointer() {
        transaction = bench.through((call, real) -> {
                    assertThat(bench.committer.load(U).snapshots()).isEmpty();
                    if (call == 1) {
                        bench.append(bench.data(2));
                    }
                    return real.land();
                })
                .begin();
        transaction.apply(U, appending(bench.data(1)));
        transaction.apply(T, appending(bench.data(1)));
        transaction.commit();
        assertThat(bench.paths()).hasSize(3);
        assertThat(bench.committer.load(U).snapshots()).hasSize(1);
        bench.assertTidy(bench.committer.load(U));
    }

    @Test
    void aFailedStatementLeavesTheEarlierOnes() {
        transaction.apply(T, appending(bench.data(1)));
        assertThatThrownBy(() -> transaction.apply(T, RefChanges.setCurrent(42)))
                .isInstanceOf(NotFoundException.class);
        transaction.commit();
        assertThat(bench.paths()).hasSize(2);
    }

    @Test
    void aRollbackLeavesNoFile() {
        ContentFile ours = bench.data(1);
        transaction.apply(T, appending(ours));
        transaction.rollback();
        assertThat(CommitBench.exists(ours)).isFalse();
        bench.assertTidy(bench.table());
    }

    @Test
    void aCompactionCannotKeepASequenceNumberThatWasOnlyPencilledIn() {
        ContentFile upserted = bench.data(1);
        TableMetadata staged =
                transaction.apply(T, FileChange.upsert(MAIN, List.of(upserted, bench.equalityDelete(old.partition()))));
        transaction.apply(
                T,
                FileChange.compaction(
                        MAIN, Scan.of(staged), swap(upserted, bench.data(1)), new FileChange.Carry(true, Set.of())));
        bench.append(bench.data(2));
        assertThatThrownBy(transaction::commit)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("sequence number");
    }
}
