package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;
import static dev.serac.dialect.internal.value.TimeText.MICROS_A_DAY;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.IntervalText;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The operators whose first side and result are intervals. */
final class IntervalArithmetic {
    private IntervalArithmetic() {}

    /** @param call of {@code +} or {@code -} */
    static Typed sum(Call call) {
        DataType type = call.unify();
        boolean adding = call.name().equals("+");
        if (type instanceof DataType.Interval interval) {
            return TimeCalls.either(
                    call,
                    type,
                    "{0} " + call.name() + " {1}",
                    a -> IntervalText.fitted(interval, sum(adding, a.whole(0), a.whole(1))));
        }
        return TimeCalls.java(call, type, a -> {
            long[] x = parts(a, 0);
            long[] y = parts(a, 1);
            return mixed(sum(adding, x[0], y[0]), sum(adding, x[1], y[1]), sum(adding, x[2], y[2]));
        });
    }

    static Typed negated(Call call, Typed value) {
        if (value.type() instanceof DataType.Interval type) {
            return TimeCalls.either(
                    call,
                    "negate",
                    List.of(value),
                    type,
                    Arithmetic.NEGATED,
                    a -> IntervalText.fitted(type, Math.negateExact(a.whole(0))));
        }
        return TimeCalls.either(call, "negate", List.of(value), INTERVAL, null, a -> {
            long[] parts = parts(a, 0);
            return mixed(-parts[0], -parts[1], Math.negateExact(parts[2]));
        });
    }

    /** @param call of {@code *} or {@code /}, whose first side is an interval */
    static Typed scaled(Call call) {
        boolean dividing = call.name().equals("/");
        if (!(call.type(0) instanceof DataType.Interval interval)) {
            call.expect(1, DOUBLE).shown((dividing ? "divide" : "multiply") + "_interval({0}, {1})");
            return TimeCalls.java(call, INTERVAL, a -> scaledMixed(parts(a, 0), a.floating(1), dividing));
        }
        call.expect(1, NUMERIC).shown("({0} " + call.name() + " {1})");
        return TimeCalls.either(
                call,
                interval.widest(),
                !dividing && call.type(1).isIntegral() ? "CAST(CAST({0} AS BIGINT) * {1} AS {type})" : null,
                a -> IntervalText.fitted(interval, rounded(a.whole(0), (Number) a.value(1), dividing)));
    }

    /** The months, days and microseconds of an argument of the type INTERVAL. */
    static long[] parts(Arguments a, int index) {
        return a.list(index).stream().mapToLong(Long.class::cast).toArray();
    }

    /** Halves are rounded away from zero. */
    private static long rounded(long amount, Number factor, boolean dividing) {
        if (factor instanceof Double number) {
            double result = scaledFloating((double) amount, number.doubleValue(), dividing);
            if (!Double.isFinite(result)) {
                throw new ArithmeticException();
            }
            return new BigDecimal(result).setScale(0, RoundingMode.HALF_UP).longValueExact();
        }
        checkDivisor(factor.doubleValue(), dividing);
        BigDecimal exact = factor instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(factor.longValue());
        return (dividing
                        ? BigDecimal.valueOf(amount).divide(exact, 0, RoundingMode.HALF_UP)
                        : BigDecimal.valueOf(amount).multiply(exact).setScale(0, RoundingMode.HALF_UP))
                .longValueExact();
    }

    /** A part of a month is dropped, and a part of a day becomes microseconds. */
    private static List<Long> scaledMixed(long[] parts, double factor, boolean dividing) {
        double days = scaledFloating((double) parts[1], factor, dividing);
        return mixed(
                (long) scaledFloating((double) parts[0], factor, dividing),
                (long) days,
                Math.round(scaledFloating((double) parts[2], factor, dividing) + MICROS_A_DAY * (days - (int) days)));
    }

    private static double scaledFloating(double amount, double factor, boolean dividing) {
        checkDivisor(factor, dividing);
        return dividing ? amount / factor : amount * factor;
    }

    private static void checkDivisor(double factor, boolean dividing) {
        if (dividing && factor == 0) {
            throw new InvalidInputException(
                    ErrorCode.INTERVAL_DIVIDED_BY_ZERO,
                    "An interval is divided by zero. try_divide gives NULL instead.");
        }
    }

    private static long sum(boolean adding, long x, long y) {
        return adding ? Math.addExact(x, y) : Math.subtractExact(x, y);
    }

    private static List<Long> mixed(long months, long days, long micros) {
        return List.of((long) Math.toIntExact(months), (long) Math.toIntExact(days), micros);
    }
}
