package dev.serac.format.internal.value;

import dev.serac.format.internal.json.Json;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Single values as text and as JSON. */
public final class ValueText {
    private ValueText() {}

    /** Nested values are JSON. */
    public static String text(Type type, Object value) {
        return type.isNested() ? Json.write(json(type, value)) : Values.text(type, value);
    }

    public static @Nullable Object json(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            // The generator quotes NaN and the infinities.
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DECIMAL -> value;
            case VARIANT -> new Json.Raw((String) value);
            case STRUCT -> object(uniqueNames(children), children, (List<?>) value);
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> json(children.get(0).type(), element))
                                .toList();
            case MAP -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, entry) -> map.put(
                                text(children.get(0).type(), key),
                                json(children.get(1).type(), entry)));
                yield map;
            }
            default -> Values.text(type, value);
        };
    }

    public static Map<String, @Nullable Object> object(List<String> names, List<Field> fields, List<?> values) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            object.put(names.get(i), json(fields.get(i).type(), values.get(i)));
        }
        return object;
    }

    /** A repeated name gets a number. */
    public static List<String> uniqueNames(List<Field> fields) {
        Set<String> own = fields.stream().map(Field::name).collect(Collectors.toSet());
        Set<String> names = new LinkedHashSet<>();
        for (Field field : fields) {
            String name = field.name();
            for (int number = 1; names.contains(name) || (number > 1 && own.contains(name)); number++) {
                name = field.name() + "_" + number;
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
