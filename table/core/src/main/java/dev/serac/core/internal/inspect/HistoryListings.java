package dev.serac.core.internal.inspect;

import dev.serac.core.internal.scan.Scan;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Types;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metadata tables that need the metadata file alone. */
final class HistoryListings {
    private HistoryListings() {}

    static MetadataRows snapshots(TableMetadata table) {
        return new MetadataRows.Of<Snapshot>()
                .time("committed_at", Snapshot::timestampMs)
                .column("snapshot_id", Types.LONG, Snapshot::id)
                .column("parent_id", Types.LONG, Snapshot::parentId)
                .column("operation", Types.STRING, Snapshot::operation)
                .column("manifest_list", Types.STRING, Snapshot::manifestList)
                .column("summary", Types.map(Types.STRING, Types.STRING), snapshot -> {
                    Map<String, String> summary = new LinkedHashMap<>(snapshot.summary());
                    summary.remove("operation");
                    return summary;
                })
                .listing(() -> table.snapshots().stream());
    }

    static MetadataRows history(TableMetadata table) {
        Set<Long> ancestors = table.ancestry(Scan.of(table).snapshotId()).stream()
                .map(Snapshot::id)
                .collect(Collectors.toSet());
        return new MetadataRows.Of<TableMetadata.SnapshotLogEntry>()
                .time("made_current_at", TableMetadata.SnapshotLogEntry::timestampMs)
                .column("snapshot_id", Types.LONG, TableMetadata.SnapshotLogEntry::snapshotId)
                .column(
                        "parent_id",
                        Types.LONG,
                        entry -> table.findSnapshot(entry.snapshotId())
                                .map(Snapshot::parentId)
                                .orElse(null))
                .column("is_current_ancestor", Types.BOOLEAN, entry -> ancestors.contains(entry.snapshotId()))
                .listing(() -> table.snapshotLog().stream());
    }

    static MetadataRows refs(TableMetadata table) {
        return new MetadataRows.Of<Map.Entry<String, SnapshotRef>>()
                .column("name", Types.STRING, Map.Entry::getKey)
                .column("type", Types.STRING, ref -> ref.getValue().type().toUpperCase(Locale.ROOT))
                .column("snapshot_id", Types.LONG, ref -> ref.getValue().snapshotId())
                .column(
                        "max_reference_age_in_ms",
                        Types.LONG,
                        ref -> ref.getValue().maxRefAgeMs())
                .column(
                        "min_snapshots_to_keep",
                        Types.INT,
                        ref -> ref.getValue().minSnapshotsToKeep())
                .column(
                        "max_snapshot_age_in_ms",
                        Types.LONG,
                        ref -> ref.getValue().maxSnapshotAgeMs())
                .listing(() -> table.refs().entrySet().stream());
    }

    static MetadataRows metadataLog(TableMetadata table) {
        Function<TableMetadata.MetadataLogEntry, Optional<Snapshot>> latest =
                entry -> table.snapshotIdAt(entry.timestampMs()).flatMap(table::findSnapshot);
        return new MetadataRows.Of<TableMetadata.MetadataLogEntry>()
                .time("timestamp", TableMetadata.MetadataLogEntry::timestampMs)
                .column("file", Types.STRING, TableMetadata.MetadataLogEntry::location)
                .column(
                        "latest_snapshot_id",
                        Types.LONG,
                        entry -> latest.apply(entry).map(Snapshot::id).orElse(null))
                .column(
                        "latest_schema_id",
                        Types.INT,
                        entry -> latest.apply(entry).map(Snapshot::schemaId).orElse(null))
                .column(
                        "latest_sequence_number",
                        Types.LONG,
                        entry -> latest.apply(entry)
                                .map(Snapshot::sequenceNumber)
                                .orElse(null))
                .listing(() -> Stream.concat(
                        table.metadataLog().stream(),
                        Stream.ofNullable(table.fileLocation())
                                .map(file -> new TableMetadata.MetadataLogEntry(table.lastUpdatedMs(), file))));
    }
}
