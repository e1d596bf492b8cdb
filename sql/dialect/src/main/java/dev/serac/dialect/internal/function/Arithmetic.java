package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.DAY_TIME_INTERVAL;
import static dev.serac.dialect.internal.type.TypeGroup.DECIMAL;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;
import static dev.serac.dialect.internal.type.TypeGroup.YEAR_MONTH_INTERVAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** The operators on numbers. Those on dates and intervals are in {@link TimeArithmetic}. */
final class Arithmetic {
    static final String NAMES =
            "+ - * / % mod pmod div negate negative positive abs try_add try_subtract try_multiply try_divide try_mod";

    /** DuckDB's own negation of a constant evaluates it at once, and widens the least integer. */
    static final String NEGATED = "subtract(CAST(0 AS {type}), {0})";

    private static final Expected SIGNED = NUMERIC.or(DAY_TIME_INTERVAL).or(YEAR_MONTH_INTERVAL);
    private static final String DIVISION_BY_ZERO = "Division by zero. try_divide gives NULL instead.";
    private static final String REMAINDER_BY_ZERO = "Remainder by zero. try_mod gives NULL instead.";

    private Arithmetic() {}

    static Typed resolve(Call call) {
        String name = call.name();
        return switch (name) {
            case "+", "-", "*", "/" -> {
                call.count(2, 2).shown("({0} " + name + " {1})");
                yield hasTimes(call) ? TimeArithmetic.resolve(call) : ofNumbers(call, name);
            }
            case "%" -> ofNumbers(call.count(2, 2).shown("({0} % {1})"), name);
            case "mod" -> ofNumbers(call.count(2, 2), "%");
            case "pmod" -> ofNumbers(call.count(2, 2), name);
            case "div" -> wholeQuotient(call.count(2, 2).shown("({0} div {1})"));
            case "positive" -> call.takes(SIGNED.or(INTERVAL)).shown("(+ {0})").get(0);
            case "negate" -> negated(call.takes(SIGNED.or(INTERVAL)).shown("(- {0})"));
            case "negative" -> negated(call.takes(SIGNED.or(INTERVAL)));
            case "abs" -> absolute(call.takes(SIGNED));
            case "try_add" -> orNull(call, "+");
            case "try_subtract" -> orNull(call, "-");
            case "try_multiply" -> orNull(call, "*");
            case "try_divide" -> orNull(call, "/");
            case "try_mod" -> orNull(call, "%");
            default -> throw call.notOfFamily();
        };
    }

    /** A template that fails if {@code {1}} is zero, unless the divisor shows that it cannot be. */
    static String unlessByZero(String operator, Typed divisor, String template) {
        return isNonZero(divisor)
                ? template
                : "CASE WHEN {1} = 0 AND {0} IS NOT NULL THEN "
                        + Failures.template(
                                byZero(operator).code(),
                                String.valueOf(byZero(operator).getMessage())) + " ELSE " + template + " END";
    }

    static InvalidInputException byZero(String operator) {
        return operator.equals("/") || operator.equals("div")
                ? new InvalidInputException(ErrorCode.DIVIDE_BY_ZERO, DIVISION_BY_ZERO)
                : new InvalidInputException(ErrorCode.REMAINDER_BY_ZERO, REMAINDER_BY_ZERO);
    }

    private static boolean isNonZero(Typed value) {
        return value instanceof Typed.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() != 0;
    }

    private static boolean hasTimes(Call call) {
        return TimeArithmetic.takes(call.type(0)) || TimeArithmetic.takes(call.type(1));
    }

    private static boolean hasDecimals(Call call) {
        return (DECIMAL.accepts(call.type(0)) && DECIMAL.or(INTEGRAL).accepts(call.type(1)))
                || (call.type(0).isIntegral() && DECIMAL.accepts(call.type(1)));
    }

