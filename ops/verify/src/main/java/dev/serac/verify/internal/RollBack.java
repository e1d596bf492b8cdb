package dev.serac.verify.internal;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.SnapshotWriter;
import dev.serac.core.internal.commit.Summary;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.List;

/**
 * The commit that returns a branch to a sound ancestor, with a new snapshot that follows that one. The snapshots between are no
 * ancestors then, so a writer that read one conflicts, and no expiry takes their deleted entries for files that nobody needs.
 */
record RollBack(String branch, long from, long to, FileCounts totals) implements Change {
    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        SnapshotRef ref = base.refs().get(branch);
        if (ref == null || ref.snapshotId() != from) {
            throw RepairChange.conflict(
                    attempt, "another writer committed to " + branch + ", and that would be undone too");
        }
        Snapshot sound = base.findSnapshot(to)
                .orElseThrow(() -> RepairChange.conflict(attempt, "the snapshot " + to + " has expired"));
        TableMetadata returned = new Commit(List.of(), List.of(new Update.SetRef(branch, ref.movedTo(to))))
                .applyTo(base, base.lastUpdatedMs());
        return new SnapshotWriter(
                        returned,
                        attempt,
                        RepairChange.stating(branch, totals).noting("serac.repair.undid", String.valueOf(from)))
                .write(
                        Snapshot.Operation.REPLACE,
                        new Summary(),
                        List.of(),
                        new Manifests(base, attempt.storage())
                                .of(sound).stream()
                                        .filter(ManifestFile::mayHaveLiveFiles)
                                        .toList(),
                        0);
    }
}
