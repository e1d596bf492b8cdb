package dev.serac.dialect.internal.value;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What casts mean, on single values in the form that {@code Literal} describes. The engine's own casts are used where they agree. */
public final class ValueCasts {
    private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9]+");

    private ValueCasts() {}

    /** Whether CAST takes these types. */
    public static boolean isAllowed(DataType from, DataType to) {
        if (from.isShapedLike(to)) {
            return IntStream.range(0, from.parts().size())
                    .allMatch(i -> isAllowed(from.parts().get(i), to.parts().get(i)));
        }
        boolean exactFrom = from.isNumeric() && !from.isFloating();
        boolean exactTo = to.isNumeric() && !to.isFloating();
        return from.isAssignableTo(to)
                || to == STRING
                || (from == STRING && !to.isNested() && to != VOID)
                || (from.isNumeric() && (to == BOOLEAN || to == TIMESTAMP))
                || ((from == BOOLEAN || from == TIMESTAMP) && to.isNumeric())
                || (exactFrom && to instanceof DataType.Interval)
                || ((from instanceof DataType.Interval || from == TIME) && exactTo);
    }

    /** Spark makes a double of a decimal with more digits than a BIGINT on the way to a smaller integer, so 0.99999999999999999999 gives 1. */
    public static boolean goesByDouble(DataType from, DataType to) {
        return from instanceof DataType.Decimal decimal
                && decimal.precision() > 18
                && decimal.scale() > 0
                && to.isIntegral()
                && to != BIGINT;
    }

    /** The types are not nested, unless the target is text. */
    public static @Nullable Object cast(Object value, DataType from, DataType to, SessionClock clock) {
        try {
            return to == STRING
                    ? text(value, from, clock)
                    : from == STRING ? parsed((String) value, to, clock) : converted(value, from, to, clock);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            boolean tooLarge = e instanceof ArithmeticException && (from != STRING || to instanceof DataType.Decimal);
            ErrorCode code = !tooLarge
                    ? ErrorCode.CAST_INVALID_INPUT
                    : to instanceof DataType.Decimal ? ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE : ErrorCode.CAST_OVERFLOW;
            throw new InvalidInputException(
                    code,
                    "The value '" + text(value, from, clock) + "' " + (tooLarge ? "does not fit in " : "is no valid ")
                            + to.sql() + ". try_cast gives NULL for such values.");
        }
    }

    public static String text(@Nullable Object value, DataType type, SessionClock clock) {
        if (value instanceof Long number) {
            return type == DATE
                    ? LocalDate.ofEpochDay(number).toString()
                    : type == TIME
                            ? TimeText.time(number)
                            : type.isTimestamp()
                                    ? TimeText.timestamp(number, clock.zoneOf(type))
                                    : type instanceof DataType.Interval interval
                                            ? IntervalText.literal(interval, number)
                                            : number.toString();
        } else if (value instanceof List<?> items) {
            return textOfParts(items, type, clock);
        } else if (value instanceof Bytes bytes) {
            return utf8(bytes.array());
        }
        return value instanceof BigDecimal decimal
                ? decimal.toPlainString()
                : value instanceof Double number && type == FLOAT
                        ? Float.toString(number.floatValue())
                        : String.valueOf(value);
    }

    /** @throws ArithmeticException if the number, once rounded, does not fit */
    public static BigDecimal fitted(BigDecimal number, DataType.Decimal type) {
        long wholeDigits = (long) number.precision() - number.scale();
        // Rounding a number with an outlandish exponent would take all memory.
        BigDecimal rounded = number.signum() == 0 || wholeDigits < -type.scale()
                ? BigDecimal.ZERO.setScale(type.scale(), RoundingMode.UNNECESSARY)
                : wholeDigits > type.wholeDigits() ? null : number.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded == null || rounded.precision() > type.precision()) {
            throw new ArithmeticException();
        }
        return rounded;
    }

    /** @throws ArithmeticException if the number does not fit */
    public static long fitted(long number, DataType integral) {
        if (number
                != (integral == TINYINT
                        ? (byte) number
                        : integral == SMALLINT ? (short) number : integral == INT ? (int) number : number)) {
            throw new ArithmeticException();
        }
        return number;
    }

    /** Spark's text may hold any bytes, and the engine's may not. */
    private static String utf8(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
            throw new UnsupportedFeatureException(
                    "Serac does not support a cast to STRING of bytes that are not UTF-8. Use make_valid_utf8, decode or hex.");
        }
        return text;
    }

    private static String textOfParts(List<?> items, DataType type, SessionClock clock) {
        List<DataType> parts = type.parts();
        if (type == INTERVAL) {
            return IntervalText.words((Long) items.get(0), (Long) items.get(1), (Long) items.get(2));
        } else if (type instanceof DataType.ArrayOf) {
            return items.stream().map(item -> text(item, parts.get(0), clock)).collect(joining(", ", "[", "]"));
        } else if (type instanceof DataType.MapOf) {
            return items.stream()
                    .map(entry -> text(((List<?>) entry).get(0), parts.get(0), clock) + " -> "
                            + text(((List<?>) entry).get(1), parts.get(1), clock))
                    .collect(joining(", ", "{", "}"));
        }
        return IntStream.range(0, parts.size())
                .mapToObj(i -> text(items.get(i), parts.get(i), clock))
                .collect(joining(", ", "{", "}"));
    }

    private static @Nullable Object parsed(String whole, DataType to, SessionClock clock) {
        String text = to.isNumeric() && !to.isIntegral() ? whole.trim() : TimeText.trimmed(whole);
        if (to.isIntegral()) {
            return fitted(Long.parseLong(WHOLE.matcher(text).matches() ? text : ""), to);
        } else if (to instanceof DataType.Decimal decimal) {
            return fitted(new BigDecimal(text), decimal);
        } else if (to instanceof DataType.Interval interval) {
            return IntervalText.parse(text, interval);
        }
        return switch ((DataType.Simple) to) {
            case BINARY -> Bytes.wrap(whole.getBytes(UTF_8));
            case DATE -> TimeText.parseDate(text);
            case TIME -> TimeText.parseTime(text);
            case TIMESTAMP, TIMESTAMP_NTZ ->
                TimeText.parseTimestamp(text, to == TIMESTAMP ? clock.zone() : null, clock.now());
            case FLOAT, DOUBLE ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
                    case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                    case "nan" -> Double.NaN;
                    default -> to == FLOAT ? (double) Float.parseFloat(text) : Double.parseDouble(text);
                };
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "t", "true", "y", "yes", "1" -> true;
                    case "f", "false", "n", "no", "0" -> false;
                    default -> throw new IllegalArgumentException();
                };
            case INTERVAL -> IntervalText.parseMixed(text);
            default -> throw new IllegalStateException("No text is cast to " + to);
        };
    }

    private static @Nullable Object converted(Object value, DataType from, DataType to, SessionClock clock) {
        if (from.isDateOrTimestamp() && to.isDateOrTimestamp()) {
            LocalDateTime local = from == DATE
                    ? LocalDate.ofEpochDay((Long) value).atStartOfDay()
                    : TimeText.local((Long) value, clock.zoneOf(from));
            return to == DATE ? local.toLocalDate().toEpochDay() : TimeText.micros(local, clock.zoneOf(to));
        } else if (from instanceof DataType.Interval interval) {
            long amount = (Long) value;
            if (to instanceof DataType.Interval target) {
                return truncated(amount, target);
            }
            return interval.last() == IntervalUnit.SECOND
                    ? fromExact(BigDecimal.valueOf(amount, 6), to)
                    : converted(amount / interval.last().size(), BIGINT, to, clock);
        } else if (from == TIME) {
            return fromExact(BigDecimal.valueOf((Long) value, 6), to);
        } else if (from == TIMESTAMP) {
            return to.isIntegral()
                    ? converted(Math.floorDiv((Long) value, 1_000_000L), BIGINT, to, clock)
                    : to.isFloating()
                            ? converted((Long) value / 1e6, DOUBLE, to, clock)
                            : fromExact(BigDecimal.valueOf((Long) value, 6), to);
        } else if (value instanceof BigDecimal seconds && to == TIMESTAMP) {
            // Spark rounds to 34 digits, and keeps the low 64 bits.
            return seconds.movePointRight(6).round(MathContext.DECIMAL128).longValue();
        } else if (value instanceof Double || goesByDouble(from, to)) {
            return fromFloating(((Number) value).doubleValue(), to);
        }
        return fromExact(
                value instanceof BigDecimal exact
                        ? exact
                        : BigDecimal.valueOf(value instanceof Boolean truth ? (truth ? 1 : 0) : (Long) value),
                to);
    }

    private static long truncated(long amount, DataType.Interval type) {
        return type.last() == IntervalUnit.SECOND
                ? amount
                : amount - amount % type.last().size();
    }

    /** NaN and the infinities give NULL as decimals. */
    private static @Nullable Object fromFloating(double number, DataType to) {
        if (to.isFloating()) {
            return to == FLOAT ? (double) (float) number : number;
        } else if (to == BOOLEAN) {
            return number != 0;
        } else if (to instanceof DataType.Decimal decimal) {
            return Double.isFinite(number) ? fitted(BigDecimal.valueOf(number), decimal) : null;
        } else if (to == TIMESTAMP && !Double.isFinite(number)) {
            throw new IllegalArgumentException();
        }
        double scaled = to == TIMESTAMP ? number * 1e6 : number;
        if (!(scaled >= -0x1p63 && scaled <= 0x1p63)) {
            throw new ArithmeticException();
        }
        return fitted((long) scaled, to);
    }

    private static Object fromExact(BigDecimal number, DataType to) {
        if (to instanceof DataType.Decimal decimal) {
            return fitted(number, decimal);
        } else if (to instanceof DataType.Interval interval) {
            // A fraction of the last unit is kept, though the type does not show it.
            return IntervalText.fitted(
                    interval,
                    number.multiply(BigDecimal.valueOf(interval.last().size()))
                            .setScale(0, RoundingMode.HALF_UP)
                            .longValueExact());
        } else if (to.isFloating()) {
            return to == FLOAT ? (double) number.floatValue() : number.doubleValue();
        } else if (to == BOOLEAN) {
            return number.signum() != 0;
        }
        return fitted(
                (to == TIMESTAMP ? number.movePointRight(6) : number)
                        .toBigInteger()
                        .longValueExact(),
                to);
    }
}
