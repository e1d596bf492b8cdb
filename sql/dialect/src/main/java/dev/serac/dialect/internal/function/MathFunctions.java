package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.DAY_TIME_INTERVAL;
import static dev.serac.dialect.internal.type.TypeGroup.YEAR_MONTH_INTERVAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Functions on numbers. Powers, logarithms and angles are Java's, since those of the C library differ from Spark's in the last digit. */
final class MathFunctions {
    static final String NAMES =
            "round bround ceil ceiling floor rint sign signum sqrt cbrt hypot pow power exp expm1 ln log log10 log2 log1p e pi"
                    + " sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh asinh acosh atanh degrees radians factorial isnan nanvl width_bucket";

    /** The square of a number from here on is no double. */
    private static final double HUGE = Math.sqrt(Double.MAX_VALUE);

    private MathFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "round" -> Rounding.toNearest(call, RoundingMode.HALF_UP);
            case "bround" -> Rounding.toNearest(call, RoundingMode.HALF_EVEN);
            case "ceil", "ceiling" -> Rounding.directed(call, "ceil");
            case "floor" -> Rounding.directed(call, "floor");
            case "rint" ->
                NumberCalls.either(
                        call.takes(DOUBLE),
                        DOUBLE,
                        "CASE WHEN abs({0} - trunc({0})) = 5e-1 THEN 2 * round({0} / 2) ELSE round({0}) END",
                        a -> Math.rint(a.floating(0)));
            case "sign" -> sign(call);
            case "signum" -> sign(inCapitals(call));
            case "sqrt" ->
                NumberCalls.either(inCapitals(call).takes(DOUBLE), DOUBLE, "sqrt({0})", a -> Math.sqrt(a.floating(0)));
            case "cbrt" -> unary(call, Math::cbrt);
            case "hypot" ->
                inCapitals(call).takes(DOUBLE, DOUBLE).java(DOUBLE, a -> Math.hypot(a.floating(0), a.floating(1)));
            case "pow" -> power(call);
            case "power" -> power(inCapitals(call));
            case "exp" -> unary(call, StrictMath::exp);
            case "expm1" -> unary(call, StrictMath::expm1);
            case "ln" -> logarithm(call, 0, StrictMath::log);
            case "log" ->
                call.count(1, 2).size() == 1
                        ? logarithm(call.shown("LOG(E(), {0})"), 0, StrictMath::log)
                        : inCapitals(call)
                                .takes(DOUBLE, DOUBLE)
                                .java(
                                        DOUBLE,
                                        a -> a.floating(0) <= 0 || a.floating(1) <= 0
                                                ? null
                                                : (Object) (StrictMath.log(a.floating(1))
                                                        / StrictMath.log(a.floating(0))));
            case "log10" -> logarithm(inCapitals(call), 0, StrictMath::log10);
            case "log2" -> logarithm(inCapitals(call), 0, x -> StrictMath.log(x) / StrictMath.log(2));
            case "log1p" -> logarithm(inCapitals(call), -1, StrictMath::log1p);
            case "e" -> inCapitals(call).takes().java(DOUBLE, a -> Math.E);
            case "pi" -> inCapitals(call).takes().java(DOUBLE, a -> Math.PI);
            case "sin" -> unary(call, Math::sin);
            case "cos" -> unary(call, Math::cos);
            case "tan" -> unary(call, Math::tan);
            case "cot" -> unary(call, x -> 1 / Math.tan(x));
            case "sec" -> unary(call, x -> 1 / Math.cos(x));
            case "csc" -> unary(call, x -> 1 / Math.sin(x));
            case "asin" -> unary(call, Math::asin);
            case "acos" -> unary(call, Math::acos);
            case "atan" -> unary(call, Math::atan);
            // The sums leave no negative zero.
            case "atan2" ->
                inCapitals(call)
                        .takes(DOUBLE, DOUBLE)
                        .java(DOUBLE, a -> Math.atan2(a.floating(0) + 0.0, a.floating(1) + 0.0));
            case "sinh" -> unary(call, Math::sinh);
            case "cosh" -> unary(call, Math::cosh);
            case "tanh" -> unary(call, Math::tanh);
            case "asinh" ->
                unary(
                        call,
                        x -> Math.abs(x) >= HUGE
                                ? Math.copySign(logOfTwice(Math.abs(x)), x)
                                : StrictMath.log(x + Math.sqrt(x * x + 1)));
            case "acosh" ->
                unary(
                        call,
                        x -> x < 1 ? Double.NaN : x >= HUGE ? logOfTwice(x) : StrictMath.log(x + Math.sqrt(x * x - 1)));
            case "atanh" -> unary(call, x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2);
            case "degrees" -> times(call, Math.toDegrees(1));
            case "radians" -> times(call, Math.toRadians(1));
            case "factorial" ->
                call.takes(INT)
                        .java(
                                BIGINT,
                                a -> a.whole(0) < 0 || a.whole(0) > 20
                                        ? null
                                        : (Object) LongStream.rangeClosed(1, a.whole(0))
                                                .reduce(1, Math::multiplyExact));
            case "isnan" -> call.takes(DOUBLE.or(FLOAT)).sql(BOOLEAN, "coalesce(isnan({0}), false)");
            case "nanvl" -> unlessNan(call.count(2, 2));
            case "width_bucket" -> widthBucket(call.count(4, 4));
            default -> throw call.notOfFamily();
        };
    }

    private static Call inCapitals(Call call) {
        return call.shownAs(call.name().toUpperCase(Locale.ROOT));
    }

    private static Typed unary(Call call, DoubleUnaryOperator function) {
        return inCapitals(call).takes(DOUBLE).java(DOUBLE, a -> function.applyAsDouble(a.floating(0)));
    }

    /** Gives NULL up to the bound. */
    private static Typed logarithm(Call call, double bound, DoubleUnaryOperator function) {
        return call.takes(DOUBLE)
                .java(DOUBLE, a -> a.floating(0) <= bound ? null : (Object) function.applyAsDouble(a.floating(0)));
    }

    private static double logOfTwice(double x) {
        return StrictMath.log(x) + StrictMath.log(2);
    }

    private static Typed times(Call call, double factor) {
        return call.other("*", inCapitals(call).takes(DOUBLE).get(0), new Typed.Literal(DOUBLE, factor));
    }

    private static Typed power(Call call) {
        boolean square = call.takes(DOUBLE, DOUBLE).get(1).equals(new Typed.Literal(DOUBLE, 2.0));
        return NumberCalls.either(
                call, DOUBLE, square ? "{0} * {0}" : null, a -> StrictMath.pow(a.floating(0), a.floating(1)));
    }

    private static Typed sign(Call call) {
        call.takes(DOUBLE.or(YEAR_MONTH_INTERVAL).or(DAY_TIME_INTERVAL));
        return NumberCalls.either(
                call,
                DOUBLE,
                "CAST(CASE WHEN {0} = 0 OR isnan(CAST({0} AS DOUBLE)) THEN {0} ELSE sign({0}) END AS DOUBLE)",
                a -> Math.signum(((Number) a.value(0)).doubleValue()));
    }

    private static Typed unlessNan(Call call) {
        DataType type = call.type(0) == FLOAT && (call.type(1) == FLOAT || call.type(1) == VOID) ? FLOAT : DOUBLE;
        call.takes(type, type);
        return Typed.sql(type, "CASE WHEN isnan({0}) THEN {1} ELSE {2} END", call.get(0), call.get(1), call.get(0));
    }

    private static Typed widthBucket(Call call) {
        DataType type = call.values().stream()
                .limit(3)
                .map(Typed::type)
                .filter(DataType.Interval.class::isInstance)
                .<DataType>map(interval -> ((DataType.Interval) interval).widest())
                .findFirst()
                .orElse(DOUBLE);
        return call.takes(type, type, type, BIGINT)
                .java(
                        BIGINT,
                        a -> bucket(
                                ((Number) a.value(0)).doubleValue(),
                                ((Number) a.value(1)).doubleValue(),
                                ((Number) a.value(2)).doubleValue(),
                                a.whole(3)));
    }

    private static @Nullable Long bucket(double value, double start, double end, long count) {
        if (count <= 0
                || count == Long.MAX_VALUE
                || Double.isNaN(value)
                || start == end
                || !Double.isFinite(start)
                || !Double.isFinite(end)) {
            return null;
        } else if (start > end) {
            return bucket(-value, -start, -end, count);
        }
        return value < start
                ? 0
                : value >= end ? count + 1 : (long) ((double) count * (value - start) / (end - start)) + 1;
    }
}
