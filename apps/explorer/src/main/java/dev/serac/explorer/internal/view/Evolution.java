package dev.serac.explorer.internal.view;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's schemas, partition specs and sort orders, by field id. */
public final class Evolution {
    private static final class Usage {
        long files;
        long deleteFiles;
        long rows;
        long bytes;
    }

    private final OpenTable open;
    private final TableMetadata table;

    public Evolution(OpenTable open) {
        this.open = open;
        this.table = open.metadata();
    }

    /** @param window which schemas, counted from the newest */
    public Map<String, @Nullable Object> json(ListPage window) {
        List<Schema> schemas = table.schemas().values().stream()
                .sorted(Comparator.comparingInt(Schema::id).reversed())
                .toList();
        Map<Integer, Usage> bySpec = new HashMap<>();
        Map<Integer, Usage> byOrder = new HashMap<>();
        table.currentSnapshot().stream()
                .flatMap(current ->
                        new SnapshotTree(open, current).liveEntries(manifest -> true, Manifests.NO_STATISTICS))
                .map(placed -> placed.entry().file())
                .forEach(file -> {
                    count(bySpec.computeIfAbsent(file.specId(), id -> new Usage()), file);
                    if (file.isData()) {
                        count(
                                byOrder.computeIfAbsent(
                                        requireNonNullElse(file.layout().sortOrderId(), 0), id -> new Usage()),
                                file);
                    }
                });
        return Json.object(
                "schemas",
                        window.of(
                                schemas.size(),
                                i -> schema(schemas.get(i), i + 1 < schemas.size() ? schemas.get(i + 1) : null)),
                "specs",
                        table.specs().values().stream()
                                .map(spec -> layout(spec.id(), table.spec().id(), terms(spec), bySpec))
                                .toList(),
                "orders",
                        table.sortOrders().values().stream()
                                .map(order ->
                                        layout(order.id(), table.sortOrder().id(), terms(order), byOrder))
                                .toList());
    }

    private Map<String, @Nullable Object> schema(Schema schema, @Nullable Schema previous) {
        Map<Integer, FieldPath> earlier = new LinkedHashMap<>();
        if (previous != null) {
            FieldPath.all(previous.columns())
                    .forEach(path -> earlier.put(path.leaf().id(), path));
        }
        List<Map<String, @Nullable Object>> fields = new ArrayList<>();
        for (FieldPath path : FieldPath.all(schema.columns())) {
            FieldPath old = earlier.remove(path.leaf().id());
            fields.add(field(
                    schema,
                    path,
                    previous == null
                            ? List.of()
                            : old == null ? List.of("added") : changes(previous, old.leaf(), schema, path.leaf())));
        }
        earlier.values().forEach(path -> fields.add(field(schema, path, List.of("dropped"))));
        return Json.object(
                "id",
                schema.id(),
                "current",
                schema.id() == table.schema().id(),
                "snapshots",
                table.snapshots().stream()
                        .filter(snapshot -> Objects.equals(snapshot.schemaId(), schema.id()))
                        .count(),
                "fields",
                fields);
    }

    private static Map<String, @Nullable Object> field(Schema schema, FieldPath path, List<String> changes) {
        Field field = path.leaf();
        return Json.object(
                "id", field.id(),
                "name", path.dotted(),
                "type", typeOf(field),
                "required", field.required(),
                "identifier", schema.identifierFieldIds().contains(field.id()),
                "doc", field.doc(),
                "default", field.writeDefault(),
                "changes", changes);
    }

    private static List<String> changes(Schema previous, Field old, Schema schema, Field field) {
        boolean isKey = schema.identifierFieldIds().contains(field.id());
        Map<String, Boolean> changes = new LinkedHashMap<>();
        changes.put("renamed", !old.name().equals(field.name()));
        changes.put("widened", !typeOf(old).equals(typeOf(field)));
        changes.put(field.required() ? "now required" : "now optional", old.required() != field.required());
        changes.put(
                isKey ? "now a key" : "no longer a key",
                isKey != previous.identifierFieldIds().contains(field.id()));
        changes.put("new default", !Objects.equals(old.writeDefault(), field.writeDefault()));
        changes.put("new comment", !Objects.equals(old.doc(), field.doc()));
        return changes.keySet().stream().filter(changes::get).toList();
    }

    /** The parts of a nested type have lines of their own. */
    private static String typeOf(Field field) {
        Type type = field.type();
        return type.isNested() ? type.kind().name().toLowerCase(Locale.ROOT) : type.toString();
    }

    private List<Map<String, @Nullable Object>> terms(PartitionSpec spec) {
        return spec.fields().stream()
                .map(field -> term(field.transform(), field.sourceId(), field.name() + ", field " + field.id()))
                .toList();
    }

    private List<Map<String, @Nullable Object>> terms(SortOrder order) {
        return order.fields().stream()
                .map(field -> term(
                        field.transform(),
                        field.sourceId(),
                        (field.ascending() ? "ascending" : "descending")
                                + (field.nullsFirst() ? ", nulls first" : ", nulls last")))
                .toList();
    }

    private Map<String, @Nullable Object> term(Transform transform, int sourceId, String detail) {
        String column = open.columnName(sourceId);
        return Json.object(
                "text", transform.equals(Transform.IDENTITY) ? column : transform + "(" + column + ")",
                "sourceId", sourceId,
                "detail", detail);
    }

    private static Map<String, @Nullable Object> layout(
            int id, int currentId, List<?> terms, Map<Integer, Usage> usages) {
        Usage usage = requireNonNullElse(usages.get(id), new Usage());
        return Json.object(
                "id",
                id,
                "current",
                id == currentId,
                "terms",
                terms,
                "files",
                usage.files,
                "deleteFiles",
                usage.deleteFiles,
                "rows",
                usage.rows,
                "bytes",
                usage.bytes);
    }

    private static void count(Usage usage, ContentFile file) {
        if (!file.isData()) {
            usage.deleteFiles++;
            return;
        }
        usage.files++;
        usage.rows += file.recordCount();
        usage.bytes += file.sizeInBytes();
    }
}
