package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Gives a set of manifests their sequence number and row ids, writes their list, and plans the snapshot. */
public final class SnapshotWriter {
    private final TableMetadata base;
    private final Attempt attempt;
    private final Destination destination;
    private long nextRowId;

    public SnapshotWriter(TableMetadata base, Attempt attempt, Destination destination) {
        this.base = base;
        this.attempt = attempt;
        this.destination = destination;
        this.nextRowId = base.nextRowId();
    }

    /**
     * @param kept manifests of the parent that stay
     * @param replaced how many of the parent's manifests went into the created ones
     */
    public List<Update> write(
            Snapshot.Operation operation,
            Summary summary,
            List<NewManifests.Stored> created,
            List<ManifestFile> kept,
            int replaced) {
        Snapshot parent = destination.parentIn(base);
        int version = base.formatVersion();
        long sequence = version == 1 ? 0 : base.lastSequenceNumber() + 1;
        List<ManifestFile> listed = new ArrayList<>();
        created.forEach(
                stored -> listed.add(withRowIds(stored.manifest().committedAt(sequence), stored.unassignedRows())));
        for (ManifestFile manifest : kept) {
            ManifestFile.Counts counts = countsOf(manifest);
            listed.add(withRowIds(manifest.withCounts(counts), counts.liveRows()));
        }
        Map<String, String> entries = summary.toMap(operation, parent);
        entries.put("manifests-created", String.valueOf(created.size()));
        entries.put("manifests-kept", String.valueOf(kept.size()));
        entries.put("manifests-replaced", String.valueOf(replaced));
        entries.put("engine-name", "serac");
        entries.putAll(destination.summary());
        if (parent != null
                && operation == Snapshot.Operation.REPLACE
                && SameRows.asParent(parent)
                && !entries.containsKey(SameRows.REPAIR)) {
            entries.put(SameRows.ORIGIN, SameRows.originAfter(parent));
        }
        String location = new TableLocations(base).metadataFile(attempt.newFileName("snap-" + attempt.snapshotId()));
        // Time travel tells two snapshots apart only if their times differ.
        long time = Math.max(attempt.environment().nowMs(), base.lastUpdatedMs() + (parent == null ? 0 : 1));
        Snapshot snapshot = new Snapshot(
                attempt.snapshotId(),
                parent == null ? null : parent.id(),
                sequence,
                time,
                location,
                List.of(),
                Collections.unmodifiableMap(entries),
                base.schema().id(),
                version < 3 ? null : new Snapshot.RowIds(base.nextRowId(), nextRowId - base.nextRowId()),
                Map.of());
        attempt.write(location, ManifestLists.write(location, version, snapshot, listed));
        attempt.history().planned(snapshot.id(), snapshot.parentId());
        if (destination.staged()) {
            return List.of(new Update.AddSnapshot(snapshot));
        }
        return List.of(new Update.AddSnapshot(snapshot), RefChanges.move(base, destination.branch(), snapshot.id()));
    }

    /** A manifest from before an upgrade to version 3 gets its row ids from the first snapshot after it. */
    private ManifestFile withRowIds(ManifestFile manifest, long unassignedRows) {
        if (base.formatVersion() < 3 || manifest.holdsDeletes() || manifest.firstRowId() != null) {
            return manifest;
        }
        nextRowId += unassignedRows;
        return manifest.withFirstRowId(nextRowId - unassignedRows);
    }

    /** Old version 1 lists have no counts, and later versions need them. */
    private ManifestFile.Counts countsOf(ManifestFile manifest) {
        if (manifest.counts() != null) {
            return manifest.counts();
        }
        ManifestFile.Counts counts = ManifestFile.Counts.NONE;
        for (ManifestEntry entry :
                new Manifests(base, attempt.storage()).entries(manifest, Manifests.NO_STATISTICS, any -> true)) {
            counts = counts.plus(entry);
        }
        return counts;
    }
}
