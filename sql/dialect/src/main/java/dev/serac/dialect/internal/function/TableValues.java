package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.function.encoding.Variants;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Between the internal values of tables and the literals of SQL. */
public final class TableValues {
    private TableValues() {}

    public static Typed.Literal literal(Type type, @Nullable Object value) {
        return new Typed.Literal(IcebergTypes.toSql(type), toSql(type, value));
    }

    /** What a column gets where a write names no value for it. */
    public static Typed.Literal defaultOf(Field column) {
        return literal(column.type(), ValueJson.writeDefault(column));
    }

    /** Whether {@link #internal} takes values of the type. It also takes nested values of such types. */
    public static boolean isPlain(DataType type) {
        return !type.isNested() && type != DataType.Simple.VARIANT && !(type instanceof DataType.Extra);
    }

    /** @param value of the type of SQL that stands for this one */
    public static @Nullable Object internal(Type type, @Nullable Object value) {
        if (value instanceof List<?> items) {
            return nested(type, items);
        }
        if (!(value instanceof Number number)) {
            return value;
        }
        return switch (type.kind()) {
            case INT, DATE -> number.intValue();
            case FLOAT -> number.floatValue();
            default -> value;
        };
    }

    private static Object nested(Type type, List<?> items) {
        List<Field> children = type.children();
        if (type.kind() == Type.Kind.MAP) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (Object item : items) {
                List<?> entry = (List<?>) item;
                entries.put(
                        internal(children.get(0).type(), entry.get(0)),
                        internal(children.get(1).type(), entry.get(1)));
            }
            return entries;
        }
        List<@Nullable Object> parts = new ArrayList<>();
        for (Object item : items) {
            parts.add(internal(
                    children.get(type.kind() == Type.Kind.LIST ? 0 : parts.size())
                            .type(),
                    item));
        }
        return parts;
    }

    private static @Nullable Object toSql(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        List<@Nullable Object> parts = new ArrayList<>();
        return switch (type.kind()) {
            case INT, DATE -> ((Number) value).longValue();
            case FLOAT -> ((Number) value).doubleValue();
            case UUID, TIMESTAMP_NS, TIMESTAMPTZ_NS -> Values.text(type, value);
            case VARIANT -> {
                VariantValue variant = Variants.parse((String) value);
                yield variant.isNull() ? null : variant;
            }
            case STRUCT, LIST -> {
                for (Object item : (List<?>) value) {
                    parts.add(toSql(
                            children.get(type.kind() == Type.Kind.LIST ? 0 : parts.size())
                                    .type(),
                            item));
                }
                yield parts;
            }
            case MAP -> {
                ((Map<?, ?>) value)
                        .forEach((key, item) -> parts.add(Arrays.asList(
                                toSql(children.get(0).type(), key),
                                toSql(children.get(1).type(), item))));
                yield parts;
            }
            default -> value;
        };
    }
}
