package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a table metadata file, plain or gzipped. */
public final class MetadataReader {
    private final JsonObject json;
    private final MetadataDraft draft = new MetadataDraft();

    private MetadataReader(JsonObject json) {
        this.json = json;
    }

    public static TableMetadata read(byte[] bytes, String location) {
        return fromTree(HistoryReader.parse(Compression.gunzipIfNeeded(bytes, location), location), location);
    }

    /** @param fileLocation null for metadata that is not stored yet */
    public static TableMetadata fromTree(@Nullable Object tree, @Nullable String fileLocation) {
        String source = requireNonNullElse(fileLocation, "The staged table's metadata");
        MetadataReader reader = new MetadataReader(JsonObject.of(tree, source));
        reader.readScalars(source);
        reader.readSchemas();
        reader.readSpecs();
        reader.readSortOrders();
        reader.readSnapshots();
        reader.readLogsAndStatistics();
        reader.draft.unknownFields = UnknownFields.in((Map<?, ?>) requireNonNull(tree));
        return new TableMetadata(reader.draft, fileLocation);
    }

    private void readScalars(String location) {
        int version = json.intValue("format-version");
        if (version > TableMetadata.NEWEST_FORMAT_VERSION) {
            throw new UnsupportedFeatureException(location + " has format version " + version
                    + ". Serac reads versions 1 to 3; use an engine that supports v" + version + ".");
        }
        if (version < 1) {
            throw json.damaged("format-version", "must be 1, 2 or 3");
        }
        draft.formatVersion = version;
        draft.uuid = isGiven("table-uuid") ? json.string("table-uuid") : null;
        draft.location = json.string("location");
        draft.lastSequenceNumber = version == 1 ? 0 : json.longValue("last-sequence-number");
        draft.lastUpdatedMs = json.longValue("last-updated-ms");
        draft.lastColumnId = json.intValue("last-column-id");
        draft.nextRowId = version < 3 ? 0 : json.longValue("next-row-id");
        draft.properties.putAll(json.stringMap("properties"));
    }

    /** For the fields that are optional in version 1 and required after it. */
    private boolean isGiven(String name) {
        return draft.formatVersion > 1 || json.has(name);
    }

    private void readSchemas() {
        boolean listed = isGiven("schemas");
        for (JsonObject schema : listed ? json.objects("schemas") : List.of(json.object("schema"))) {
            if (!schema.string("type").equals("struct")) {
                throw schema.damaged("type", "must be struct");
            }
            Schema read = SchemaJson.readSchema(schema);
            draft.schemas.put(read.id(), read);
        }
        draft.currentSchemaId = listed
                ? existing("current-schema-id", draft.schemas, "schema")
                : draft.schemas.keySet().iterator().next();
    }

    private void readSpecs() {
        if (isGiven("partition-specs")) {
            for (JsonObject spec : json.objects("partition-specs")) {
                draft.specs.put(
                        spec.intValue("spec-id"),
                        SchemaJson.readSpec(spec.intValue("spec-id"), spec.objects("fields")));
            }
            draft.defaultSpecId = existing("default-spec-id", draft.specs, "partition spec");
        } else {
            draft.specs.put(0, SchemaJson.readSpec(0, json.objects("partition-spec")));
            draft.defaultSpecId = 0;
        }
        draft.lastPartitionId = isGiven("last-partition-id")
                ? json.intValue("last-partition-id")
                : draft.specs.values().stream()
                        .flatMap(spec -> spec.fields().stream())
                        .mapToInt(PartitionField::id)
                        .max()
                        .orElse(draft.lastPartitionId);
    }

    private void readSortOrders() {
        if (isGiven("sort-orders")) {
            json.objects("sort-orders").stream()
                    .map(SchemaJson::readOrder)
                    .forEach(order -> draft.sortOrders.put(order.id(), order));
            draft.defaultSortOrderId = json.intValue("default-sort-order-id") == 0
                    ? 0
                    : existing("default-sort-order-id", draft.sortOrders, "sort order");
        }
        if (draft.defaultSortOrderId == 0) {
            draft.sortOrders.putIfAbsent(0, SortOrder.UNSORTED);
        }
    }

    private int existing(String name, Map<Integer, ?> byId, String what) {
        int id = json.intValue(name);
        if (!byId.containsKey(id)) {
            throw json.damaged(name, "names the " + what + " " + id + ", which the file does not hold");
        }
        return id;
    }

    private void readSnapshots() {
        List<Snapshot> snapshots = json.raw("snapshots") instanceof HistoryReader.Snapshots read
                ? read.list()
                : json.optionalObjects("snapshots").stream()
                        .map(SnapshotJson::readSnapshot)
                        .toList();
        snapshots.forEach(snapshot -> draft.snapshots.put(snapshot.id(), snapshot));
        if (json.has("refs")) {
            JsonObject refs = json.object("refs");
            refs.names().forEach(name -> draft.refs.put(name, ref(refs.object(name))));
        }
        Long current = json.optionalLong("current-snapshot-id");
        if (current != null && current != -1) {
            requireSnapshot(json, "current-snapshot-id");
            if (draft.refs
                            .computeIfAbsent(SnapshotRef.MAIN, main -> SnapshotRef.branch(current))
                            .snapshotId()
                    != current) {
                throw json.damaged("current-snapshot-id", "differs from the snapshot of the branch main");
            }
        }
    }

    private SnapshotRef ref(JsonObject ref) {
        requireSnapshot(ref, "snapshot-id");
        return SnapshotJson.readRef(ref);
    }

    private long requireSnapshot(JsonObject holder, String name) {
        long id = holder.longValue(name);
        if (!draft.snapshots.containsKey(id)) {
            throw holder.damaged(name, "names the snapshot " + id + ", which the file does not hold");
        }
        return id;
    }

    private void readLogsAndStatistics() {
        if (json.raw("snapshot-log") instanceof HistoryReader.Log read) {
            draft.snapshotLog.addAll(read.list());
        } else {
            json.optionalObjects("snapshot-log")
                    .forEach(entry -> draft.snapshotLog.add(new TableMetadata.SnapshotLogEntry(
                            entry.longValue("timestamp-ms"), entry.longValue("snapshot-id"))));
        }
        json.optionalObjects("metadata-log")
                .forEach(entry -> draft.metadataLog.add(new TableMetadata.MetadataLogEntry(
                        entry.longValue("timestamp-ms"), entry.string("metadata-file"))));
        json.optionalObjects("statistics").forEach(file -> draft.statistics.add(SnapshotJson.readStatistics(file)));
        json.optionalObjects("partition-statistics")
                .forEach(file -> draft.partitionStatistics.add(SnapshotJson.readStatistics(file)));
        json.optionalObjects("encryption-keys").stream()
                .map(EncryptionKey::read)
                .forEach(key -> draft.encryptionKeys.put(key.id(), key));
    }
}
