package dev.serac.maintenance.internal.upkeep.expire;

import static java.util.Objects.requireNonNullElse;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which references and snapshots a table gives up.
 *
 * @param olderThanMs null for the table's own maximum age
 * @param retainLast null for the table's own minimum
 */
record RetentionPolicy(
        long nowMs, @Nullable Long olderThanMs, @Nullable Integer retainLast, Set<Long> namedIds) {
    record Verdict(List<String> refs, List<Snapshot> snapshots) {}

    Verdict judge(TableMetadata table) {
        long cutoff = olderThanMs != null ? olderThanMs : nowMs - table.get(TableProperties.MAX_SNAPSHOT_AGE);
        List<String> agedOut = new ArrayList<>();
        Set<Long> referenced = new HashSet<>();
        Set<Long> kept = new HashSet<>();
        table.refs().forEach((name, ref) -> {
            long age = nowMs - table.snapshot(ref.snapshotId()).timestampMs();
            if (!name.equals(SnapshotRef.MAIN)
                    && age > requireNonNullElse(ref.maxRefAgeMs(), table.get(TableProperties.MAX_REF_AGE))) {
                agedOut.add(name);
                return;
            }
            if (namedIds.contains(ref.snapshotId())) {
                throw new InvalidInputException("The snapshot " + ref.snapshotId() + " cannot expire while the "
                        + ref.type() + " '" + name + "' points to it. Move or drop the " + ref.type() + " first.");
            }
            kept.add(ref.snapshotId());
            if (ref.isBranch()) {
                List<Snapshot> line = table.ancestry(ref.snapshotId());
                line.forEach(snapshot -> referenced.add(snapshot.id()));
                line.subList(0, keptOf(line, ref, table, cutoff)).forEach(snapshot -> kept.add(snapshot.id()));
            }
        });
        // A snapshot on no branch may be staged for publishing, or be the way back from a rollback. It goes by age
        // alone.
        Predicate<Snapshot> stays = snapshot -> kept.contains(snapshot.id())
                || (!referenced.contains(snapshot.id()) && snapshot.timestampMs() >= cutoff);
        return new Verdict(
                agedOut,
                table.snapshots().stream()
                        .filter(snapshot -> namedIds.contains(snapshot.id()) || !stays.test(snapshot))
                        .toList());
    }

    private int keptOf(List<Snapshot> line, SnapshotRef branch, TableMetadata table, long tableCutoff) {
        long cutoff = branch.maxSnapshotAgeMs() == null ? tableCutoff : nowMs - branch.maxSnapshotAgeMs();
        int least = requireNonNullElse(
                branch.minSnapshotsToKeep(),
                retainLast != null ? retainLast : table.get(TableProperties.MIN_SNAPSHOTS));
        int count = 0;
        while (count < line.size() && (count < least || line.get(count).timestampMs() >= cutoff)) {
            count++;
        }
        return count;
    }
}
