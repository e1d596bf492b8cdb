package dev.serac.format.internal.manifest;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The REST spec's JSON form of data files and delete files. Bounds are hex, which keeps those of every type. */
public final class ContentFileJson {
    private ContentFileJson() {}

    /** Writes a file, given the layout of its spec. */
    public static Map<String, @Nullable Object> write(ContentFile file, PartitionLayout layout) {
        Metrics metrics = file.metrics();
        ContentFile.DeleteScope scope = file.scope();
        Bytes key = file.layout().keyMetadata();
        return Json.object(
                "content",
                nameOf(file.content()),
                "file-path",
                file.path(),
                "file-format",
                file.format().extension(),
                "spec-id",
                file.specId(),
                "partition",
                write(file.partition(), layout),
                "file-size-in-bytes",
                file.sizeInBytes(),
                "record-count",
                file.recordCount(),
                "key-metadata",
                key == null ? null : hex(key),
                "split-offsets",
                unlessEmpty(file.layout().splitOffsets()),
                "sort-order-id",
                file.layout().sortOrderId(),
                "first-row-id",
                file.firstRowId(),
                "column-sizes",
                write(metrics.columnSizes(), count -> count),
                "value-counts",
                write(metrics.valueCounts(), count -> count),
                "null-value-counts",
                write(metrics.nullCounts(), count -> count),
                "nan-value-counts",
                write(metrics.nanCounts(), count -> count),
                "lower-bounds",
                write(metrics.lowerBounds(), ContentFileJson::hex),
                "upper-bounds",
                write(metrics.upperBounds(), ContentFileJson::hex),
                "equality-ids",
                unlessEmpty(scope.equalityIds()),
                "referenced-data-file",
                scope.referencedDataFile(),
                "content-offset",
                scope.offset(),
                "content-size-in-bytes",
                scope.length());
    }

    /** Reads a file, given the table's layouts by spec id. */
    public static ContentFile read(JsonObject json, IntFunction<PartitionLayout> layouts) {
        String content = json.string("content");
        String key = json.optionalString("key-metadata");
        return new ContentFile(
                Arrays.stream(FileContent.values())
                        .filter(known -> nameOf(known).equals(content))
                        .findFirst()
                        .orElseThrow(
                                () -> json.damaged("content", "must be data, position-deletes or equality-deletes")),
                json.string("file-path"),
                FileFormat.of(json.string("file-format")),
                readPartition(json, layouts.apply(json.intValue("spec-id"))),
                json.longValue("record-count"),
                json.longValue("file-size-in-bytes"),
                new Metrics(
                        counts(json, "column-sizes"),
                        counts(json, "value-counts"),
                        counts(json, "null-value-counts"),
                        counts(json, "nan-value-counts"),
                        bounds(json, "lower-bounds"),
                        bounds(json, "upper-bounds")),
                new ContentFile.Layout(
                        json.has("split-offsets") ? json.longs("split-offsets") : List.of(),
                        json.optionalInt("sort-order-id"),
                        key == null ? null : Bytes.fromHex(key)),
                new ContentFile.DeleteScope(
                        json.has("equality-ids") ? json.ints("equality-ids") : List.of(),
                        json.optionalString("referenced-data-file"),
                        json.optionalLong("content-offset"),
                        json.optionalLong("content-size-in-bytes")),
                json.optionalLong("first-row-id"));
    }

    public static List<Json.Raw> write(Partition partition, PartitionLayout layout) {
        return IntStream.range(0, layout.fields().size())
                .mapToObj(i -> {
                    Type type = layout.fields().get(i).type();
                    Object value = partition.get(i);
                    if (value != null && type.kind() == Type.Kind.UNKNOWN) {
                        throw new UnsupportedFeatureException(
                                "The partition field '" + layout.fields().get(i).name()
                                        + "' has a transform or a column that Serac does not know, so its values have no JSON form.");
                    }
                    return new Json.Raw(value == null ? "null" : ValueJson.write(type, Values.promote(type, value)));
                })
                .toList();
    }

    /** Reads the object's field {@code partition}. */
    public static Partition readPartition(JsonObject json, PartitionLayout layout) {
        if (!(json.raw("partition") instanceof List<?> given)
                || given.size() != layout.fields().size()) {
            throw json.damaged(
                    "partition", "must be a list of " + layout.fields().size() + " values");
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : layout.fields()) {
            Object value = given.get(values.size());
            try {
                values.add(value == null ? null : ValueJson.parse(field.type(), value.toString()));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw json.damaged(
                        "partition", "has '" + value + "' where a value of the type " + field.type() + " belongs");
            }
        }
        return new Partition(layout.spec().id(), values);
    }

    private static String nameOf(FileContent content) {
        return content.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String hex(Bytes bytes) {
        return bytes.toString().toUpperCase(Locale.ROOT);
    }

    private static @Nullable List<?> unlessEmpty(List<?> values) {
        return values.isEmpty() ? null : values;
    }

    private static <V> @Nullable Object write(SortedIdMap<V> map, Function<V, Object> form) {
        Map<Integer, V> entries = map.toMap();
        return entries.isEmpty()
                ? null
                : Json.object(
                        "keys",
                        List.copyOf(entries.keySet()),
                        "values",
                        entries.values().stream().map(form).toList());
    }

    private static SortedIdMap<Long> counts(JsonObject json, String name) {
        return json.has(name) ? pair(json.object(name), json.object(name).longs("values")) : SortedIdMap.empty();
    }

    private static SortedIdMap<Bytes> bounds(JsonObject json, String name) {
        return json.has(name)
                ? pair(
                        json.object(name),
                        json.object(name).strings("values").stream()
                                .map(Bytes::fromHex)
                                .toList())
                : SortedIdMap.empty();
    }

    private static <V> SortedIdMap<V> pair(JsonObject map, List<V> values) {
        List<Integer> keys = map.ints("keys");
        if (keys.size() != values.size()) {
            throw map.damaged("values", "must be as many as the keys");
        }
        Map<Integer, V> entries = new TreeMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return SortedIdMap.of(entries);
    }
}
