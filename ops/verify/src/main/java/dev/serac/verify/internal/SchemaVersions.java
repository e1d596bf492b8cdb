package dev.serac.verify.internal;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ContentFileJson;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Type;
import dev.serac.tasks.internal.json.Portable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A table without its history, as it is under each of its schemas. That is all that a task needs of it. Thread-safe. */
final class SchemaVersions implements Portable {
    private final Map<String, @Nullable Object> json = new LinkedHashMap<>();
    private final transient Map<Integer, TableMetadata> bySchema = new ConcurrentHashMap<>();
    private final transient Map<List<Integer>, PartitionLayout> layouts = new ConcurrentHashMap<>();

    private SchemaVersions() {}

    static SchemaVersions of(TableMetadata table) {
        Map<String, @Nullable Object> json = MetadataWriter.toTree(table);
        List.of(
                        "snapshots",
                        "refs",
                        "current-snapshot-id",
                        "snapshot-log",
                        "metadata-log",
                        "statistics",
                        "partition-statistics")
                .forEach(json::remove);
        SchemaVersions shapes = new SchemaVersions();
        shapes.json.putAll(JsonObject.of(Json.parse(Json.write(json), table.location()), table.location())
                .others(Set.of()));
        return shapes;
    }

    TableMetadata under(int schemaId) {
        return bySchema.computeIfAbsent(schemaId, id -> {
            Map<String, @Nullable Object> tree = new LinkedHashMap<>(json);
            tree.put("current-schema-id", id.longValue());
            return MetadataReader.fromTree(tree, null);
        });
    }

    /** For work that needs no column of the table. */
    TableMetadata any() {
        return under(JsonObject.of(json, "A task").intValue("current-schema-id"));
    }

    PartitionLayout layout(int schemaId, int specId) {
        return layouts.computeIfAbsent(
                List.of(schemaId, specId), key -> under(schemaId).layout(specId));
    }

    /** A file as text that {@link #parse} reads. Partition values of unknown type are left out. */
    String describe(ContentFile file, int schemaId) {
        PartitionLayout layout = layout(schemaId, file.specId());
        List<@Nullable Object> values = new ArrayList<>();
        layout.fields()
                .forEach(field -> values.add(
                        field.type().kind() == Type.Kind.UNKNOWN
                                ? null
                                : file.partition().get(values.size())));
        Map<String, @Nullable Object> description = ContentFileJson.write(
                file.withPartition(new Partition(file.specId(), values)).withFirstRowId(null), layout);
        description.put("schema-id", schemaId);
        return Json.write(description);
    }

    ContentFile parse(String description) {
        JsonObject file = JsonObject.of(Json.parse(description, "A task"), "A task");
        return ContentFileJson.read(file, specId -> layout(file.intValue("schema-id"), specId));
    }
}
