package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows what other writers do to a compaction's inputs, reading each of their snapshots once. */
final class ConcurrentChanges {
    /**
     * What happened since the last look.
     *
     * @param positionDeletes those that are still live
     * @param removedInputs the paths of inputs that were deleted whole
     */
    record News(List<ManifestEntry> positionDeletes, Set<String> removedInputs) {}

    private final TableName name;
    private final TableMetadata read;
    private final List<CompactedGroup> groups;
    private final Set<String> inputs = new HashSet<>();
    private final Set<ContentFile.Key> removed = new HashSet<>();
    private final Set<ContentFile.Key> positionDeletes = new HashSet<>();
    private long seen;

    ConcurrentChanges(TableName name, Scan scan, List<CompactedGroup> groups) {
        this.name = name;
        this.read = scan.table();
        this.groups = groups;
        this.seen = requireNonNull(scan.snapshotId());
        groups.forEach(group ->
                group.task().inputs().forEach(input -> inputs.add(input.file().path())));
    }

    /** @throws CommitConflictException for a change that cannot be carried over */
    News catchUp(TableMetadata base, @Nullable Snapshot head, Attempt attempt) {
        if (base.formatVersion() != read.formatVersion()) {
            throw conflict("it was prepared for format version " + read.formatVersion()
                    + ", and the table now has version " + base.formatVersion());
        }
        Manifests manifests = new Manifests(base, attempt.storage());
        Map<ContentFile.Key, ManifestEntry> newPositions = new LinkedHashMap<>();
        Set<String> removedInputs = new LinkedHashSet<>();
        for (Snapshot snapshot : unseen(base, head)) {
            if (groups.stream().map(CompactedGroup::task).anyMatch(CompactionChange::lacksRowIds)) {
                throw conflict(snapshot, "gave the rows their first row ids, which the new files lack");
            }
            List<ManifestEntry> changes = attempt.changesOf(manifests, snapshot);
            for (ManifestEntry entry : changes) {
                if (!entry.isLive()) {
                    newPositions.remove(entry.file().key());
                    if (removed.add(entry.file().key())
                            && inputs.contains(entry.file().path())) {
                        checkRemovalCanBeCarried(base, snapshot, entry.file());
                        removedInputs.add(entry.file().path());
                    }
                }
            }
            added(changes, FileContent.POSITION_DELETES).forEach(entry -> {
                newPositions.put(entry.file().key(), entry);
                positionDeletes.add(entry.file().key());
            });
            checkMovedRows(
                    base,
                    snapshot,
                    added(changes, FileContent.EQUALITY_DELETES)
                            .filter(delete -> !DeleteIndex.isGlobal(base, delete.file()))
                            .toList());
            seen = snapshot.id();
        }
        return new News(List.copyOf(newPositions.values()), removedInputs);
    }

    boolean isStillThere(ContentFile file) {
        return !removed.contains(file.key());
    }

    /** Every position delete that has arrived. */
    Set<ContentFile.Key> positionDeletes() {
        return positionDeletes;
    }

    /** Oldest first. */
    private Deque<Snapshot> unseen(TableMetadata base, @Nullable Snapshot head) {
        Deque<Snapshot> unseen = new ArrayDeque<>();
        Long next = head == null ? null : head.id();
        for (Snapshot snapshot : base.ancestry(next)) {
            if (snapshot.id() == seen) {
                break;
            }
            unseen.addFirst(snapshot);
            next = snapshot.parentId();
        }
        if (!Objects.equals(next, seen)) {
            throw conflict("the snapshot that it read (" + seen
                    + ") is no longer an ancestor of its branch, after a rollback, a replacement or an expiry");
        }
        return unseen;
    }

    /**
     * Whatever took the file's place, its rows must be hidden in the new files. But a second compaction would be wasted, and the readers
     * of a copy-on-write table may not expect delete files.
     */
    private void checkRemovalCanBeCarried(TableMetadata base, Snapshot snapshot, ContentFile input) {
        boolean mergesOnRead =
                Stream.of(TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE)
                                .map(base::get)
                                .anyMatch("merge-on-read"::equals)
                        || Stream.of("total-delete-files", "removed-delete-files")
                                .anyMatch(count -> requireNonNullElse(snapshot.count(count), 0L) > 0);
        if (snapshot.is(Snapshot.Operation.REPLACE) || base.formatVersion() == 1 || !mergesOnRead) {
            throw conflict(snapshot, "removed or rewrote " + input.path());
        }
    }

    /** A partition's equality deletes must not reach the rows that move into it, since they did not where those were. */
    private void checkMovedRows(TableMetadata base, Snapshot snapshot, List<ManifestEntry> equalityDeletes) {
        DeleteIndex index = new DeleteIndex(base, equalityDeletes);
        for (CompactedGroup group : groups) {
            if (group.task().movesRows()
                    && group.outputs().stream()
                            .anyMatch(output -> !index.applyingTo(output, 0).isEmpty())) {
                throw conflict(snapshot, "added equality deletes to a partition that rows of an older spec move to");
            }
        }
    }

    private static Stream<ManifestEntry> added(List<ManifestEntry> changes, FileContent content) {
        return changes.stream().filter(entry -> entry.isLive() && entry.file().content() == content);
    }

    private CommitConflictException conflict(Snapshot other, String deed) {
        return conflict("the concurrent " + other.operation() + " snapshot " + other.id() + " " + deed);
    }

    private CommitConflictException conflict(String reason) {
        return new CommitConflictException("The compaction of " + name + " cannot be committed: " + reason
                + ". Nothing was changed; run it again.");
    }
}
