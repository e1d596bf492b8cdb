package dev.serac.format.internal.metadata;

import dev.serac.error.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A named setting with a default.
 *
 * @param expected what a valid value looks like, for messages
 * @param parser throws {@link IllegalArgumentException} for an invalid value
 */
public record Property<T>(String name, T defaultValue, String expected, Function<String, T> parser) {

    public static Property<Boolean> flag(String name, boolean defaultValue) {
        return new Property<>(
                name, defaultValue, "true or false", text -> Boolean.valueOf(oneOf(text, List.of("true", "false"))));
    }

    public static Property<Long> number(String name, long defaultValue, long least) {
        return new Property<>(
                name,
                defaultValue,
                "a whole number of at least " + least,
                text -> atLeast(Long.parseLong(text), least));
    }

    public static Property<Integer> count(String name, int defaultValue, int least) {
        return new Property<>(name, defaultValue, "a whole number of at least " + least, text ->
                (int) atLeast(Integer.parseInt(text), least));
    }

    /** A number above 0, and at most 1. */
    public static Property<Double> share(String name, double defaultValue) {
        return new Property<>(name, defaultValue, "a number above 0 and at most 1", text -> {
            double share = Double.parseDouble(text);
            if (share > 0 && share <= 1) {
                return share;
            }
            throw new IllegalArgumentException(text);
        });
    }

    /** One of some lower-case words, the first by default. */
    public static Property<String> choice(String name, String... choices) {
        return new Property<>(
                name, choices[0], "one of " + String.join(", ", choices), text -> oneOf(text, List.of(choices)));
    }

    /** Empty by default. */
    public static Property<String> text(String name) {
        return new Property<>(name, "", "text", text -> text);
    }

    public T in(Map<String, String> values) {
        return find(values).orElse(defaultValue);
    }

    public Optional<T> find(Map<String, String> values) {
        return Optional.ofNullable(values.get(name)).map(this::parse);
    }

    public Property<T> withDefault(T other) {
        return new Property<>(name, other, expected, parser);
    }

    /** For a family of properties whose name ends in a column's. */
    public Property<T> forColumn(String column) {
        return new Property<>(name + column, defaultValue, expected, parser);
    }

    public T parse(String text) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("'" + name + "' must be " + expected + ", not '" + text + "'.", e);
        }
    }

    private static long atLeast(long value, long least) {
        if (value < least) {
            throw new IllegalArgumentException(String.valueOf(value));
        }
        return value;
    }

    private static String oneOf(String text, List<String> choices) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (!choices.contains(lower)) {
            throw new IllegalArgumentException(text);
        }
        return lower;
    }
}
