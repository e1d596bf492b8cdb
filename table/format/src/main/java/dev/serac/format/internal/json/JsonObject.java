package dev.serac.format.internal.json;

import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object being read. A missing or mistyped field is reported with its file and path. */
public final class JsonObject {
    private final Map<?, ?> fields;
    private final Function<String, SeracException> complaint;
    private final String path;

    private JsonObject(Map<?, ?> fields, Function<String, SeracException> complaint, String path) {
        this.fields = fields;
        this.complaint = complaint;
        this.path = path;
    }

    public static JsonObject of(@Nullable Object tree, String source) {
        return of(tree, problem -> new DamagedFileException(source, problem));
    }

    /** For JSON that is no file, where a fault is the sender's. */
    public static JsonObject ofRequest(@Nullable Object tree) {
        return of(tree, problem -> new InvalidInputException("The request is malformed: " + problem + "."));
    }

    private static JsonObject of(@Nullable Object tree, Function<String, SeracException> complaint) {
        if (tree instanceof Map<?, ?> fields) {
            return new JsonObject(fields, complaint, "");
        }
        throw complaint.apply("it is not a JSON object");
    }

    /** Whether the field is there and not null. */
    public boolean has(String name) {
        return fields.get(name) != null;
    }

    public List<String> names() {
        return fields.keySet().stream().map(String::valueOf).toList();
    }

    public @Nullable Object raw(String name) {
        return fields.get(name);
    }

    public String string(String name) {
        return get(name, String.class, "text");
    }

    public @Nullable String optionalString(String name) {
        return has(name) ? string(name) : null;
    }

    public long longValue(String name) {
        return get(name, Long.class, "a whole number");
    }

    public @Nullable Long optionalLong(String name) {
        return has(name) ? longValue(name) : null;
    }

    public int intValue(String name) {
        long value = longValue(name);
        if (value != (int) value) {
            throw damaged(name, "is out of range");
        }
        return (int) value;
    }

    public @Nullable Integer optionalInt(String name) {
        return has(name) ? intValue(name) : null;
    }

    public boolean bool(String name) {
        return get(name, Boolean.class, "true or false");
    }

    public JsonObject object(String name) {
        return new JsonObject(get(name, Map.class, "an object"), complaint, path + name + ".");
    }

    public List<JsonObject> objects(String name) {
        List<JsonObject> objects = new ArrayList<>();
        for (Object element : (List<?>) get(name, List.class, "a list")) {
            String place = name + "[" + objects.size() + "]";
            if (!(element instanceof Map<?, ?> object)) {
                throw damaged(place, "must be an object");
            }
            objects.add(new JsonObject(object, complaint, path + place + "."));
        }
        return objects;
    }

    /** Empty when the field is missing. */
    public List<JsonObject> optionalObjects(String name) {
        return has(name) ? objects(name) : List.of();
    }

    public List<Integer> ints(String name) {
        List<Long> values = longs(name);
        if (values.stream().anyMatch(value -> value != value.intValue())) {
            throw damaged(name, "holds a number that is out of range");
        }
        return values.stream().map(Long::intValue).toList();
    }

    public List<Long> longs(String name) {
        return elements(name, Long.class, "whole numbers");
    }

    public List<String> strings(String name) {
        return elements(name, String.class, "texts");
    }

    /** Empty when the field is missing. Some writers leave numbers and booleans unquoted here. */
    public Map<String, String> stringMap(String name) {
        Map<String, String> map = new LinkedHashMap<>();
        if (has(name)) {
            object(name).fields.forEach((key, value) -> {
                if (value == null || value instanceof Map || value instanceof List) {
                    throw damaged(name + "." + key, "must be text");
                }
                map.put((String) key, value.toString());
            });
        }
        return Collections.unmodifiableMap(map);
    }

    /** The fields other than the given ones, to be written back as they came. */
    public Map<String, @Nullable Object> others(Set<String> known) {
        if (known.containsAll(fields.keySet())) {
            return Map.of();
        }
        Map<String, @Nullable Object> others = new LinkedHashMap<>();
        fields.forEach((key, value) -> {
            if (!known.contains((String) key)) {
                others.put((String) key, value);
            }
        });
        return Collections.unmodifiableMap(others);
    }

    /** A copy of the fields, which the caller may change, with one of them set. */
    public Map<String, @Nullable Object> with(String name, Object value) {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>(others(Set.of()));
        copy.put(name, value);
        return copy;
    }

    public SeracException damaged(String name, String problem) {
        return complaint.apply("the field '" + path + name + "' " + problem);
    }

    private <T> List<T> elements(String name, Class<T> type, String expected) {
        List<?> list = get(name, List.class, "a list");
        if (!list.stream().allMatch(element -> type.isInstance(asParsed(element)))) {
            throw damaged(name, "must be a list of " + expected);
        }
        return list.stream().map(element -> type.cast(asParsed(element))).toList();
    }

    /** A tree that was made in memory, and not parsed, may have narrower numbers. */
    private static @Nullable Object asParsed(@Nullable Object value) {
        return value instanceof Integer narrow ? (Object) narrow.longValue() : value;
    }

    private <T> T get(String name, Class<T> type, String expected) {
        Object value = asParsed(fields.get(name));
        if (value == null) {
            throw damaged(name, "is missing");
        }
        if (!type.isInstance(value)) {
            throw damaged(name, "must be " + expected);
        }
        return type.cast(value);
    }
}