    /** Casts both sides to the type that the operator works in. Decimals keep their own digits. */
    private static Call coerced(Call call, String operator) {
        if (hasDecimals(call)) {
            for (int i = 0; i < 2; i++) {
                call.set(i, call.cast(call.get(i), DecimalArithmetic.typeOf(call.argument(i))));
            }
            return call;
        } else if (operator.equals("/") && call.type(0) == VOID && call.type(1).isNumeric()) {
            return call.takes(DOUBLE, DOUBLE);
        } else if (call.unify() == STRING) {
            throw call.mismatch("neither side is a number");
        }
        call.takes(NUMERIC, NUMERIC);
        return operator.equals("/") && !hasDecimals(call) ? call.takes(DOUBLE, DOUBLE) : call;
    }

    private static Typed ofNumbers(Call call, String operator) {
        return apply(operator, coerced(call, operator).values());
    }

    /** Beside a NULL, Spark does not evaluate the other side. */
    private static Typed apply(String operator, List<Typed> sides) {
        Typed result = computed(operator, sides);
        for (int i = 0; i < 2; i++) {
            if (sides.get(i) instanceof Typed.Literal literal && literal.value() == null) {
                return NumberCalls.regardless(Typed.Literal.nullOf(result.type()), sides.get(1 - i));
            }
        }
        return result;
    }

    private static Typed computed(String operator, List<Typed> sides) {
        DataType type = sides.get(0).type();
        Typed right = sides.get(1);
        if (type instanceof DataType.Decimal) {
            return DecimalArithmetic.of(operator, sides.get(0), right);
        } else if (type.isFloating()) {
            String template = switch (operator) {
                case "/", "%" -> unlessByZero(operator, right, "{0} " + operator + " {1}");
                case "pmod" ->
                    unlessByZero(
                            operator, right, "CASE WHEN {0} % {1} < 0 THEN ({0} % {1} + {1}) % {1} ELSE {0} % {1} END");
                default -> "{0} " + operator + " {1}";
            };
            return NumberCalls.either(
                    operator, type, sides, template, a -> floating(operator, a.floating(0), a.floating(1), type));
        }
        boolean positive = isNonZero(right) && ((Typed.Literal) right).value() instanceof Long divisor && divisor > 0;
        // With the operators' signs, DuckDB's optimiser moves constants out of comparisons and sums, and then misses an
        // overflow.
        String template = switch (operator) {
            case "+" -> "add({0}, {1})";
            case "-" -> "subtract({0}, {1})";
            case "*" -> "multiply({0}, {1})";
            // DuckDB fails on the least value and -1.
            case "%" ->
                positive
                        ? "{0} % {1}"
                        : unlessByZero(operator, right, "{0} % CASE WHEN {1} = -1 THEN CAST(1 AS {type}) ELSE {1} END");
            default -> "CASE WHEN {1} > 0 THEN CASE WHEN {0} % {1} < 0 THEN {0} % {1} + {1} ELSE {0} % {1} END END";
        };
        JavaCalls.Body body = NumberCalls.checked(operator, type, a -> whole(operator, a.whole(0), a.whole(1), type));
        return operator.equals("pmod") && !positive
                ? NumberCalls.mostly(operator, type, sides, template, body)
                : NumberCalls.either(operator, type, sides, template, body);
    }

    private static long whole(String operator, long a, long b, DataType type) {
        return switch (operator) {
            case "+" -> Math.addExact(a, b);
            case "-" -> Math.subtractExact(a, b);
            case "*" -> Math.multiplyExact(a, b);
            default -> {
                if (b == 0) {
                    throw byZero(operator);
                } else if (operator.equals("div")) {
                    yield b == -1 ? Math.negateExact(a) : a / b;
                }
                long rest = a % b;
                // The sum wraps around, as it does in Spark.
                yield rest >= 0 || operator.equals("%") ? rest : (type == INT ? (int) (rest + b) : rest + b) % b;
            }
        };
    }

