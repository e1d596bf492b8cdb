package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Decimal.MOST_DIGITS;
import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;

import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Operators on decimals, with Spark's precision and scale. DuckDB works out all that fits in 38 digits on the way, and Java the rest. */
final class DecimalArithmetic {
    private DecimalArithmetic() {}

    /** The type that an integer or decimal takes beside a decimal. An integer that is written out has just the digits that it shows. */
    static DataType.Decimal typeOf(Argument side) {
        return side.written()
                        && side.value() instanceof Typed.Literal literal
                        && literal.value() instanceof Long whole
                        && side.type() != TINYINT
                ? new DataType.Decimal(BigDecimal.valueOf(whole).precision(), 0)
                : CommonTypes.asDecimal(side.type());
    }

    static Typed of(String operator, Typed left, Typed right) {
        DataType.Decimal a = (DataType.Decimal) left.type();
        DataType.Decimal b = (DataType.Decimal) right.type();
        int scale = switch (operator) {
            case "*" -> a.scale() + b.scale();
            case "/" -> Math.max(6, a.scale() + b.precision() + 1);
            default -> Math.max(a.scale(), b.scale());
        };
        int widest = Math.max(a.wholeDigits(), b.wholeDigits()) + scale;
        int precision = switch (operator) {
            case "*" -> a.precision() + b.precision() + 1;
            case "/" -> a.wholeDigits() + b.scale() + scale;
            case "+", "-" -> widest + 1;
            default -> Math.min(a.wholeDigits(), b.wholeDigits()) + scale;
        };
        DataType.Decimal type = DataType.Decimal.adjusted(precision, scale);
        if (operator.equals("/")) {
            return quotient(left, right, type);
        }
        List<Typed> sides = List.of(left, right);
        JavaCalls.Body body = body(operator, type);
        if (operator.equals("%") || operator.equals("pmod")) {
            String rest = operator.equals("%")
                    ? "{0} % {1}"
                    : "CASE WHEN {0} % {1} < 0 AND {1} > 0 THEN {0} % {1} + {1} ELSE {0} % {1} END";
            return NumberCalls.either(
                    operator,
                    type,
                    sides,
                    widest > MOST_DIGITS
                            ? null
                            : Arithmetic.unlessByZero(operator, right, "CAST(" + rest + " AS {type})"),
                    body);
        }
        boolean product = operator.equals("*");
        // DuckDB multiplies in 64 bits, and fails, unless one side is wider.
        String first = product && precision > 19 && Math.max(a.precision(), b.precision()) < 19
                ? "CAST({0} AS DECIMAL(19," + a.scale() + "))"
                : "{0}";
        String template = "CAST(" + first + " " + operator + " {1} AS {type})";
        if (type.scale() == scale && (product || widest <= MOST_DIGITS)) {
            return NumberCalls.either(operator, type, sides, template, body);
        }
        String fits = "abs(CAST({0} AS DOUBLE)) " + (product ? "*" : "+") + " abs(CAST({1} AS DOUBLE)) < 9e"
                + (MOST_DIGITS - 1 - scale);
        return NumberCalls.mostly(
                operator,
                type,
                sides,
                scale >= MOST_DIGITS ? null : "CASE WHEN " + fits + " THEN " + template + " END",
                body);
    }

    /**
     * Divides the digits as 128-bit integers, since DuckDB's own division of decimals rounds halves to even.
     *
     * @param divisor a decimal or an integer
     */
    static Typed quotient(Typed dividend, Typed divisor, DataType.Decimal type) {
        DataType.Decimal a = (DataType.Decimal) dividend.type();
        DataType.Decimal b = CommonTypes.asDecimal(divisor.type());
        List<Typed> sides = List.of(dividend, divisor);
        int shift = type.scale() - a.scale() + b.scale();
        if (shift < 0 || shift >= MOST_DIGITS) {
            return JavaCalls.of("/", type, sides, body("/", type));
        }
        String digits = "(" + digits("{0}", a) + " * " + powerOfTen(shift) + " + sign({0}) * (abs(" + digits("{1}", b)
                + ") >> 1)) // " + digits("{1}", b);
        String unit = "CAST('" + BigDecimal.ONE.movePointLeft(type.scale()).toPlainString() + "' AS DECIMAL(38,"
                + type.scale() + "))";
        String template = "CAST(CAST(" + digits + " AS DECIMAL(38,0)) * " + unit + " AS {type})";
        return a.precision() + shift <= MOST_DIGITS
                ? NumberCalls.either("/", type, sides, Arithmetic.unlessByZero("/", divisor, template), body("/", type))
                : NumberCalls.mostly(
                        "/",
                        type,
                        sides,
                        "CASE WHEN {1} <> 0 AND abs(CAST({0} AS DOUBLE)) < 9e" + (MOST_DIGITS - 1 - shift - a.scale())
                                + " THEN " + template + " END",
                        body("/", type));
    }

