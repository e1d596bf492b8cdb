package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.schema.SchemaJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes table metadata as JSON, with the fields that its format version asks for. */
public final class MetadataWriter {
    /** What the versions of a table share of their JSON. */
    static final class Encodings {
        private final EncodedList<Snapshot> unsequencedSnapshots = new EncodedList<>();
        private final EncodedList<Snapshot> snapshots = new EncodedList<>();
        private final EncodedList<TableMetadata.SnapshotLogEntry> snapshotLog = new EncodedList<>();
        private final EncodedList<TableMetadata.MetadataLogEntry> metadataLog = new EncodedList<>();
    }

    private MetadataWriter() {}

    public static String toJson(TableMetadata metadata) {
        return Json.write(toTree(metadata));
    }

    /** In UTF-8. Most of it is history that the version before had too, which is not encoded again. */
    public static byte[] toBytes(TableMetadata metadata) {
        if (metadata.unknownFields().areInLogs()) {
            return Json.bytes(toTree(metadata));
        }
        Encodings known = metadata.encodings();
        boolean sequenced = metadata.formatVersion() > 1;
        return Json.bytes(toTree(
                metadata,
                (sequenced ? known.snapshots : known.unsequencedSnapshots)
                        .encode(metadata.snapshots(), snapshot -> SnapshotJson.write(snapshot, sequenced)),
                known.snapshotLog.encode(metadata.snapshotLog(), MetadataWriter::write),
                known.metadataLog.encode(metadata.metadataLog(), MetadataWriter::write)));
    }

    /** A tree that the caller may change. */
    public static Map<String, @Nullable Object> toTree(TableMetadata metadata) {
        return toTree(
                metadata,
                metadata.snapshots().stream()
                        .map(snapshot -> SnapshotJson.write(snapshot, metadata.formatVersion() > 1))
                        .toList(),
                metadata.snapshotLog().stream().map(MetadataWriter::write).toList(),
                metadata.metadataLog().stream().map(MetadataWriter::write).toList());
    }

    private static Map<String, @Nullable Object> toTree(
            TableMetadata metadata, List<?> snapshots, List<?> snapshotLog, List<?> metadataLog) {
        int version = metadata.formatVersion();
        Map<String, @Nullable Object> refs = new LinkedHashMap<>();
        metadata.refs().forEach((name, ref) -> refs.put(name, SnapshotJson.write(ref)));
        Map<String, @Nullable Object> tree = Json.object(
                "format-version",
                version,
                "table-uuid",
                metadata.uuid(),
                "location",
                metadata.location(),
                "last-sequence-number",
                version == 1 ? null : metadata.lastSequenceNumber(),
                "last-updated-ms",
                metadata.lastUpdatedMs(),
                "last-column-id",
                metadata.lastColumnId(),
                "schema",
                version == 1 ? SchemaJson.write(metadata.schema()) : null,
                "current-schema-id",
                metadata.schema().id(),
                "schemas",
                metadata.schemas().values().stream().map(SchemaJson::write).toList(),
                "partition-spec",
                version == 1 ? SchemaJson.writeFields(metadata.spec()) : null,
                "default-spec-id",
                metadata.spec().id(),
                "partition-specs",
                metadata.specs().values().stream().map(SchemaJson::write).toList(),
                "last-partition-id",
                metadata.lastPartitionId(),
                "default-sort-order-id",
                metadata.sortOrder().id(),
                "sort-orders",
                metadata.sortOrders().values().stream().map(SchemaJson::write).toList(),
                "properties",
                metadata.properties(),
                // Older readers need the field, with -1 for none; they cannot read version 3 anyway.
                "current-snapshot-id",
                metadata.currentSnapshot().map(Snapshot::id).orElse(version < 3 ? Long.valueOf(-1) : null),
                "next-row-id",
                version < 3 ? null : metadata.nextRowId(),
                "refs",
                refs,
                "snapshots",
                snapshots,
                "statistics",
                metadata.statistics().stream().map(SnapshotJson::write).toList(),
                "partition-statistics",
                metadata.partitionStatistics().stream().map(SnapshotJson::write).toList(),
                "encryption-keys",
                metadata.encryptionKeys().isEmpty()
                        ? null
                        : metadata.encryptionKeys().stream()
                                .map(EncryptionKey::json)
                                .toList(),
                "snapshot-log",
                snapshotLog,
                "metadata-log",
                metadataLog);
        metadata.unknownFields().restoreInto(tree);
        return tree;
    }

    private static Object write(TableMetadata.SnapshotLogEntry entry) {
        return Json.object("timestamp-ms", entry.timestampMs(), "snapshot-id", entry.snapshotId());
    }

    private static Object write(TableMetadata.MetadataLogEntry entry) {
        return Json.object("timestamp-ms", entry.timestampMs(), "metadata-file", entry.location());
    }
}
