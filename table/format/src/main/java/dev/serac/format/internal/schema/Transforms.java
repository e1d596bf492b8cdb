package dev.serac.format.internal.schema;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What each partition transform means. */
public final class Transforms {
    /** The transforms of the spec, and the rest. */
    public enum Kind {
        IDENTITY,
        BUCKET,
        TRUNCATE,
        YEAR,
        MONTH,
        DAY,
        HOUR,
        VOID,
        UNKNOWN
    }

    private Transforms() {}

    public static Kind kindOf(Transform transform) {
        return switch (transform.name()) {
            case "identity" -> Kind.IDENTITY;
            case "bucket" -> Kind.BUCKET;
            case "truncate" -> Kind.TRUNCATE;
            case "year" -> Kind.YEAR;
            case "month" -> Kind.MONTH;
            case "day" -> Kind.DAY;
            case "hour" -> Kind.HOUR;
            case "void" -> Kind.VOID;
            default -> Kind.UNKNOWN;
        };
    }

    /** An unknown transform keeps its whole text as its name. */
    public static Transform parse(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        for (String name : List.of("bucket", "truncate")) {
            if (lower.startsWith(name + "[") && lower.endsWith("]")) {
                return new Transform(
                        name,
                        Integer.parseInt(lower.substring(name.length() + 1, lower.length() - 1)
                                .strip()));
            }
        }
        Transform plain = new Transform(lower, 0);
        return kindOf(plain) == Kind.UNKNOWN ? new Transform(text, 0) : plain;
    }

    /** Whether Serac can compute the field. With several sources, even a known name is another function. */
    public static boolean isKnown(PartitionField field) {
        return field.sourceIds().size() == 1 && kindOf(field.transform()) != Kind.UNKNOWN;
    }

    public static boolean accepts(Transform transform, Type source) {
        Type.Kind type = source.kind();
        boolean primitive = !source.isNested() && type != Type.Kind.VARIANT && !Values.isShape(source);
        return switch (kindOf(transform)) {
            case IDENTITY -> primitive;
            case BUCKET ->
                primitive && type != Type.Kind.BOOLEAN && type != Type.Kind.UNKNOWN && !Values.isFloating(source);
            case TRUNCATE ->
                type == Type.Kind.INT
                        || type == Type.Kind.LONG
                        || type == Type.Kind.DECIMAL
                        || type == Type.Kind.STRING
                        || type == Type.Kind.BINARY;
            case YEAR, MONTH, DAY -> type == Type.Kind.DATE || Values.isTimestamp(source);
            case HOUR -> Values.isTimestamp(source);
            case VOID -> true;
            case UNKNOWN -> false;
        };
    }

    public static Type resultType(Transform transform, Type source) {
        return switch (kindOf(transform)) {
            case IDENTITY, TRUNCATE, VOID -> source;
            case BUCKET, YEAR, MONTH, HOUR -> Types.INT;
            case DAY -> Types.DATE;
            case UNKNOWN -> Types.UNKNOWN;
        };
    }

    public static @Nullable Object apply(Transform transform, Type source, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (kindOf(transform)) {
            case IDENTITY -> value;
            case BUCKET -> (hash(source, value) & Integer.MAX_VALUE) % transform.parameter();
            case TRUNCATE -> truncate(value, transform.parameter());
            case YEAR -> LocalDate.ofEpochDay(days(source, value)).getYear() - 1970;
            case MONTH -> {
                LocalDate date = LocalDate.ofEpochDay(days(source, value));
                yield (date.getYear() - 1970) * 12 + date.getMonthValue() - 1;
            }
            case DAY -> days(source, value);
            case HOUR -> (int) Math.floorDiv(micros(source, value), Values.MICROS_PER_HOUR);
            case VOID -> null;
            case UNKNOWN ->
                throw new UnsupportedFeatureException("Serac does not know the transform '" + transform + "'.");
        };
    }

    public static int hash(Type source, Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return Murmur3.hash(micros(source, value));
        }
        return Murmur3.hash(ValueBytes.encode(value));
    }

    /** A partition value as folder names show it. */
    public static String text(Transform transform, Type result, @Nullable Object value) {
        if (value == null) {
            return "null";
        }
        return switch (kindOf(transform)) {
            case YEAR -> String.valueOf(1970 + (Integer) value);
            case MONTH -> YearMonth.of(1970, 1).plusMonths((Integer) value).toString();
            case HOUR ->
                LocalDate.ofEpochDay(Math.floorDiv((Integer) value, 24))
                        + String.format(Locale.ROOT, "-%02d", Math.floorMod((Integer) value, 24));
            default -> Values.text(result, value);
        };
    }

    private static Object truncate(Object value, int width) {
        if (value instanceof Integer number) {
            return number - Math.floorMod(number, width);
        }
        if (value instanceof Long number) {
            return number - Math.floorMod(number, width);
        }
        if (value instanceof BigDecimal number) {
            BigInteger unscaled = number.unscaledValue();
            return new BigDecimal(unscaled.subtract(unscaled.mod(BigInteger.valueOf(width))), number.scale());
        }
        return value instanceof String text ? Values.prefix(text, width) : ((Bytes) value).prefix(width);
    }

    private static int days(Type source, Object value) {
        return value instanceof Integer days ? days : (int) Math.floorDiv(micros(source, value), Values.MICROS_PER_DAY);
    }

    private static long micros(Type source, Object value) {
        long number = ((Number) value).longValue();
        return Values.isNanos(source) ? Math.floorDiv(number, 1000) : number;
    }
}