    /** Spark rounds what it negates to 34 digits. */
    static Typed negated(Typed value, boolean onlyNegative) {
        DataType.Decimal type = (DataType.Decimal) value.type();
        String template = onlyNegative ? "abs({0})" : "-{0}";
        int kept = MathContext.DECIMAL128.getPrecision();
        JavaCalls.Body body = NumberCalls.checked(
                "negation",
                type,
                a -> onlyNegative && a.decimal(0).signum() >= 0
                        ? a.decimal(0)
                        : a.decimal(0).negate(MathContext.DECIMAL128));
        return type.precision() <= kept
                ? NumberCalls.either(template, type, List.of(value), template, body)
                : NumberCalls.mostly(
                        template,
                        type,
                        List.of(value),
                        "CASE WHEN abs(CAST({0} AS DOUBLE)) < 9e" + (kept - 1 - type.scale()) + " THEN " + template
                                + " END",
                        body);
    }

    /** Spark keeps the low 64 bits. */
    static Typed wholeQuotient(List<Typed> sides) {
        DataType.Decimal widest = new DataType.Decimal(MOST_DIGITS, 0);
        return JavaCalls.of(
                "div",
                BIGINT,
                sides,
                NumberCalls.checked(
                        "div",
                        BIGINT,
                        a -> exactly("div", a.decimal(0), a.decimal(1), widest).longValue()));
    }

    static BigDecimal exactly(String operator, BigDecimal a, BigDecimal b, DataType.Decimal type) {
        if (b.signum() == 0 && !List.of("+", "-", "*").contains(operator)) {
            throw Arithmetic.byZero(operator);
        }
        BigDecimal result = switch (operator) {
            case "+" -> a.add(b);
            case "-" -> a.subtract(b);
            case "*" -> a.multiply(b);
            case "%" -> remainder(a, b);
            case "pmod" -> remainder(a, b).signum() < 0 ? remainder(a, b).add(b).remainder(b) : remainder(a, b);
            case "div" -> a.divide(b, 0, RoundingMode.DOWN);
            default -> a.divide(b, type.scale(), RoundingMode.HALF_UP);
        };
        try {
            return ValueCasts.fitted(result, type);
        } catch (ArithmeticException e) {
            throw new InvalidInputException(
                    ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
                    result.toPlainString() + " does not fit in " + type.sql() + ".");
        }
    }

    private static BigDecimal remainder(BigDecimal a, BigDecimal b) {
        try {
            return a.remainder(b, new MathContext(MOST_DIGITS + 1, RoundingMode.DOWN));
        } catch (ArithmeticException e) {
            throw new InvalidInputException(
                    ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
                    "The quotient of " + a.toPlainString() + " and " + b.toPlainString()
                            + " has too many digits to take a remainder.");
        }
    }

    private static JavaCalls.Body body(String operator, DataType.Decimal type) {
        return a -> exactly(
                operator,
                a.decimal(0),
                a.value(1) instanceof Long whole ? BigDecimal.valueOf(whole) : a.decimal(1),
                type);
    }

    /** A piece of a template: the number without its point. */
    private static String digits(String number, DataType.Decimal type) {
        return "CAST("
                + (type.scale() == 0
                        ? number
                        : type.precision() + type.scale() <= MOST_DIGITS
                                ? number + " * CAST(" + powerOfTen(type.scale()) + " AS DECIMAL(38,0))"
                                : "replace(CAST(" + number + " AS VARCHAR), '.', '')")
                + " AS HUGEINT)";
    }

    private static String powerOfTen(int exponent) {
        return "CAST('1" + "0".repeat(exponent) + "' AS HUGEINT)";
    }
}