    /** A double has so many more digits than a float that rounding twice does no harm. */
    private static double floating(String operator, double a, double b, DataType type) {
        DoubleUnaryOperator rounded = number -> type == FLOAT ? (float) number : number;
        return rounded.applyAsDouble(
                switch (operator) {
                    case "+" -> a + b;
                    case "-" -> a - b;
                    case "*" -> a * b;
                    default -> {
                        if (b == 0) {
                            throw byZero(operator);
                        }
                        yield operator.equals("/")
                                ? a / b
                                : operator.equals("pmod") && a % b < 0 ? rounded.applyAsDouble(a % b + b) % b : a % b;
                    }
                });
    }

    private static Typed wholeQuotient(Call call) {
        if (!hasDecimals(call) && call.unify() == VOID) {
            call.takes(BIGINT, BIGINT);
        }
        if (hasDecimals(call)) {
            return DecimalArithmetic.wholeQuotient(coerced(call, "div").values());
        } else if (!call.type(0).isIntegral() && !(call.type(0) instanceof DataType.Interval)) {
            throw call.mismatch("it takes integers, decimals or intervals, and not " + call.type(0));
        }
        return NumberCalls.either(
                call,
                BIGINT,
                unlessByZero("div", call.get(1), "divide(CAST({0} AS BIGINT), CAST({1} AS BIGINT))"),
                NumberCalls.checked("div", BIGINT, a -> whole("div", a.whole(0), a.whole(1), BIGINT)));
    }

    private static Typed negated(Call call) {
        DataType type = call.type(0);
        if (type instanceof DataType.Decimal) {
            return DecimalArithmetic.negated(call.get(0), false);
        }
        return !type.isNumeric()
                ? IntervalArithmetic.negated(call, call.get(0))
                : type.isFloating()
                        ? NumberCalls.either(call, type, "-{0}", a -> -a.floating(0))
                        : NumberCalls.either(
                                call,
                                type,
                                NEGATED,
                                NumberCalls.checked("negation", type, a -> Math.negateExact(a.whole(0))));
    }

    private static Typed absolute(Call call) {
        DataType type = call.type(0);
        if (type instanceof DataType.Decimal) {
            return DecimalArithmetic.negated(call.get(0), true);
        }
        DataType held = YEAR_MONTH_INTERVAL.accepts(type) ? INT : type;
        return NumberCalls.either(
                call,
                type,
                "abs({0})",
                type.isFloating()
                        ? a -> Math.abs(a.floating(0))
                        : NumberCalls.checked("abs", held, a -> Math.absExact(a.whole(0))));
    }

    /** Unless both sides are numbers, Spark also hides the failures of the sides themselves. */
    private static Typed orNull(Call call, String operator) {
        boolean ofNumbers = call.count(2, 2).type(0).isNumeric() && call.type(1).isNumeric();
        if (hasTimes(call)) {
            Typed result = call.other(operator, call.get(0), call.get(1));
            return Failures.wholeOrNull(result)
                    .orElseGet(() ->
                            Failures.orNull(call.values(), sides -> call.other(operator, sides.get(0), sides.get(1))));
        }
        Typed result = numbersOrNull(call, operator);
        return ofNumbers ? result : Failures.wholeOrNull(result).orElse(result);
    }

    private static Typed numbersOrNull(Call call, String operator) {
        DataType common = call.commonType(List.of(call.type(0), call.type(1)));
        for (int i = 0; i < 2; i++) {
            if (call.type(i) == STRING) {
                call.set(i, Casts.tryCast(call.get(i), common, call.clock()));
            }
        }
        coerced(call, operator);
        // DuckDB's TRY is slow where it catches, so the usual failure does not get to it.
        if ((operator.equals("/") || operator.equals("%")) && !isNonZero(call.get(1))) {
            call.set(
                    1,
                    NumberCalls.either(
                            "nonzero",
                            call.type(1),
                            List.of(call.get(1)),
                            "CASE WHEN {0} <> 0 THEN {0} END",
                            a -> ((Number) a.value(0)).doubleValue() == 0 ? null : a.value(0)));
        }
        return call.type(0).isFloating() || operator.equals("%")
                ? apply(operator, call.values())
                : Failures.orNull(call.values(), sides -> apply(operator, sides));
    }
}
