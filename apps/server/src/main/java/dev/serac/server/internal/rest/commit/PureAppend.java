package dev.serac.server.internal.rest.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.SeracException;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.server.internal.reply.HttpError;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A commit that, by its manifests, only adds data files to a branch, and whose files take their sequence number and row ids from the
 * manifest list. It can be moved behind other commits with a new list alone.
 *
 * @param added the manifests that it adds
 */
record PureAppend(Commit commit, Snapshot snapshot, String branch, List<ManifestFile> added, int formatVersion) {
    /** Writers who leave these in a summary have searched the history for an earlier commit of the same rows. */
    private static final List<String> CHECKED_ONCE = List.of(
            "flink.", "kafka.connect.", "spark.sql.streaming.", "source-snapshot-id", "published-wap-id", "wap.id");

    /** Whether the commit adds one append to a branch that it pins to the append's parent, and does nothing else. */
    static boolean mayBe(Commit commit) {
        return commit.updates().size() == 2
                && commit.updates().get(0) instanceof Update.AddSnapshot add
                && commit.updates().get(1) instanceof Update.SetRef set
                && set.ref().isBranch()
                && set.ref().snapshotId() == add.snapshot().id()
                && add.snapshot().is(Snapshot.Operation.APPEND)
                && commit.requirements()
                        .contains(new Requirement.RefSnapshot(
                                set.name(), add.snapshot().parentId()))
                && add.snapshot().summary().keySet().stream()
                        .noneMatch(key -> CHECKED_ONCE.stream().anyMatch(key::startsWith));
    }

    /** For a commit that {@link #mayBe} one. What cannot be read proves nothing. */
    static Optional<PureAppend> prove(Commit commit, TableMetadata table, Storage storage) {
        Snapshot snapshot = ((Update.AddSnapshot) commit.updates().get(0)).snapshot();
        String branch = ((Update.SetRef) commit.updates().get(1)).name();
        try {
            Manifests manifests = new Manifests(table, storage);
            Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
            List<ManifestFile> listed = live(manifests.of(snapshot));
            List<ManifestFile> added = listed.stream()
                    .filter(manifest -> manifest.addedSnapshotId() == snapshot.id())
                    .toList();
            List<ManifestFile> kept = listed.stream()
                    .filter(manifest -> manifest.addedSnapshotId() != snapshot.id())
                    .toList();
            List<ManifestFile> before = live(manifests.of(parent));
            boolean pure = kept.size() == before.size()
                    && pathsOf(kept).equals(pathsOf(before))
                    && (snapshot.sequenceNumber() > 0) == (table.formatVersion() > 1)
                    && (snapshot.rowIds() != null) == (table.formatVersion() > 2)
                    && added.stream().allMatch(manifest -> onlyAdds(manifests, manifest, snapshot.id()));
            return pure
                    ? Optional.of(new PureAppend(commit, snapshot, branch, added, table.formatVersion()))
                    : Optional.empty();
        } catch (SeracException | HttpError unreadable) {
            return Optional.empty();
        }
    }

    static List<ManifestFile> live(List<ManifestFile> manifests) {
        return manifests.stream().filter(ManifestFile::mayHaveLiveFiles).toList();
    }

    /** The manifest as it was before any list gave it a sequence number and row ids. */
    static ManifestFile uncommitted(ManifestFile manifest) {
        return new ManifestFile(
                manifest.path(),
                manifest.length(),
                manifest.specId(),
                manifest.holdsDeletes(),
                ManifestEntry.UNASSIGNED,
                ManifestEntry.UNASSIGNED,
                manifest.addedSnapshotId(),
                manifest.counts(),
                manifest.partitions(),
                manifest.keyMetadata(),
                null);
    }

    private static Set<String> pathsOf(List<ManifestFile> manifests) {
        return manifests.stream().map(ManifestFile::path).collect(Collectors.toSet());
    }

    private static boolean onlyAdds(Manifests manifests, ManifestFile manifest, long snapshotId) {
        if (manifest.holdsDeletes()) {
            return false;
        }
        ManifestFile.Counts counts = ManifestFile.Counts.NONE;
        for (ManifestEntry entry : manifests.entries(uncommitted(manifest), Manifests.NO_STATISTICS, any -> true)) {
            if (!entry.equals(ManifestEntry.added(snapshotId, ManifestEntry.UNASSIGNED, entry.file()))
                    || entry.file().firstRowId() != null) {
                return false;
            }
            counts = counts.plus(entry);
        }
        return counts.equals(manifest.counts());
    }
}
