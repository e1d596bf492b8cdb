package dev.serac.format.internal.value;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.json.Json;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The spec's JSON form of single values, which column defaults use. */
public final class ValueJson {
    private ValueJson() {}

    public static @Nullable Object initialDefault(Field field) {
        return defaultOf(field, Field::initialDefault);
    }

    public static @Nullable Object writeDefault(Field field) {
        return defaultOf(field, Field::writeDefault);
    }

    public static String write(Type type, Object value) {
        return Json.write(toTree(type, value));
    }

    private static @Nullable Object defaultOf(Field field, Function<Field, @Nullable String> which) {
        String json = which.apply(field);
        return json == null ? null : fromTree(field.type(), Json.parse(json, "The default of " + field.name()), which);
    }

    private static @Nullable Object toTree(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE -> value;
            case STRUCT -> {
                Map<String, @Nullable Object> struct = new LinkedHashMap<>();
                for (int i = 0; i < children.size(); i++) {
                    struct.put(
                            String.valueOf(children.get(i).id()),
                            toTree(children.get(i).type(), ((List<?>) value).get(i)));
                }
                yield struct;
            }
            case LIST -> toTrees(children.get(0), (List<?>) value);
            case MAP ->
                Json.object(
                        "keys",
                        toTrees(children.get(0), ((Map<?, ?>) value).keySet()),
                        "values",
                        toTrees(children.get(1), ((Map<?, ?>) value).values()));
            default -> Values.text(type, value);
        };
    }

    private static List<@Nullable Object> toTrees(Field field, Collection<?> values) {
        return values.stream().map(value -> toTree(field.type(), value)).toList();
    }

    private static @Nullable Object fromTree(
            Type type, @Nullable Object tree, Function<Field, @Nullable String> which) {
        if (tree == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case STRUCT ->
                children.stream()
                        .map(child -> ((Map<?, ?>) tree).containsKey(String.valueOf(child.id()))
                                ? fromTree(child.type(), ((Map<?, ?>) tree).get(String.valueOf(child.id())), which)
                                : defaultOf(child, which))
                        .toList();
            case LIST ->
                ((List<?>) tree)
                        .stream()
                                .map(element -> fromTree(children.get(0).type(), element, which))
                                .toList();
            case MAP -> {
                List<?> keys = (List<?>) requireNonNull(((Map<?, ?>) tree).get("keys"));
                List<?> values = (List<?>) requireNonNull(((Map<?, ?>) tree).get("values"));
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int i = 0; i < keys.size(); i++) {
                    map.put(
                            fromTree(children.get(0).type(), keys.get(i), which),
                            fromTree(children.get(1).type(), values.get(i), which));
                }
                yield map;
            }
            default -> parse(type, tree.toString());
        };
    }

    /** The value that {@link Values#text} spells this way. */
    public static Object parse(Type type, String text) {
        return switch (type.kind()) {
            case BOOLEAN ->
                switch (text) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw new IllegalArgumentException("not a boolean: " + text);
                };
            case INT -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> JavaValues.toInternal(type, new BigDecimal(text));
            case DATE -> JavaValues.toInternal(type, LocalDate.parse(text));
            case TIME -> JavaValues.toInternal(type, LocalTime.parse(text));
            case TIMESTAMP, TIMESTAMP_NS ->
                JavaValues.toInternal(
                        type,
                        text.contains("T")
                                ? LocalDateTime.parse(text)
                                : LocalDate.parse(text).atStartOfDay());
            case TIMESTAMPTZ, TIMESTAMPTZ_NS -> JavaValues.toInternal(type, OffsetDateTime.parse(text));
            case STRING -> text;
            case UUID -> UUID.fromString(text);
            case FIXED, BINARY -> Bytes.fromHex(text);
            default -> throw new IllegalArgumentException("the type " + type + " has no such value");
        };
    }
}
