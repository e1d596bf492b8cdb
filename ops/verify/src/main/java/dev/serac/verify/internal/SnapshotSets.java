package dev.serac.verify.internal;

import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Numbers the snapshots that are read, so that a set of them is a set of bits. */
final class SnapshotSets {
    private final TableMetadata table;
    private final List<Snapshot> snapshots;
    private final Map<Long, Integer> indexes = new HashMap<>();
    private final BitSet judged = new BitSet();
    private final BitSet incomplete = new BitSet();
    private final int[] parents;

    /** The parents of the judged snapshots are read too, but only to compare with. */
    SnapshotSets(TableMetadata table, Collection<Snapshot> toJudge) {
        this.table = table;
        Set<Long> wanted = new HashSet<>();
        toJudge.forEach(snapshot -> {
            wanted.add(snapshot.id());
            Optional.ofNullable(snapshot.parentId()).ifPresent(wanted::add);
        });
        snapshots = table.snapshots().stream()
                .filter(snapshot -> wanted.contains(snapshot.id()))
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).thenComparingLong(Snapshot::timestampMs))
                .toList();
        snapshots.forEach(snapshot -> indexes.put(snapshot.id(), indexes.size()));
        toJudge.forEach(snapshot -> judged.or(only(snapshot.id())));
        parents = snapshots.stream()
                .mapToInt(snapshot -> indexes.getOrDefault(snapshot.parentId(), -1))
                .toArray();
    }

    /** Oldest first. */
    List<Snapshot> snapshots() {
        return snapshots;
    }

    Snapshot at(int index) {
        return snapshots.get(index);
    }

    /** Empty for a snapshot that is not read. */
    BitSet only(long snapshotId) {
        BitSet set = new BitSet();
        Optional.ofNullable(indexes.get(snapshotId)).ifPresent(set::set);
        return set;
    }

    BitSet all() {
        BitSet all = new BitSet();
        all.set(0, parents.length);
        return all;
    }

    BitSet judged() {
        return judged;
    }

    /** Part of what these snapshots list is unknown, so nothing follows from a file's absence. */
    void markIncomplete(BitSet set) {
        incomplete.or(set);
    }

    BitSet complete(BitSet set) {
        return without(set, incomplete);
    }

    /** The snapshots whose parent is in the set. */
    BitSet childrenOf(BitSet set) {
        BitSet children = new BitSet();
        for (int i = 0; i < parents.length; i++) {
            if (parents[i] >= 0 && set.get(parents[i])) {
                children.set(i);
            }
        }
        return children;
    }

    /** The snapshots whose parent is known in full, and is not in the set. */
    BitSet childrenOfOthers(BitSet set) {
        return childrenOf(complete(without(all(), set)));
    }

    /** The schema by which to read a file of these snapshots. A replaced table may have given an id another type. */
    int schemaIdOf(BitSet set) {
        return table.schemaOf(at(set.length() - 1)).id();
    }

    List<Long> ids(BitSet set) {
        // As a list that a copy may share, since many findings name the same snapshots.
        return List.copyOf(set.stream().mapToObj(index -> at(index).id()).toList());
    }

    static BitSet both(BitSet one, BitSet other) {
        BitSet result = (BitSet) one.clone();
        result.and(other);
        return result;
    }

    static BitSet without(BitSet set, BitSet removed) {
        BitSet result = (BitSet) set.clone();
        result.andNot(removed);
        return result;
    }
}
