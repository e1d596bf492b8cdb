package dev.serac.rows.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.value.Bytes;
import dev.serac.rows.internal.file.EncodedVariant;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantConverters;
import org.jspecify.annotations.Nullable;

/** The part of a Parquet column that a field needs, and what builds the field's values from it. */
record ParquetAssembly(org.apache.parquet.schema.Type column, Converter converter) {
    static ParquetAssembly struct(GroupType group, List<Field> fields, Consumer<List<@Nullable Object>> target) {
        @Nullable Object[] values = new Object[fields.size()];
        List<ParquetAssembly> parts = new ArrayList<>();
        List<Runnable> bareLists = new ArrayList<>();
        for (Field field : fields) {
            int position = parts.size();
            org.apache.parquet.schema.Type column = group.getType(field.name());
            if (column.isRepetition(Repetition.REPEATED)) {
                List<Object> elements = new ArrayList<>();
                parts.add(of(column, field.type().children().get(0).type(), elements::add));
                bareLists.add(() -> {
                    values[position] = new ArrayList<>(elements);
                    elements.clear();
                });
            } else {
                parts.add(of(column, field.type(), value -> values[position] = value));
            }
        }
        return group(group, parts, () -> {
            bareLists.forEach(Runnable::run);
            target.accept(Arrays.asList(values.clone()));
            Arrays.fill(values, null);
        });
    }

    private static ParquetAssembly of(org.apache.parquet.schema.Type column, Type type, Consumer<Object> target) {
        return switch (type.kind()) {
            case STRUCT -> struct(column.asGroupType(), type.children(), target::accept);
            case LIST -> list(column.asGroupType(), type.children().get(0), target);
            case MAP -> map(column.asGroupType(), type.children(), target);
            case VARIANT -> variant(column.asGroupType(), target);
            default -> new ParquetAssembly(column, new ParquetLeaf(column.asPrimitiveType(), type, target));
        };
    }

    private static ParquetAssembly list(GroupType list, Field element, Consumer<Object> target) {
        List<@Nullable Object> elements = new ArrayList<>();
        ParquetAssembly repeated = ParquetFields.hasMiddleLevel(list)
                ? byPosition(list.getType(0).asGroupType(), List.of(element), entry -> elements.add(entry.get(0)))
                : of(list.getType(0), element.type(), elements::add);
        return group(list, List.of(repeated), () -> {
            target.accept(new ArrayList<>(elements));
            elements.clear();
        });
    }

    private static ParquetAssembly map(GroupType map, List<Field> keyAndValue, Consumer<Object> target) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        ParquetAssembly repeated = byPosition(
                map.getType(0).asGroupType(),
                keyAndValue,
                entry -> entries.put(entry.get(0), entry.size() > 1 ? entry.get(1) : null));
        return group(map, List.of(repeated), () -> {
            target.accept(new LinkedHashMap<>(entries));
            entries.clear();
        });
    }

    private static ParquetAssembly byPosition(
            GroupType group, List<Field> fields, Consumer<List<@Nullable Object>> target) {
        return struct(
                group,
                IntStream.range(0, group.getFieldCount())
                        .mapToObj(i -> fields.get(i).withName(group.getFieldName(i)))
                        .toList(),
                target);
    }

    private static ParquetAssembly variant(GroupType group, Consumer<Object> target) {
        if (group.containsField("typed_value")) {
            // Nothing can be built before the metadata, which a file may hold after the value.
            GroupType ordered = group.withNewFields(group.getFields().stream()
                    .sorted(Comparator.comparing(part -> !part.getName().equals("metadata")))
                    .toList());
            return new ParquetAssembly(ordered, new Unshredder(ordered, target));
        }
        Bytes variantNull = Bytes.wrap(new byte[1]);
        return struct(
                group,
                List.of(Field.required("metadata", Types.BINARY), Field.optional("value", Types.BINARY)),
                parts -> target.accept(new EncodedVariant(
                        (Bytes) requireNonNull(parts.get(0)),
                        parts.get(1) instanceof Bytes value ? value : variantNull)));
    }

    private static ParquetAssembly group(GroupType group, List<ParquetAssembly> parts, Runnable onEnd) {
        return new ParquetAssembly(
                group.withNewFields(parts.stream().map(ParquetAssembly::column).toList()), new GroupConverter() {
                    @Override
                    public Converter getConverter(int position) {
                        return parts.get(position).converter();
                    }

                    @Override
                    public void start() {}

                    @Override
                    public void end() {
                        onEnd.run();
                    }
                });
    }

    /** Puts a shredded variant together again. */
    private static final class Unshredder extends GroupConverter {
        private final GroupConverter parts;
        private final Consumer<Object> target;

        private @Nullable VariantKeys metadata;
        private @Nullable VariantBuilder builder;

        Unshredder(GroupType group, Consumer<Object> target) {
            this.target = target;
            this.parts = VariantConverters.newVariantConverter(group, this::begin, this::build);
        }

        private void begin(ByteBuffer encoded) {
            metadata = new VariantKeys(encoded);
            builder = new VariantBuilder(metadata);
        }

        private void build(Consumer<VariantBuilder> step) {
            step.accept(requireNonNull(builder, "a variant has no metadata"));
        }

        @Override
        public Converter getConverter(int position) {
            return parts.getConverter(position);
        }

        @Override
        public void start() {
            builder = null;
            parts.start();
        }

        @Override
        public void end() {
            parts.end();
            VariantBuilder built = requireNonNull(builder, "a variant has no metadata");
            built.appendNullIfEmpty();
            target.accept(EncodedVariant.of(requireNonNull(metadata).getEncodedBuffer(), built.encodedValue()));
        }
    }
}
