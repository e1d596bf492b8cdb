package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the changes that wait for one table share: which snapshots are their own, and what those of other writers did. */
final class ConcurrentSnapshots {
    /** The own snapshots, each with the parent that it was first planned on. */
    private final Map<Long, @Nullable Long> firstParents = new HashMap<>();

    private final Map<Long, List<ManifestEntry>> changes = new HashMap<>();
    private final Set<String> refsReliedOn = new TreeSet<>();

    void planned(long snapshotId, @Nullable Long parentId) {
        if (!isOwn(snapshotId)) {
            firstParents.put(snapshotId, parentId);
        }
    }

    /** The committed snapshot behind one that was read: a transaction's own snapshots move when it is planned again. */
    @Nullable
    Long committedBase(@Nullable Long readSnapshotId) {
        Long id = readSnapshotId;
        while (id != null && isOwn(id)) {
            id = firstParents.get(id);
        }
        return id;
    }

    /** Other writers' snapshots between one that was read and a head, newest first. Empty when it is no ancestor of the head. */
    Optional<List<Snapshot>> since(TableMetadata table, @Nullable Long readSnapshotId, @Nullable Snapshot head) {
        Long readId = committedBase(readSnapshotId);
        List<Snapshot> concurrent = new ArrayList<>();
        Long next = head == null ? null : head.id();
        for (Snapshot snapshot : Objects.equals(next, readId) ? List.<Snapshot>of() : table.ancestry(next)) {
            if (Objects.equals(next, readId)) {
                break;
            }
            if (!isOwn(snapshot.id())) {
                concurrent.add(snapshot);
            }
            next = snapshot.parentId();
        }
        return Objects.equals(next, readId) ? Optional.of(concurrent) : Optional.empty();
    }

    /** Whether an own snapshot now follows other writers' changes of rows, which it first did not. */
    boolean hasMoved(TableMetadata table, Snapshot snapshot) {
        return since(table, snapshot.id(), snapshot)
                .filter(others -> others.stream().allMatch(SameRows::asParent))
                .isEmpty();
    }

    List<ManifestEntry> changesOf(Manifests manifests, Snapshot snapshot) {
        return changes.computeIfAbsent(
                snapshot.id(), id -> manifests.changesOf(snapshot).toList());
    }

    /** Makes the commit stale if a branch or tag moves between its checks and its landing. */
    void relyOn(String ref) {
        refsReliedOn.add(ref);
    }

    Set<String> refsReliedOn() {
        return refsReliedOn;
    }

    private boolean isOwn(long id) {
        return firstParents.containsKey(id);
    }
}
