package dev.serac.dialect.internal.function.encoding;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks parts of a JSON text. What follows its first value is passed over, and bad JSON has no parts. */
public final class JsonPaths {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();
    private static final Pattern STEP =
            Pattern.compile("\\[\\s*(?:\\*|(\\d{1,18}))]|\\.(?!\\*)\\s*+([^.\\[]+)|\\s*\\['(?!\\*'])\\s*+([^'?]+)']");
    private static final Object EVERY_ELEMENT = new Object();

    /** How a match is written: text without quotes, anything as JSON, or an array as its elements. */
    private enum Form {
        BARE,
        QUOTED,
        FLAT
    }

    /** Keys, indexes as {@code Long}, and {@link #EVERY_ELEMENT}; null if the path is not valid. */
    private final @Nullable List<Object> steps;

    /** @param path as in {@code $.items[*].name} */
    public JsonPaths(String path) {
        List<Object> found = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int from = 1;
        while (path.startsWith("$") && step.region(from, path.length()).lookingAt()) {
            String key = step.group(2) != null ? step.group(2) : step.group(3);
            found.add(key != null ? key : step.group(1) != null ? Long.valueOf(step.group(1)) : EVERY_ELEMENT);
            from = step.end();
        }
        steps = path.startsWith("$") && path.substring(from).isBlank() ? found : null;
    }

    public @Nullable String find(String json) {
        List<String> matches = new ArrayList<>();
        try (JsonParser in = JSON.createParser(json)) {
            return steps != null && in.nextToken() != null && new Search(in, true).find(steps, Form.BARE, matches)
                    ? String.join(" ", matches)
                    : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** The text of each of these fields of an object. */
    public static List<@Nullable String> fields(@Nullable String json, List<?> names) {
        Map<String, String> found = new HashMap<>();
        try (JsonParser in = JSON.createParser(Objects.toString(json, ""))) {
            for (String name = in.nextToken() == JsonToken.START_OBJECT ? in.nextFieldName() : null;
                    name != null;
                    name = in.nextFieldName()) {
                if (in.nextToken() != JsonToken.VALUE_NULL && names.contains(name)) {
                    found.put(name, text(in));
                }
                in.skipChildren();
            }
        } catch (IOException e) {
            found.clear();
        }
        return names.stream().<@Nullable String>map(found::get).toList();
    }

    /** An object's keys, or a null for each element of an array. */
    public static @Nullable List<@Nullable String> items(String json, boolean ofArray) {
        List<@Nullable String> names = new ArrayList<>();
        try (JsonParser in = JSON.createParser(json)) {
            if (in.nextToken() != (ofArray ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
                return null;
            }
            while (!in.nextValue().isStructEnd()) {
                names.add(in.currentName());
                in.skipChildren();
            }
            return names;
        } catch (IOException e) {
            return null;
        }
    }

    /** The current value: text without its quotes, and anything else as JSON. */
    static String text(JsonParser in) throws IOException {
        return in.hasToken(JsonToken.VALUE_STRING) ? in.getText() : copy(in, true);
    }

    /** @param escaping whether characters beyond the first 65,536 are written as escapes */
    private static String copy(JsonParser in, boolean escaping) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.copyCurrentStructure(in);
        }
        StringBuilder copy = new StringBuilder();
        text.getBuffer().chars().forEach(unit -> {
            if (escaping && Character.isSurrogate((char) unit)) {
                copy.append("\\u").append(Integer.toHexString(unit).toUpperCase(Locale.ROOT));
            } else {
                copy.append((char) unit);
            }
        });
        return copy.toString();
    }

    private record Search(JsonParser in, boolean escaping) {
        /** Passes over the current value, adds what it writes for it, and says whether anything matched. */
        boolean find(List<Object> path, Form form, List<String> written) throws IOException {
            boolean array = in.isExpectedStartArrayToken();
            if (path.isEmpty() && array && form == Form.FLAT) {
                return inElements(path, form, written) > 0;
            } else if (path.isEmpty()) {
                String text = form == Form.BARE ? text(in) : copy(in, escaping);
                if (escaping && text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                    throw new JsonParseException(in, "Half of a character is missing");
                }
                return written.add(text);
            }
            List<Object> rest = path.subList(1, path.size());
            boolean everyNext = !rest.isEmpty() && rest.get(0) == EVERY_ELEMENT;
            boolean found = false;
            if (path.get(0) instanceof String key && in.isExpectedStartObjectToken()) {
                while (in.nextValue() != JsonToken.END_OBJECT) {
                    found = found
                            || (key.equals(in.currentName())
                                    && !in.hasToken(JsonToken.VALUE_NULL)
                                    && find(rest, form, written));
                    in.skipChildren();
                }
            } else if (path.get(0) instanceof Long index && array) {
                for (long i = 0; in.nextToken() != JsonToken.END_ARRAY; i++) {
                    found = found || (i == index && find(rest, everyNext ? Form.QUOTED : form, written));
                    in.skipChildren();
                }
            } else if (path.get(0) == EVERY_ELEMENT && array) {
                List<String> inner = new ArrayList<>();
                boolean alwaysArray = everyNext || form == Form.QUOTED;
                int matches = everyNext
                        ? inElements(rest.subList(1, rest.size()), Form.FLAT, inner)
                        : new Search(in, escaping && alwaysArray)
                                .inElements(rest, form == Form.FLAT ? form : Form.QUOTED, inner);
                if (alwaysArray || matches > 0) {
                    written.add(
                            alwaysArray || matches > 1 ? "[" + String.join(",", inner) + "]" : String.join(",", inner));
                }
                found = matches > 0;
            }
            in.skipChildren();
            return found;
        }

        private int inElements(List<Object> path, Form form, List<String> written) throws IOException {
            int matches = 0;
            while (in.nextToken() != JsonToken.END_ARRAY) {
                matches += find(path, form, written) ? 1 : 0;
            }
            return matches;
        }
    }
}
