package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a metadata file that Serac does not know, by the place of the object that held them, so that a commit
 * writes them back. Snapshots and statistics files carry their own.
 */
final class UnknownFields {
    private static final Set<String> TOP_LEVEL = Set.of(
            "format-version",
            "table-uuid",
            "location",
            "last-sequence-number",
            "last-updated-ms",
            "last-column-id",
            "schema",
            "schemas",
            "current-schema-id",
            "partition-spec",
            "partition-specs",
            "default-spec-id",
            "last-partition-id",
            "properties",
            "current-snapshot-id",
            "snapshots",
            "snapshot-log",
            "metadata-log",
            "sort-orders",
            "default-sort-order-id",
            "refs",
            "statistics",
            "partition-statistics",
            "encryption-keys",
            "next-row-id");
    private static final Set<String> INNER = Set.of(
            "type",
            "schema-id",
            "identifier-field-ids",
            "fields",
            "id",
            "name",
            "required",
            "doc",
            "initial-default",
            "write-default",
            "element-id",
            "element",
            "element-required",
            "key-id",
            "key",
            "value-id",
            "value",
            "value-required",
            "spec-id",
            "source-id",
            "source-ids",
            "field-id",
            "transform",
            "order-id",
            "direction",
            "null-order",
            "snapshot-id",
            "max-ref-age-ms",
            "min-snapshots-to-keep",
            "max-snapshot-age-ms",
            "timestamp-ms",
            "metadata-file");
    private static final List<String> IDENTITIES =
            List.of("schema-id", "spec-id", "order-id", "id", "field-id", "timestamp-ms", "source-id");

    private final Map<String, Map<String, @Nullable Object>> byPlace = new HashMap<>();

    static UnknownFields in(Map<?, ?> metadata) {
        UnknownFields unknown = new UnknownFields();
        visit(metadata, (place, object) -> {
            Map<String, @Nullable Object> others =
                    JsonObject.of(object, place).others(place.isEmpty() ? TOP_LEVEL : INNER);
            if (!others.isEmpty()) {
                unknown.byPlace.put(place, others);
            }
        });
        return unknown;
    }

    boolean areInLogs() {
        return byPlace.keySet().stream()
                .anyMatch(place -> place.startsWith("snapshot-log") || place.startsWith("metadata-log"));
    }

    @SuppressWarnings("unchecked") // The writer builds every object of the tree with Json.object.
    void restoreInto(Map<String, @Nullable Object> metadata) {
        if (!byPlace.isEmpty()) {
            visit(
                    metadata,
                    (place, object) ->
                            ((Map<String, @Nullable Object>) object).putAll(byPlace.getOrDefault(place, Map.of())));
        }
    }

    private static void visit(Map<?, ?> metadata, BiConsumer<String, Map<?, ?>> visitor) {
        visitor.accept("", metadata);
        for (String name : List.of("schemas", "partition-specs", "sort-orders", "snapshot-log", "metadata-log")) {
            visit(name, metadata.get(name), visitor);
        }
        if (metadata.get("refs") instanceof Map<?, ?> refs) {
            refs.forEach((name, ref) -> visit("refs/" + name, ref, visitor));
        }
    }

    private static void visit(String place, @Nullable Object tree, BiConsumer<String, Map<?, ?>> visitor) {
        if (tree instanceof List<?> list) {
            for (Object element : list) {
                if (element instanceof Map<?, ?> object) {
                    visit(place + "/" + identity(object), object, visitor);
                }
            }
        } else if (tree instanceof Map<?, ?> object) {
            visitor.accept(place, object);
            for (String name : List.of("fields", "type", "element", "key", "value")) {
                if (object.containsKey(name)) {
                    visit(place + "/" + name, object.get(name), visitor);
                }
            }
        }
    }

    private static @Nullable Object identity(Map<?, ?> object) {
        for (String name : IDENTITIES) {
            if (object.containsKey(name)) {
                return object.get(name);
            }
        }
        return null;
    }
}
