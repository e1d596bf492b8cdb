package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** {@code round}, {@code bround}, {@code ceil} and {@code floor}, with Spark's types. */
final class Rounding {
    /** No double has a digit further from the point. */
    private static final int MOST_PLACES = 400;

    private Rounding() {}

    static Typed toNearest(Call call, RoundingMode mode) {
        return toScale(call.defaults(1, Typed.Literal.of(0)).takes(NUMERIC, INT), mode);
    }

    /** @param function {@code ceil} or {@code floor} */
    static Typed directed(Call call, String function) {
        boolean up = function.equals("ceil");
        RoundingMode mode = up ? RoundingMode.CEILING : RoundingMode.FLOOR;
        DataType given = call.count(1, 2).type(0);
        if (call.size() == 2) {
            DataType decimal = given == FLOAT
                    ? new DataType.Decimal(14, 7)
                    : given == DOUBLE
                            ? new DataType.Decimal(30, 15)
                            : given.isNumeric() ? CommonTypes.asDecimal(given) : new DataType.Decimal(38, 18);
            return toScale(call.takes(decimal, INT), mode);
        }
        call.shownAs(call.name().equals("ceiling") ? "ceiling" : function.toUpperCase(Locale.ROOT));
        if (given.isIntegral()) {
            return call.cast(call.get(0), BIGINT);
        } else if (given instanceof DataType.Decimal decimal) {
            DataType type = decimal.scale() == 0 ? decimal : DataType.Decimal.bounded(decimal.wholeDigits() + 1, 0);
            return NumberCalls.either(
                    call,
                    type,
                    "CAST(" + function + "({0}) AS {type})",
                    a -> a.decimal(0).setScale(0, mode));
        }
        return NumberCalls.either(
                call.takes(DOUBLE),
                BIGINT,
                "CASE WHEN isnan({0}) THEN 0 WHEN {0} >= 9.223372036854775807e18 THEN " + Long.MAX_VALUE + " ELSE CAST("
                        + function
                        + "(CASE WHEN {0} < -9.223372036854775807e18 THEN -9.223372036854775807e18 ELSE {0} END) AS BIGINT) END",
                a -> (long) (up ? Math.ceil(a.floating(0)) : Math.floor(a.floating(0))));
    }

    private static Typed toScale(Call call, RoundingMode mode) {
        Long written = (Long) call.constant(1);
        int scale = written == null ? 0 : (int) Math.max(-MOST_PLACES, Math.min(MOST_PLACES, written));
        DataType given = call.type(0);
        DataType type = given instanceof DataType.Decimal decimal ? typeOf(decimal, scale) : given;
        if (written == null) {
            return NumberCalls.regardless(Typed.Literal.nullOf(type), call.get(0));
        } else if (scale >= 0 && given.isIntegral()) {
            return call.get(0);
        } else if (given instanceof DataType.Decimal decimal
                && scale >= (mode == RoundingMode.HALF_UP ? 0 : decimal.scale())) {
            return call.cast(call.get(0), type);
        }
        JavaCalls.Body body = NumberCalls.checked(call.name(), type, a -> rounded(a.value(0), scale, mode, type));
        if (given == DOUBLE && scale == 0 && mode == RoundingMode.HALF_UP) {
            // The sum leaves no negative zero.
            return NumberCalls.either(call, type, "round({0}) + 0e0", body);
        }
        return NumberCalls.mostly(
                call.name(),
                type,
                call.values(),
                given == DOUBLE && scale >= 0 && scale <= 15
                        ? "CASE WHEN " + NumberCalls.roundsPlainly(scale) + " THEN round({0} * 1e" + scale + ") / 1e"
                                + scale + " + 0e0 END"
                        : null,
                body);
    }

    private static DataType typeOf(DataType.Decimal given, int scale) {
        int kept = Math.max(0, Math.min(given.scale(), scale));
        return DataType.Decimal.bounded(Math.max(given.wholeDigits(), -scale) + 1 + kept, kept);
    }

    private static Object rounded(Object value, int scale, RoundingMode mode, DataType type) {
        if (value instanceof Double number) {
            if (!Double.isFinite(number)) {
                return number;
            }
            BigDecimal result = BigDecimal.valueOf(number).setScale(scale, mode);
            return type == FLOAT ? (double) result.floatValue() : result.doubleValue();
        }
        return value instanceof Long whole
                ? (Object) BigDecimal.valueOf(whole).setScale(scale, mode).longValueExact()
                : ((BigDecimal) value).setScale(scale, mode);
    }
}
