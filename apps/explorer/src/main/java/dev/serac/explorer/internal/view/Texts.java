package dev.serac.explorer.internal.view;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stored values as people read them. */
final class Texts {
    private Texts() {}

    /** From alternating names and values. Null values are left out. */
    static Map<String, @Nullable Object> fields(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> fields = Json.object(namesAndValues);
        fields.replaceAll((name, value) -> String.valueOf(value));
        return fields;
    }

    static @Nullable String id(@Nullable Long id) {
        return id == null ? null : id.toString();
    }

    static String partition(PartitionLayout layout, Partition partition) {
        return IntStream.range(0, layout.fields().size())
                .mapToObj(i -> layout.fields().get(i).name() + "=" + layout.text(i, partition.get(i)))
                .collect(joining(", "));
    }

    static List<String> values(PartitionLayout layout, Partition partition) {
        return IntStream.range(0, layout.fields().size())
                .mapToObj(i -> layout.text(i, partition.get(i)))
                .toList();
    }

    static @Nullable String bound(Type type, @Nullable Bytes stored) {
        if (stored == null) {
            return null;
        }
        boolean opaque = type.isNested()
                || Values.isShape(type)
                || type.kind() == Type.Kind.VARIANT
                || type.kind() == Type.Kind.UNKNOWN;
        Object value = opaque ? null : ValueBytes.decode(type, stored.array());
        return value == null ? stored.toString() : Values.text(type, value);
    }

    /** The values of one partition field in a manifest. */
    static String range(PartitionLayout layout, int position, ManifestFile manifest) {
        Type type = layout.fields().get(position).type();
        return manifest.partitions().size() != layout.fields().size() || type.kind() == Type.Kind.UNKNOWN
                ? "not recorded"
                : range(manifest.partitions().get(position).range(type), value -> layout.text(position, value));
    }

    static String range(ValueRange range, Function<Object, String> text) {
        StringJoiner parts = new StringJoiner(" or ").setEmptyValue("absent");
        Object lower = range.lower();
        Object upper = range.upper();
        if (lower instanceof BoundingBox box) {
            parts.add("within " + box);
        } else if (range.others() && lower != null && upper != null) {
            parts.add(lower.equals(upper) ? text.apply(lower) : text.apply(lower) + " to " + text.apply(upper));
        } else if (range.others()) {
            return lower != null
                    ? "at least " + text.apply(lower)
                    : upper != null ? "at most " + text.apply(upper) : "without recorded bounds";
        }
        if (range.nulls()) {
            parts.add("null");
        }
        if (range.nans()) {
            parts.add("NaN");
        }
        return parts.toString();
    }
}
