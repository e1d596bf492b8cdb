package dev.serac.core.internal.scan;

import dev.serac.core.internal.storage.Storage;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the snapshots between which a change feed runs, and refuses a range that would not show every change. */
public final class ChangeRange {
    private static final String REMEDY = " Start later, or leave the start out to begin with all rows.";

    private ChangeRange() {}

    /** The ancestor of {@code lastId} that has the rows of {@code afterId}. Null stands for an empty table. */
    public static @Nullable Long startOf(TableMetadata table, @Nullable Long afterId, @Nullable Long lastId) {
        if (afterId == null) {
            return null;
        }
        Snapshot start = snapshot(table, afterId);
        List<Snapshot> line = table.ancestry(lastId);
        Set<Long> onLine = line.stream().map(Snapshot::id).collect(Collectors.toSet());
        // Publishing an audit can leave a compaction behind.
        for (Long id : SameRows.idsOf(table, start)) {
            if (onLine.contains(id)) {
                return id;
            }
        }
        Snapshot oldest = line.isEmpty() ? null : line.get(line.size() - 1);
        if (oldest != null && oldest.parentId() != null && oldest.timestampMs() > start.timestampMs()) {
            throw new NotFoundException(
                    ErrorCode.SNAPSHOT_NOT_FOUND,
                    "Snapshots after " + afterId + " have expired, so the changes since then are not known." + REMEDY);
        }
        throw new InvalidInputException("The snapshot " + afterId + " is not an ancestor of "
                + (lastId == null ? "the range's end" : lastId)
                + ": the table was replaced or rolled back since, or the range runs backwards. The changes would lack the deletes."
                + REMEDY);
    }

    public static Snapshot snapshot(TableMetadata table, long id) {
        return table.findSnapshot(id)
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.SNAPSHOT_NOT_FOUND,
                        "Unknown snapshot " + id
                                + ": it has expired, or was never this table's, so the changes are not known."
                                + REMEDY));
    }

    /** The snapshot that a scan's branch had at a time; null when it had none. */
    public static @Nullable Long snapshotAt(Scan head, Instant time, Storage storage) {
        TableMetadata table = head.table();
        String ref = head.ref();
        long ms = time.toEpochMilli();
        if (ms >= table.lastUpdatedMs()) {
            return head.snapshotId();
        }
        boolean main = SnapshotRef.MAIN.equals(ref);
        // The snapshot log tells of main alone, and not of when it was emptied. The metadata file of that time does.
        Optional<TableMetadata> then = ref == null || (main && !mayHaveBeenEmptyAt(table, ms))
                ? Optional.empty()
                : versionAt(table, ms, storage)
                        .filter(version -> main || version.refs().containsKey(ref));
        List<Snapshot> line = table.ancestry(head.snapshotId());
        Optional<Long> id;
        if (ref != null && then.isPresent()) {
            id = then.get().head(ref).map(Snapshot::id);
        } else if (main && !table.snapshotLog().isEmpty()) {
            id = table.snapshotIdAt(ms);
        } else {
            id = line.stream()
                    .filter(snapshot -> snapshot.timestampMs() <= ms)
                    .findFirst()
                    .map(Snapshot::id);
        }
        if (id.isPresent()
                ? table.findSnapshot(id.get()).isEmpty()
                : then.isEmpty() && mayHaveLostHistory(table, line, ms, storage)) {
            throw new NotFoundException(
                    ErrorCode.SNAPSHOT_NOT_FOUND,
                    "The snapshots at " + time + " have expired, so the changes since then are not known." + REMEDY);
        }
        return id.orElse(null);
    }

    private static boolean mayHaveBeenEmptyAt(TableMetadata table, long ms) {
        return table.snapshotLog().stream()
                .filter(entry -> entry.timestampMs() > ms)
                .findFirst()
                .flatMap(next -> table.findSnapshot(next.snapshotId()))
                .map(next -> next.parentId() == null)
                .orElseGet(() -> table.currentSnapshot().isEmpty());
    }

    /** What replaced a table has no parent, and looks like its first snapshot once the older ones have expired. */
    private static boolean mayHaveLostHistory(TableMetadata table, List<Snapshot> line, long ms, Storage storage) {
        long numbered = table.snapshots().stream()
                .filter(snapshot -> snapshot.sequenceNumber() > 0)
                .count();
        if (numbered < table.lastSequenceNumber()
                || (!line.isEmpty() && line.get(line.size() - 1).parentId() != null)) {
            return true;
        }
        if (table.metadataLog().isEmpty()
                || (numbered > 0 && numbered == table.snapshots().size())) {
            return false;
        }
        // Version 1 numbers no snapshots, so the oldest metadata that is left must tell.
        return versionAt(table, Math.max(ms, table.metadataLog().get(0).timestampMs()), storage)
                .map(oldest -> oldest.snapshotIdAt(ms).isPresent())
                .orElse(true);
    }

    private static Optional<TableMetadata> versionAt(TableMetadata table, long ms, Storage storage) {
        return table.metadataLog().stream()
                .filter(entry -> entry.timestampMs() <= ms)
                .reduce((earlier, later) -> later)
                .map(TableMetadata.MetadataLogEntry::location)
                .filter(storage::exists)
                .map(file -> MetadataReader.read(storage.read(file), file));
    }
}
