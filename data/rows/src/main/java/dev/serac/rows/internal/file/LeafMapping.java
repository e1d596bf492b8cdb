package dev.serac.rows.internal.file;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Changes some values of rows, at any depth. */
public final class LeafMapping {
    /** What to do with the values of a type that is not nested; null to keep them. */
    public interface Rule {
        @Nullable
        UnaryOperator<Object> of(Type type);
    }

    private LeafMapping() {}

    /** The function changes its row in place, with the structs and lists in it, and gives it back. */
    public static UnaryOperator<List<@Nullable Object>> rows(List<Field> fields, Rule rule) {
        int[] positions = IntStream.range(0, fields.size())
                .filter(i -> applies(fields.get(i).type(), rule))
                .toArray();
        List<UnaryOperator<@Nullable Object>> changes = Arrays.stream(positions)
                .mapToObj(i -> nullSafe(fields.get(i).type(), rule))
                .toList();
        return row -> {
            for (int i = 0; i < positions.length; i++) {
                row.set(positions[i], changes.get(i).apply(row.get(positions[i])));
            }
            return row;
        };
    }

    private static boolean applies(Type type, Rule rule) {
        return type.isNested()
                ? type.children().stream().anyMatch(child -> applies(child.type(), rule))
                : rule.of(type) != null;
    }

    private static UnaryOperator<@Nullable Object> nullSafe(Type type, Rule rule) {
        UnaryOperator<Object> change = type.isNested() ? nested(type, rule) : rule.of(type);
        return value -> value == null || change == null ? value : change.apply(value);
    }

    @SuppressWarnings("unchecked")
    private static UnaryOperator<Object> nested(Type type, Rule rule) {
        if (type.kind() == Type.Kind.STRUCT) {
            UnaryOperator<List<@Nullable Object>> struct = rows(type.children(), rule);
            return value -> struct.apply((List<@Nullable Object>) value);
        }
        UnaryOperator<@Nullable Object> first = nullSafe(type.children().get(0).type(), rule);
        if (type.kind() == Type.Kind.LIST) {
            return value -> {
                ((List<@Nullable Object>) value).replaceAll(first);
                return value;
            };
        }
        UnaryOperator<@Nullable Object> second = nullSafe(type.children().get(1).type(), rule);
        return value -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, entry) -> map.put(first.apply(key), second.apply(entry)));
            return map;
        };
    }
}
