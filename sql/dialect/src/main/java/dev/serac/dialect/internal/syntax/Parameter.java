package dev.serac.dialect.internal.syntax;

import dev.serac.data.Row;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code ?} stands for.
 *
 * @param type {@code unknown} for NULL
 * @param value an internal value
 */
public record Parameter(Type type, @Nullable Object value) {
    public static final Parameter NULL = new Parameter(Types.UNKNOWN, null);

    private static final int MOST_DIGITS = 38;
    private static final Map<Class<?>, Type> PLAIN = Map.ofEntries(
            Map.entry(Boolean.class, Types.BOOLEAN),
            Map.entry(Byte.class, Types.INT),
            Map.entry(Short.class, Types.INT),
            Map.entry(Integer.class, Types.INT),
            Map.entry(Long.class, Types.LONG),
            Map.entry(Float.class, Types.FLOAT),
            Map.entry(Double.class, Types.DOUBLE),
            Map.entry(String.class, Types.STRING),
            Map.entry(UUID.class, Types.UUID),
            Map.entry(byte[].class, Types.BINARY),
            Map.entry(LocalDate.class, Types.DATE),
            Map.entry(LocalTime.class, Types.TIME));

    /** From a value as a {@link Row} holds it. Its class gives the type. */
    public static Parameter of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        Type type = typeOf(value);
        return new Parameter(type, JavaValues.toInternal(type, value));
    }

    /**
     * Text for a timestamp that serves types with a zone and without. Its offset has seconds, which nobody writes. So a column takes what
     * it can hold of it, as of any timestamp, while it takes other text only whole.
     */
    public static String timestampText(OffsetDateTime time) {
        String text = JavaValues.text(time);
        return isTimestampText(text) ? text : text + ":00";
    }

    public static boolean isTimestampText(String text) {
        int sign = text.length() - "+00:00:00".length();
        return sign > 0
                && "+-".indexOf(text.charAt(sign)) >= 0
                && text.charAt(sign + 3) == ':'
                && text.charAt(sign + 6) == ':';
    }

    /** The narrowest type that holds all values of both. */
    public static Optional<Type> wider(Type left, Type right) {
        if (left.equals(right) || right.equals(Types.UNKNOWN)) {
            return Optional.of(left);
        }
        if (left.equals(Types.UNKNOWN)) {
            return Optional.of(right);
        }
        if (left instanceof Type.Decimal one && right instanceof Type.Decimal other) {
            int scale = Math.max(one.scale(), other.scale());
            int digits = Math.max(one.precision() - one.scale(), other.precision() - other.scale()) + scale;
            return digits > MOST_DIGITS ? Optional.empty() : Optional.of(Types.decimal(digits, scale));
        }
        if (left.isNested() && left.kind() == right.kind() && names(left).equals(names(right))) {
            List<Field> children = new ArrayList<>();
            for (int i = 0; i < left.children().size(); i++) {
                Field child = left.children().get(i);
                wider(child.type(), right.children().get(i).type())
                        .ifPresent(type -> children.add(child.withType(type)));
            }
            return children.size() == left.children().size()
                    ? Optional.of(left.withChildren(children))
                    : Optional.empty();
        }
        return List.of(
                        List.of(Types.INT, Types.LONG),
                        List.of(Types.TIMESTAMP, Types.TIMESTAMP_NS),
                        List.of(Types.TIMESTAMPTZ, Types.TIMESTAMPTZ_NS))
                .stream()
                .filter(pair -> pair.contains(left) && pair.contains(right))
                .map(pair -> pair.get(1))
                .findFirst();
    }

    /** The internal value in a {@link #wider} type. */
    public @Nullable Object as(Type wider) {
        Object plain = wider.equals(type) ? null : JavaValues.toJava(type, value);
        return plain == null ? value : JavaValues.toInternal(wider, plain);
    }

    private static List<String> names(Type type) {
        return type.children().stream().map(Field::name).toList();
    }

    private static Type typeOf(@Nullable Object value) {
        Type plain = value == null ? Types.UNKNOWN : PLAIN.get(value.getClass());
        if (plain != null) {
            return plain;
        }
        if (value instanceof BigDecimal number) {
            int scale = Math.max(0, number.scale());
            long digits = Math.max(0, (long) number.precision() - number.scale()) + scale;
            if (digits > MOST_DIGITS) {
                throw new InvalidInputException("The parameter " + number + " has more than " + MOST_DIGITS
                        + " digits, which no decimal holds. Round it, or give it as a double.");
            }
            return Types.decimal((int) Math.max(1, digits), scale);
        }
        if (value instanceof LocalDateTime time) {
            return hasNanos(time) ? Types.TIMESTAMP_NS : Types.TIMESTAMP;
        }
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return hasNanos((TemporalAccessor) value) ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMPTZ;
        }
        if (value instanceof List<?> list) {
            return Types.list(commonTo(list));
        }
        if (value instanceof Map<?, ?> map) {
            return Types.map(commonTo(map.keySet()), commonTo(map.values()));
        }
        if (value instanceof Row row) {
            return new Type.Struct(IntStream.range(0, row.size())
                    .mapToObj(i -> Field.optional(
                            row.names().isEmpty()
                                    ? "col" + (i + 1)
                                    : row.names().get(i),
                            typeOf(row.get(i))))
                    .toList());
        }
        throw new InvalidInputException("A parameter cannot be a "
                + (value == null ? null : value.getClass().getName())
                + ". Give a number, text, a java.time value, a UUID, bytes, a List, a Map or a Row.");
    }

    private static boolean hasNanos(TemporalAccessor time) {
        return time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    }

    private static Type commonTo(Collection<?> values) {
        return values.stream()
                .map(Parameter::typeOf)
                .reduce(
                        Types.UNKNOWN,
                        (left, right) -> wider(left, right)
                                .orElseThrow(() -> new InvalidInputException("A list or map in a parameter mixes "
                                        + left + " and " + right + ". Give its values one type.")));
    }
}
