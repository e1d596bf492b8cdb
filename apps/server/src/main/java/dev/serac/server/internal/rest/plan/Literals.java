package dev.serac.server.internal.rest.plan;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.server.internal.reply.HttpError;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The constants of filters, as values of the type that they are compared with. */
final class Literals {
    /** Where a number lies that the type cannot hold. */
    enum Outside {
        BELOW,
        BETWEEN,
        ABOVE
    }

    /** Far more than any decimal has. A text such as 1e999999999 would take gigabytes to scale. */
    private static final int MAX_DIGITS = 100;

    private Literals() {}

    static boolean isLiteral(@Nullable Object expression) {
        return !(expression instanceof Map<?, ?> object) || "literal".equals(object.get("type"));
    }

    static @Nullable Object bare(@Nullable Object literal) {
        return literal instanceof Map<?, ?> object ? object.get("value") : literal;
    }

    /** An internal value, or an {@link Outside}. */
    static Object value(Field field, @Nullable Object literal) {
        Object given = bare(literal);
        Type type = field.type();
        try {
            if (given instanceof String || given instanceof Number || given instanceof Boolean) {
                Object value = convert(type, given);
                if (!Values.isNaN(value)) {
                    return value;
                }
            }
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException | InvalidInputException e) {
            throw unfit(field, given);
        }
        throw unfit(field, given);
    }

    private static Object convert(Type type, Object given) {
        return switch (type.kind()) {
            case INT -> whole(given, Integer.MIN_VALUE, Integer.MAX_VALUE, true);
            case LONG -> whole(given, Long.MIN_VALUE, Long.MAX_VALUE, false);
            // A client that has not bound its filter sends days, microseconds or nanoseconds.
            case DATE ->
                given instanceof Long days ? (Object) Math.toIntExact(days) : ValueJson.parse(type, given.toString());
            case TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                given instanceof Long ? given : ValueJson.parse(type, given.toString());
            case DECIMAL -> decimal(number(given), (Type.Decimal) type);
            default -> ValueJson.parse(type, given.toString());
        };
    }

    private static Object whole(Object given, long least, long most, boolean narrow) {
        BigDecimal number = number(given);
        if (number.compareTo(BigDecimal.valueOf(least)) < 0 || number.compareTo(BigDecimal.valueOf(most)) > 0) {
            return number.signum() < 0 ? Outside.BELOW : Outside.ABOVE;
        }
        if (number.stripTrailingZeros().scale() > 0) {
            return Outside.BETWEEN;
        }
        return narrow ? (Object) number.intValue() : (Object) number.longValue();
    }

    private static Object decimal(BigDecimal number, Type.Decimal type) {
        if (number.stripTrailingZeros().scale() > type.scale()) {
            return Outside.BETWEEN;
        }
        BigDecimal scaled = number.setScale(type.scale());
        return scaled.precision() <= type.precision() ? scaled : number.signum() < 0 ? Outside.BELOW : Outside.ABOVE;
    }

    private static BigDecimal number(Object given) {
        String text = given.toString();
        BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text);
        if (number == null || Math.abs((long) number.scale()) > MAX_DIGITS) {
            throw new IllegalArgumentException("too many digits");
        }
        return number;
    }

    private static HttpError unfit(Field field, @Nullable Object given) {
        return HttpError.badRequest("The filter compares the field '" + field.name() + "' of type " + field.type()
                + " with " + Values.prefix(String.valueOf(given), MAX_DIGITS)
                + ". Give a value of that type, and test for null and NaN with is-null and is-nan.");
    }
}
