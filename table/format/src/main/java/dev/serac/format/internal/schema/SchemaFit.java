package dev.serac.format.internal.schema;

import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fits rows that were made for one version of a schema to a later one, by field id. */
public final class SchemaFit {
    private SchemaFit() {}

    /** Fields that were added since take their write defaults. */
    public static List<@Nullable Object> row(List<Field> from, List<Field> to, List<?> values) {
        List<Integer> ids = from.stream().map(Field::id).toList();
        List<@Nullable Object> fitted = new ArrayList<>();
        for (Field field : to) {
            int position = ids.indexOf(field.id());
            fitted.add(
                    position < 0
                            ? ValueJson.writeDefault(field)
                            : value(from.get(position).type(), field.type(), values.get(position)));
        }
        return fitted;
    }

    private static @Nullable Object value(Type from, Type to, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (to.kind()) {
            case STRUCT -> row(from.children(), to.children(), (List<?>) value);
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> value(
                                        from.children().get(0).type(),
                                        to.children().get(0).type(),
                                        element))
                                .toList();
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, entry) -> map.put(
                                key,
                                value(
                                        from.children().get(1).type(),
                                        to.children().get(1).type(),
                                        entry)));
                yield map;
            }
            default -> Values.promote(to, value);
        };
    }
}
