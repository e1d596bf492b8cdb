package dev.serac.format.internal.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A partition spec with its types.
 *
 * @param fields the partition's values as fields; the type is unknown where the transform or its source is
 */
public record PartitionLayout(PartitionSpec spec, List<Field> fields, List<Type> sourceTypes) {
    /** Common file systems allow 255 bytes in a name. */
    private static final int LONGEST_FOLDER = 200;

    public static PartitionLayout of(PartitionSpec spec, TableMetadata table) {
        List<Field> fields = new ArrayList<>();
        List<Type> sources = new ArrayList<>();
        for (PartitionField field : spec.fields()) {
            Optional<Type> source =
                    table.findField(field.sourceId()).map(path -> path.leaf().type());
            boolean isVoid = field.transform().equals(Transform.VOID);
            Type result = Transforms.isKnown(field)
                    ? Transforms.resultType(field.transform(), source.orElse(isVoid ? Types.INT : Types.UNKNOWN))
                    : Types.UNKNOWN;
            fields.add(Field.optional(field.name(), result).withId(field.id()));
            sources.add(source.orElse(Types.UNKNOWN));
        }
        return new PartitionLayout(spec, List.copyOf(fields), List.copyOf(sources));
    }

    /** Whether Serac can write files and manifests in this layout. */
    public boolean isWritable() {
        return spec.fields().stream().allMatch(Transforms::isKnown);
    }

    public PartitionLayout requireWritable() {
        for (PartitionField field : spec.fields()) {
            if (!Transforms.isKnown(field)) {
                throw new UnsupportedFeatureException(
                        "The partition field '" + field.name() + "' uses the transform '" + field.transform()
                                + "', which Serac does not know. It can read this table, but not write it.");
            }
        }
        return this;
    }

    /** The partition of a row of internal values. */
    public Partition partitionOf(List<Field> columns, List<?> row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (PartitionField field : spec.fields()) {
            FieldPath source =
                    field.transform().equals(Transform.VOID) ? null : FieldPath.require(columns, field.sourceId());
            values.add(
                    source == null
                            ? null
                            : Transforms.apply(field.transform(), source.leaf().type(), source.valueIn(columns, row)));
        }
        return new Partition(spec.id(), values);
    }

    /** A partition from before a column's promotion, in the types of this layout. */
    public Partition promote(Partition partition) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Field field : fields) {
            Object value = partition.get(values.size());
            values.add(value == null ? null : Values.promote(field.type(), value));
        }
        return new Partition(spec.id(), values);
    }

    /** The values of identity fields by source id. They stand in for columns that an imported file lacks. */
    public Map<Integer, @Nullable Object> identityValues(Partition partition) {
        Map<Integer, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            if (spec.fields().get(i).transform().equals(Transform.IDENTITY)) {
                values.put(spec.fields().get(i).sourceId(), partition.get(i));
            }
        }
        return values;
    }

    public String text(int position, @Nullable Object value) {
        return Transforms.text(
                spec.fields().get(position).transform(), fields.get(position).type(), value);
    }

    /** The partition's folders, escaped once. They are for people: nothing reads values back from a path. */
    public String path(Partition partition) {
        StringJoiner path = new StringJoiner("/");
        for (int i = 0; i < fields.size(); i++) {
            String folder = URLEncoder.encode(fields.get(i).name(), UTF_8) + "="
                    + URLEncoder.encode(text(i, partition.get(i)), UTF_8);
            path.add(Values.prefix(folder.replace("*", "%2A"), LONGEST_FOLDER));
        }
        return path.toString();
    }
}
