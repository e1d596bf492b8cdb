package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNull;

import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One version of a table: the content of a metadata file. Immutable; {@link Commit#applyTo} gives the next. */
public final class TableMetadata {
    public static final int NEWEST_FORMAT_VERSION = 3;

    /** When a snapshot became the current one. */
    public record SnapshotLogEntry(long timestampMs, long snapshotId) {}

    /** An earlier metadata file. */
    public record MetadataLogEntry(long timestampMs, String location) {}

    private final MetadataDraft state;
    private final @Nullable String fileLocation;

    /** The draft must not change afterwards. */
    TableMetadata(MetadataDraft state, @Nullable String fileLocation) {
        this.fileLocation = fileLocation;
        this.state = state;
    }

    /** The file that this was read from; null for a version that is not stored yet. */
    public @Nullable String fileLocation() {
        return fileLocation;
    }

    public TableMetadata storedAt(String location) {
        return new TableMetadata(state, location);
    }

    public int formatVersion() {
        return state.formatVersion;
    }

    /** Null only in old version 1 tables. */
    public @Nullable String uuid() {
        return state.uuid;
    }

    public String location() {
        return state.location;
    }

    public long lastSequenceNumber() {
        return state.lastSequenceNumber;
    }

    public long lastUpdatedMs() {
        return state.lastUpdatedMs;
    }

    public int lastColumnId() {
        return state.lastColumnId;
    }

    public int lastPartitionId() {
        return state.lastPartitionId;
    }

    public long nextRowId() {
        return state.nextRowId;
    }

    public Schema schema() {
        return requireNonNull(state.schemas.get(state.currentSchemaId));
    }

    public Map<Integer, Schema> schemas() {
        return Collections.unmodifiableMap(state.schemas);
    }

    /** The schema that was current when the snapshot was made. */
    public Schema schemaOf(Snapshot snapshot) {
        return state.schemas.getOrDefault(snapshot.schemaId(), schema());
    }

    /** A field as the current schema has it, or else as the last schema that had it. */
    public Optional<FieldPath> findField(int id) {
        return FieldPath.find(schema().columns(), id)
                .or(() -> state.schemas.values().stream()
                        .sorted(Comparator.comparingInt(Schema::id).reversed())
                        .flatMap(schema -> FieldPath.find(schema.columns(), id).stream())
                        .findFirst());
    }

    public PartitionSpec spec() {
        return spec(state.defaultSpecId);
    }

    public PartitionSpec spec(int id) {
        PartitionSpec spec = state.specs.get(id);
        if (spec == null) {
            throw new NotFoundException(
                    "The table has no partition spec " + id + ". It has " + state.specs.keySet() + ".");
        }
        return spec;
    }

    public Map<Integer, PartitionSpec> specs() {
        return Collections.unmodifiableMap(state.specs);
    }

    public PartitionLayout layout(int specId) {
        return PartitionLayout.of(spec(specId), this);
    }

    public SortOrder sortOrder() {
        return state.sortOrders.getOrDefault(state.defaultSortOrderId, SortOrder.UNSORTED);
    }

    public Map<Integer, SortOrder> sortOrders() {
        return Collections.unmodifiableMap(state.sortOrders);
    }

    public Map<String, String> properties() {
        return Collections.unmodifiableMap(state.properties);
    }

    public <T> T get(Property<T> property) {
        return property.in(state.properties);
    }

    public boolean hasNameMapping() {
        return state.properties.containsKey(TableProperties.NAME_MAPPING.name());
    }

    public NameMapping nameMapping() {
        String json = state.properties.get(TableProperties.NAME_MAPPING.name());
        return json == null ? NameMapping.NONE : NameMapping.parse(json);
    }

    public Collection<Snapshot> snapshots() {
        return Collections.unmodifiableCollection(state.snapshots.values());
    }

    public Optional<Snapshot> findSnapshot(@Nullable Long id) {
        return Optional.ofNullable(state.snapshots.get(id));
    }

    public Snapshot snapshot(long id) {
        return findSnapshot(id)
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.SNAPSHOT_NOT_FOUND,
                        "snapshot",
                        String.valueOf(id),
                        state.snapshots.keySet().stream().map(String::valueOf).toList()));
    }

    public Map<String, SnapshotRef> refs() {
        return Collections.unmodifiableMap(state.refs);
    }

    /** The snapshot of a branch or tag. */
    public Optional<Snapshot> head(String ref) {
        return Optional.ofNullable(state.refs.get(ref)).flatMap(found -> findSnapshot(found.snapshotId()));
    }

    public Snapshot requireHead(String ref) {
        return head(ref)
                .orElseThrow(() -> Names.unknown(ErrorCode.REF_NOT_FOUND, "branch or tag", ref, state.refs.keySet()));
    }

    public Optional<Snapshot> currentSnapshot() {
        return head(SnapshotRef.MAIN);
    }

    /** The snapshot and its ancestors, newest first, as far as they have not expired. */
    public List<Snapshot> ancestry(@Nullable Long snapshotId) {
        List<Snapshot> line = new ArrayList<>();
        // The size limit ends a walk through damaged metadata whose parents form a circle.
        for (Snapshot at = state.snapshots.get(snapshotId);
                at != null && line.size() < state.snapshots.size();
                at = state.snapshots.get(at.parentId())) {
            line.add(at);
        }
        return line;
    }

    public List<SnapshotLogEntry> snapshotLog() {
        return Collections.unmodifiableList(state.snapshotLog);
    }

    /** The id of the snapshot that was current at a time. */
    public Optional<Long> snapshotIdAt(long timestampMs) {
        return state.snapshotLog.stream()
                .filter(entry -> entry.timestampMs() <= timestampMs)
                .reduce((earlier, later) -> later)
                .map(SnapshotLogEntry::snapshotId);
    }

    public List<MetadataLogEntry> metadataLog() {
        return Collections.unmodifiableList(state.metadataLog);
    }

    public List<StatisticsFile> statistics() {
        return Collections.unmodifiableList(state.statistics);
    }

    public List<StatisticsFile> partitionStatistics() {
        return Collections.unmodifiableList(state.partitionStatistics);
    }

    public Collection<EncryptionKey> encryptionKeys() {
        return Collections.unmodifiableCollection(state.encryptionKeys.values());
    }

    public boolean isEncrypted() {
        return state.properties.containsKey("encryption.key-id") || !state.encryptionKeys.isEmpty();
    }

    MetadataDraft draft() {
        return state.copy();
    }

    UnknownFields unknownFields() {
        return state.unknownFields;
    }

    MetadataWriter.Encodings encodings() {
        return state.encodings;
    }
}
