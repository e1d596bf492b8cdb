package dev.serac.format.internal.value;

import static java.util.Objects.requireNonNull;

import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Order and text of internal values.
 *
 * <p>Inside Serac a value is the number that the spec stores: a date is an {@code Integer} of days, a time or timestamp a
 * {@code Long} of its unit. Binary, fixed and shapes are {@link Bytes}, a variant is JSON text, a struct is a {@code List}
 * in field order, and the rest are as in {@code Row}.
 */
public final class Values {
    public static final long MICROS_PER_HOUR = 3_600_000_000L;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

    private Values() {}

    /** SQL's order of two values of one type: the zeros are equal, NaN is greatest, text goes by code point. */
    public static int compare(Object left, Object right) {
        if (left instanceof Long value) {
            return value.compareTo((Long) right);
        }
        if (left instanceof Integer value) {
            return value.compareTo((Integer) right);
        }
        if (left instanceof String value) {
            return compareText(value, (String) right);
        }
        if (left instanceof Double || left instanceof Float) {
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        }
        if (left instanceof BigDecimal value) {
            return value.compareTo((BigDecimal) right);
        }
        if (left instanceof Bytes value) {
            return value.compareTo((Bytes) right);
        }
        if (left instanceof UUID value) {
            UUID other = (UUID) right;
            int high = Long.compareUnsigned(value.getMostSignificantBits(), other.getMostSignificantBits());
            return high != 0
                    ? high
                    : Long.compareUnsigned(value.getLeastSignificantBits(), other.getLeastSignificantBits());
        }
        return ((Boolean) left).compareTo((Boolean) right);
    }

    /** The order of bounds, where -0.0 comes before +0.0. */
    public static int compareBounds(Object left, Object right) {
        if (left instanceof Double || left instanceof Float) {
            return Double.compare(((Number) left).doubleValue(), ((Number) right).doubleValue());
        }
        return compare(left, right);
    }

    public static Object min(@Nullable Object least, Object value) {
        return least == null || compareBounds(value, least) < 0 ? value : least;
    }

    public static Object max(@Nullable Object most, Object value) {
        return most == null || compareBounds(value, most) > 0 ? value : most;
    }

    public static boolean isNaN(@Nullable Object value) {
        return (value instanceof Double wide && wide.isNaN()) || (value instanceof Float narrow && narrow.isNaN());
    }

    public static boolean isFloating(Type type) {
        return type.kind() == Type.Kind.FLOAT || type.kind() == Type.Kind.DOUBLE;
    }

    public static boolean isNanos(Type type) {
        return type.kind() == Type.Kind.TIMESTAMP_NS || type.kind() == Type.Kind.TIMESTAMPTZ_NS;
    }

    public static boolean isZoned(Type type) {
        return type.kind() == Type.Kind.TIMESTAMPTZ || type.kind() == Type.Kind.TIMESTAMPTZ_NS;
    }

    public static boolean isTimestamp(Type type) {
        return isNanos(type) || isZoned(type) || type.kind() == Type.Kind.TIMESTAMP;
    }

    public static boolean isShape(Type type) {
        return type.kind() == Type.Kind.GEOMETRY || type.kind() == Type.Kind.GEOGRAPHY;
    }

    /** A value written under an older type of its column, as the type that the column was promoted to. */
    public static Object promote(Type type, Object value) {
        if (value instanceof Integer narrow) {
            return switch (type.kind()) {
                case LONG -> Long.valueOf(narrow);
                case TIMESTAMP -> Long.valueOf(Math.multiplyExact(MICROS_PER_DAY, narrow));
                case TIMESTAMP_NS -> Long.valueOf(Math.multiplyExact(MICROS_PER_DAY * 1000, narrow));
                default -> value;
            };
        }
        if (value instanceof Float narrow && type.kind() == Type.Kind.DOUBLE) {
            return narrow.doubleValue();
        }
        return value;
    }

    /** The first code points of a text. */
    public static String prefix(String text, int codePoints) {
        return text.length() <= codePoints || text.codePointCount(0, text.length()) <= codePoints
                ? text
                : text.substring(0, text.offsetByCodePoints(0, codePoints));
    }

    /** A value that is not nested as people read it: ISO 8601 for times, hex for bytes. */
    public static String text(Type type, Object value) {
        return value instanceof Bytes
                ? value.toString()
                : JavaValues.text(requireNonNull(JavaValues.toJava(type, value)));
    }

    private static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            char a = left.charAt(i);
            char b = right.charAt(i);
            if (a != b) {
                // A surrogate starts a code point above every other char.
                return Character.isSurrogate(a) == Character.isSurrogate(b) ? a - b : Character.isSurrogate(a) ? 1 : -1;
            }
        }
        return left.length() - right.length();
    }
}
