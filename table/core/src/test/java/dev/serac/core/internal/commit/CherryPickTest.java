package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.ContentFile;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CherryPickTest extends OnCommitBench {
    private ContentFile old;
    private ContentFile staged;

    @BeforeEach
    void fill() {
        bench.create(3);
        old = bench.data(1);
        staged = bench.data(1);
        bench.append(old);
    }

    private CherryPick stage(Change change) {
        return CherryPick.ofWapId(bench.apply(change), "job");
    }

    private CherryPick stageAppend() {
        return stage(FileChange.append(Destination.staged("job"), List.of(staged)));
    }

    private CherryPick stageOverwrite() {
        return stage(PartitionOverwrite.plan(
                Scan.of(bench.table()), Destination.staged("job"), List.of(staged), bench.storage, bench.environment));
    }

    @Test
    void aChildOfMainJustBecomesCurrent() {
        CherryPick pick = stageAppend();
        assertThat(bench.paths()).containsExactly(old.path());
        assertThat(head(bench.apply(pick))).isEqualTo(pick.snapshotId());
        assertThatThrownBy(() -> bench.apply(pick)).hasMessageContaining("in main already");
    }

    @Test
    void anAppendIsRepeatedOnce() {
        CherryPick pick = stageAppend();
        bench.append(bench.data(2));
        assertThat(bench.apply(pick).currentSnapshot().orElseThrow().summary())
                .containsEntry("published-wap-id", "job")
                .containsEntry("source-snapshot-id", String.valueOf(pick.snapshotId()));
        assertThatThrownBy(() -> bench.apply(pick)).hasMessageContaining("in main already");
        assertThat(bench.paths()).hasSize(3).containsOnlyOnce(staged.path());
        assertThat(bench.tasks()).extracting(task -> task.file().firstRowId()).doesNotHaveDuplicates();
    }

    @Test
    void aPickOfAPickDoesNotDoubleTheRows() {
        CherryPick pick = stageAppend();
        long before = head(bench.append(bench.data(2)));
        CherryPick ofPick = new CherryPick(head(bench.apply(pick)));
        bench.apply(RefChanges.rollbackTo(before));
        bench.apply(pick);
        assertThatThrownBy(() -> bench.apply(ofPick)).hasMessageContaining("in main already");

        bench.apply(RefChanges.rollbackTo(before));
        bench.append(bench.data(2));
        bench.apply(ofPick);
        assertThatThrownBy(() -> bench.apply(pick)).hasMessageContaining("in main already");
    }

    @Test
    void aDynamicOverwriteIsRepeatedBesideOtherPartitions() {
        CherryPick pick = stageOverwrite();
        ContentFile other = bench.data(2);
        bench.append(other);
        bench.apply(pick);
        assertThat(bench.paths()).containsExactlyInAnyOrder(other.path(), staged.path());
    }

    @Test
    void aDynamicOverwriteOfAChangedPartitionIsRefusedAndKeepsItsFiles() {
        CherryPick pick = stageOverwrite();
        bench.append(bench.data(1));
        assertThatThrownBy(() -> bench.apply(pick)).isInstanceOf(CommitConflictException.class);
        assertThat(CommitBench.exists(staged)).isTrue();
    }

    @Test
    void otherChangesAreNotRepeated() {
        CherryPick pick = stage(FileChange.copyOnWrite(
                Destination.staged("job"), CommitBench.readAll(bench.table()), CommitBench.swap(old, staged)));
        bench.append(bench.data(2));
        assertThatThrownBy(() -> bench.apply(pick)).hasMessageContaining("no append and no dynamic overwrite");
        assertThatThrownBy(() -> CherryPick.ofWapId(bench.table(), "jbo"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("'job'");
    }
}
