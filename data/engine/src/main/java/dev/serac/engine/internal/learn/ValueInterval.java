package dev.serac.engine.internal.learn;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column for which an expression that keeps their order equals a constant. When there is none, {@code first} is the next
 * value above and {@code last} the next below.
 */
record ValueInterval(Object first, Object last) {
    /** Well within the dates and timestamps that DuckDB and Java have. */
    private static final long MOST_DAYS = 80_000_000;
    /** No zone's clocks have changed by so much, or been so far from UTC. */
    private static final Duration BEYOND_A_CHANGE = Duration.ofDays(4);

    /** Of a column of floats that is cast to double. */
    static ValueInterval ofFloats(double constant) {
        float nearest = (float) constant;
        return new ValueInterval(
                nearest < constant ? Math.nextUp(nearest) : nearest,
                nearest > constant ? Math.nextDown(nearest) : nearest);
    }

    /** The condition on the field that a comparison of the expression with a constant comes to. */
    static Expr solve(OrderedExpression expression, Field field, Condition.Op op, BigDecimal constant, ZoneId zone) {
        Type type = field.type();
        BigInteger most = mostUnits(type);
        int scale = type instanceof Type.Decimal decimal ? decimal.scale() : 0;
        int sign = expression.reversed() ? -1 : 1;
        ToIntFunction<BigInteger> side = units ->
                sign * expression.function().apply(new BigDecimal(units, scale)).compareTo(constant);
        try {
            if (most == null || side.applyAsInt(most.negate()) >= 0 || side.applyAsInt(most) <= 0) {
                return Expr.OPAQUE;
            }
            BigInteger first = least(units -> side.applyAsInt(units) >= 0, most);
            BigInteger last = least(units -> side.applyAsInt(units) > 0, most).subtract(BigInteger.ONE);
            Condition.Op test = expression.reversed() ? PlanConditions.flipped(op) : op;
            BigInteger margin = BigInteger.valueOf(
                    expression.zoned() && Values.isTimestamp(type)
                            ? Math.max(
                                    disorderAt(first.longValue(), type, zone), disorderAt(last.longValue(), type, zone))
                            : 0);
            if (margin.signum() == 0) {
                return of(type, first, last).condition(field, test);
            }
            ValueInterval wider = of(type, first.subtract(margin), last.add(margin));
            ValueInterval narrower = of(type, first.add(margin), last.subtract(margin));
            boolean strict = test == Condition.Op.LT || test == Condition.Op.GT;
            // Both bounds, so that its negation too rules files out.
            return Expr.or(
                    (strict ? wider : narrower).condition(field, test),
                    Expr.and((strict ? narrower : wider).condition(field, test), Expr.OPAQUE));
        } catch (ArithmeticException | DateTimeException | InvalidInputException outOfRange) {
            return Expr.OPAQUE;
        }
    }

    Expr condition(Field field, Condition.Op op) {
        return switch (op) {
            case LT, GE -> Condition.of(field, op, first);
            case LE, GT -> Condition.of(field, op, last);
            default ->
                first.equals(last)
                        ? Condition.of(field, op, first)
                        : Expr.and(condition(field, Condition.Op.GE), condition(field, Condition.Op.LE));
        };
    }

    private static ValueInterval of(Type column, BigInteger first, BigInteger last) {
        int scale = column instanceof Type.Decimal decimal ? decimal.scale() : 0;
        return new ValueInterval(
                PlanConstants.number(column, new BigDecimal(first, scale)),
                PlanConstants.number(column, new BigDecimal(last, scale)));
    }

    /** Finds by halving where a test starts to hold. It holds for {@code most}, and not for its negative. */
    private static BigInteger least(Predicate<BigInteger> test, BigInteger most) {
        BigInteger fails = most.negate();
        BigInteger holds = most;
        while (holds.subtract(fails).bitLength() > 1) {
            BigInteger middle = holds.add(fails).shiftRight(1);
            if (test.test(middle)) {
                holds = middle;
            } else {
                fails = middle;
            }
        }
        return holds;
    }

    /** How far the search goes on either side of zero, in the least steps of the type. */
    private static @Nullable BigInteger mostUnits(Type column) {
        return switch (column.kind()) {
            case INT -> BigInteger.valueOf(Integer.MAX_VALUE);
            case LONG, TIMESTAMP_NS, TIMESTAMPTZ_NS -> BigInteger.valueOf(Long.MAX_VALUE);
            case DECIMAL ->
                BigInteger.TEN.pow(((Type.Decimal) column).precision()).subtract(BigInteger.ONE);
            case DATE -> BigInteger.valueOf(MOST_DAYS);
            case TIMESTAMP, TIMESTAMPTZ -> BigInteger.valueOf(MOST_DAYS * Values.MICROS_PER_DAY);
            default -> null;
        };
    }

    /**
     * The microseconds around a timestamp within which a change of the clocks may mix up the order. That is about the time which is skipped
     * or repeated, and an hour on each side for rounding down.
     */
    private static long disorderAt(long micros, Type column, ZoneId zone) {
        Instant at = Instant.EPOCH.plus(Duration.of(micros, ChronoUnit.MICROS));
        ZoneRules rules = zone.getRules();
        for (ZoneOffsetTransition change = rules.nextTransition(at.minus(BEYOND_A_CHANGE));
                change != null && change.getInstant().isBefore(at.plus(BEYOND_A_CHANGE));
                change = rules.nextTransition(change.getInstant())) {
            Instant moment = Values.isZoned(column)
                    ? change.getInstant()
                    : change.getDateTimeBefore().toInstant(ZoneOffset.UTC);
            Duration size = change.getDuration().abs();
            Instant from = moment.minus(size.plusHours(1));
            Instant to = moment.plus(size.multipliedBy(2).plusHours(1));
            if (at.isAfter(from) && at.isBefore(to)) {
                return ChronoUnit.MICROS.between(from, to);
            }
        }
        return 0;
    }
}
