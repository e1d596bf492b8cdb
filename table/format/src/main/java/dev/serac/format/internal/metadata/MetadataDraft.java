package dev.serac.format.internal.metadata;

import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of table metadata while they are read or changed. */
final class MetadataDraft {
    int formatVersion;

    @Nullable
    String uuid;

    String location = "";
    long lastSequenceNumber;
    long lastUpdatedMs;
    int lastColumnId;
    int lastPartitionId = SchemaJson.FIRST_PARTITION_ID - 1;
    long nextRowId;
    int currentSchemaId = -1;
    int defaultSpecId = -1;
    int defaultSortOrderId;
    UnknownFields unknownFields = new UnknownFields();
    MetadataWriter.Encodings encodings = new MetadataWriter.Encodings();

    final Map<Integer, Schema> schemas = new LinkedHashMap<>();
    final Map<Integer, PartitionSpec> specs = new LinkedHashMap<>();
    final Map<Integer, SortOrder> sortOrders = new LinkedHashMap<>();
    final Map<String, String> properties = new LinkedHashMap<>();
    final Map<Long, Snapshot> snapshots = new LinkedHashMap<>();
    final Map<String, SnapshotRef> refs = new LinkedHashMap<>();
    final List<TableMetadata.SnapshotLogEntry> snapshotLog = new ArrayList<>();
    final List<TableMetadata.MetadataLogEntry> metadataLog = new ArrayList<>();
    final List<StatisticsFile> statistics = new ArrayList<>();
    final List<StatisticsFile> partitionStatistics = new ArrayList<>();
    final Map<String, EncryptionKey> encryptionKeys = new LinkedHashMap<>();

    MetadataDraft copy() {
        MetadataDraft copy = new MetadataDraft();
        copy.formatVersion = formatVersion;
        copy.uuid = uuid;
        copy.location = location;
        copy.lastSequenceNumber = lastSequenceNumber;
        copy.lastUpdatedMs = lastUpdatedMs;
        copy.lastColumnId = lastColumnId;
        copy.lastPartitionId = lastPartitionId;
        copy.nextRowId = nextRowId;
        copy.currentSchemaId = currentSchemaId;
        copy.defaultSpecId = defaultSpecId;
        copy.defaultSortOrderId = defaultSortOrderId;
        copy.unknownFields = unknownFields;
        copy.encodings = encodings;
        copy.schemas.putAll(schemas);
        copy.specs.putAll(specs);
        copy.sortOrders.putAll(sortOrders);
        copy.properties.putAll(properties);
        copy.snapshots.putAll(snapshots);
        copy.refs.putAll(refs);
        copy.snapshotLog.addAll(snapshotLog);
        copy.metadataLog.addAll(metadataLog);
        copy.statistics.addAll(statistics);
        copy.partitionStatistics.addAll(partitionStatistics);
        copy.encryptionKeys.putAll(encryptionKeys);
        return copy;
    }
}
