package dev.serac.catalog.rest.internal.wire;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.EncryptionKey;
import dev.serac.format.internal.metadata.SnapshotJson;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of table updates. */
final class UpdateJson {
    private UpdateJson() {}

    static Update read(JsonObject json) {
        return switch (json.string("action")) {
            case "assign-uuid" -> new Update.AssignUuid(readUuid(json));
            case "upgrade-format-version" -> new Update.UpgradeFormatVersion(json.intValue("format-version"));
            case "add-schema" -> new Update.AddSchema(readSchema(json.object("schema")));
            case "set-current-schema" -> new Update.SetCurrentSchema(json.intValue("schema-id"));
            case "remove-schemas" -> new Update.RemoveSchemas(new LinkedHashSet<>(json.ints("schema-ids")));
            case "add-spec" -> new Update.AddSpec(readSpec(json.object("spec")));
            case "set-default-spec" -> new Update.SetDefaultSpec(json.intValue("spec-id"));
            case "remove-partition-specs" -> new Update.RemoveSpecs(new LinkedHashSet<>(json.ints("spec-ids")));
            case "add-sort-order" -> new Update.AddSortOrder(readOrder(json.object("sort-order")));
            case "set-default-sort-order" -> new Update.SetDefaultSortOrder(json.intValue("sort-order-id"));
            case "add-snapshot" -> new Update.AddSnapshot(SnapshotJson.readSnapshot(json.object("snapshot")));
            case "remove-snapshots" -> new Update.RemoveSnapshots(new LinkedHashSet<>(json.longs("snapshot-ids")));
            case "set-snapshot-ref" -> new Update.SetRef(json.string("ref-name"), SnapshotJson.readRef(json));
            case "remove-snapshot-ref" -> new Update.RemoveRef(json.string("ref-name"));
            case "set-location" -> new Update.SetLocation(json.string("location"));
            case "set-properties" -> new Update.SetProperties(readProperties(json));
            case "remove-properties" -> new Update.RemoveProperties(new LinkedHashSet<>(json.strings("removals")));
            case "set-statistics" -> {
                StatisticsFile file = readTableStatistics(json.object("statistics"));
                yield new Update.SetStatistics(file.snapshotId(), file);
            }
            case "remove-statistics" -> new Update.SetStatistics(json.longValue("snapshot-id"), null);
            case "set-partition-statistics" -> {
                StatisticsFile file = SnapshotJson.readStatistics(json.object("partition-statistics"));
                yield new Update.SetPartitionStatistics(file.snapshotId(), file);
            }
            case "remove-partition-statistics" ->
                new Update.SetPartitionStatistics(json.longValue("snapshot-id"), null);
            case "add-encryption-key" -> {
                json.object("encryption-key").string("encrypted-key-metadata");
                yield new Update.AddEncryptionKey(EncryptionKey.read(json.object("encryption-key")));
            }
            case "remove-encryption-key" -> new Update.RemoveEncryptionKey(json.string("key-id"));
            default -> throw json.damaged("action", "names the unknown table update '" + json.string("action") + "'");
        };
    }

    static Map<String, @Nullable Object> write(Update update) {
        if (update instanceof Update.SetRef set) {
            Map<String, @Nullable Object> json = action("set-snapshot-ref", "ref-name", set.name());
            json.putAll(SnapshotJson.write(set.ref()));
            return json;
        }
        if (update instanceof Update.AssignUuid assign) {
            return action("assign-uuid", "uuid", assign.uuid());
        }
        if (update instanceof Update.UpgradeFormatVersion upgrade) {
            return action("upgrade-format-version", "format-version", upgrade.version());
        }
        if (update instanceof Update.AddSchema add) {
            return action("add-schema", "schema", SchemaJson.write(add.schema()));
        }
        if (update instanceof Update.SetLocation set) {
            return action("set-location", "location", set.location());
        }
        if (update instanceof Update.SetProperties set) {
            return action("set-properties", "updates", set.properties());
        }
        if (update instanceof Update.RemoveProperties remove) {
            return action("remove-properties", "removals", remove.names());
        }
        if (update instanceof Update.SetCurrentSchema set) {
            return action("set-current-schema", "schema-id", set.schemaId());
        }
        if (update instanceof Update.RemoveSchemas remove) {
            return action("remove-schemas", "schema-ids", remove.schemaIds());
        }
        if (update instanceof Update.AddSpec add) {
            return action("add-spec", "spec", SchemaJson.write(add.spec()));
        }
        if (update instanceof Update.SetDefaultSpec set) {
            return action("set-default-spec", "spec-id", set.specId());
        }
        if (update instanceof Update.RemoveSpecs remove) {
            return action("remove-partition-specs", "spec-ids", remove.specIds());
        }
        if (update instanceof Update.AddSortOrder add) {
            return action("add-sort-order", "sort-order", SchemaJson.write(add.order()));
        }
        if (update instanceof Update.SetDefaultSortOrder set) {
            return action("set-default-sort-order", "sort-order-id", set.orderId());
        }
        if (update instanceof Update.AddSnapshot add) {
            return action(
                    "add-snapshot",
                    "snapshot",
                    SnapshotJson.write(add.snapshot(), add.snapshot().sequenceNumber() > 0));
        }
        if (update instanceof Update.RemoveSnapshots remove) {
            return action("remove-snapshots", "snapshot-ids", remove.snapshotIds());
        }
        if (update instanceof Update.RemoveRef remove) {
            return action("remove-snapshot-ref", "ref-name", remove.name());
        }
        if (update instanceof Update.SetStatistics set) {
            return statistics("statistics", set.snapshotId(), set.file());
        }
        if (update instanceof Update.SetPartitionStatistics set) {
            return statistics("partition-statistics", set.snapshotId(), set.file());
        }
        if (update instanceof Update.AddEncryptionKey add) {
            return action("add-encryption-key", "encryption-key", add.key().json());
        }
        if (update instanceof Update.RemoveEncryptionKey remove) {
            return action("remove-encryption-key", "key-id", remove.keyId());
        }
        throw new IllegalArgumentException("No JSON form for " + update);
    }

    static Map<String, @Nullable Object> action(String action, String field, Object value) {
        return Json.object("action", action, field, value);
    }

    static String readUuid(JsonObject json) {
        String uuid = json.string("uuid");
        if (!uuid.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw json.damaged("uuid", "must be a UUID");
        }
        return uuid;
    }

    static Map<String, String> readProperties(JsonObject json) {
        json.object("updates");
        return json.stringMap("updates");
    }

    static Schema readSchema(JsonObject json) {
        Schema schema = SchemaJson.readSchema(json);
        return new Schema(proposedId(json, "schema-id"), schema.columns(), schema.identifierFieldIds());
    }

    static PartitionSpec readSpec(JsonObject json) {
        List<JsonObject> stated = json.objects("fields");
        List<PartitionField> fields = new ArrayList<>();
        for (PartitionField field : SchemaJson.readSpec(0, stated).fields()) {
            int id = proposedId(stated.get(fields.size()), "field-id");
            fields.add(new PartitionField(field.sourceIds(), id, field.name(), field.transform()));
        }
        return new PartitionSpec(proposedId(json, "spec-id"), fields);
    }

    static SortOrder readOrder(JsonObject json) {
        return SchemaJson.readOrder(
                json.has("order-id") ? json : JsonObject.ofRequest(json.with("order-id", (long) Update.UNASSIGNED)));
    }

    private static int proposedId(JsonObject json, String name) {
        return json.has(name) ? Math.max(Update.UNASSIGNED, json.intValue(name)) : Update.UNASSIGNED;
    }

    /** Other engines cannot load a table whose statistics lack these fields. */
    private static StatisticsFile readTableStatistics(JsonObject json) {
        json.longValue("file-footer-size-in-bytes");
        for (JsonObject blob : json.objects("blob-metadata")) {
            blob.string("type");
            blob.longValue("snapshot-id");
            blob.longValue("sequence-number");
            blob.ints("fields");
            blob.stringMap("properties");
        }
        return SnapshotJson.readStatistics(json);
    }

    /** Older servers need the snapshot's id beside the file too. */
    private static Map<String, @Nullable Object> statistics(
            String kind, long snapshotId, @Nullable StatisticsFile file) {
        return file == null
                ? action("remove-" + kind, "snapshot-id", snapshotId)
                : Json.object(
                        "action",
                        "set-" + kind,
                        "snapshot-id",
                        kind.equals("statistics") ? snapshotId : null,
                        kind,
                        SnapshotJson.write(file));
    }
}
