package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.TypeGroup.DECIMAL;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.function.text.NumberPattern;
import dev.serac.dialect.internal.function.text.Regexes;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that write or read values by a format. */
final class FormatFunctions {
    static final String NAMES = "format_string printf format_number to_number try_to_number to_char to_varchar";

    private static final Pattern CONVERSION = Pattern.compile("%[-#+ ,(<$.\\d]*([a-zA-Z%])");

    private FormatFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "format_string", "printf" -> printf(call.atLeast(1).expect(0, STRING));
            case "format_number" ->
                call.takes(NUMERIC, INT.or(STRING)).java(STRING, in -> grouped(in.value(0), in.value(1)));
            case "to_number", "try_to_number" -> toNumber(call.takes(STRING, STRING));
            case "to_char", "to_varchar" -> toChar(call.count(2, 2).expect(1, STRING));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed printf(Call call) {
        List<DataType> types = call.values().stream().map(Typed::type).toList();
        for (DataType type : types) {
            // Spark shows how it holds these, such as their addresses.
            if (type.isNested()
                    || type == BINARY
                    || type == VARIANT
                    || type == INTERVAL
                    || type instanceof DataType.Extra) {
                throw call.unsupported(call.name() + " of a value of the type " + type);
            }
        }
        return call.javaTakingNulls(STRING, in -> {
            @Nullable Object[] values = new Object[in.size() - 1];
            for (int i = 1; i < in.size(); i++) {
                values[i - 1] = forFormatter(types.get(i), in.get(i));
            }
            return in.get(0) instanceof String format ? formatted(format, values) : null;
        });
    }

    /** Dates, times and intervals are the numbers that Spark holds them as, and a decimal can only be shown as text. */
    private static @Nullable Object forFormatter(DataType type, @Nullable Object value) {
        if (value instanceof Long whole) {
            if (type == TINYINT) {
                return whole.byteValue();
            } else if (type == SMALLINT) {
                return whole.shortValue();
            } else if (type == INT
                    || type == DATE
                    || (type instanceof DataType.Interval interval && interval.countsMonths())) {
                return whole.intValue();
            }
            return type == TIME ? whole * 1000 : whole;
        } else if (value instanceof Double number && type == FLOAT) {
            return number.floatValue();
        }
        return value instanceof BigDecimal ? value.toString() : value;
    }

    private static String formatted(String format, @Nullable Object[] values) {
        if (CONVERSION
                .matcher(format)
                .results()
                .anyMatch(found -> found.group(1).equalsIgnoreCase("h"))) {
            throw new InvalidInputException(
                    ErrorCode.UNSUPPORTED_FEATURE, "The conversion h in a format is not supported. Use hash or hex.");
        }
        try {
            return Regexes.wellFormed(String.format(Locale.US, format, values));
        } catch (IllegalFormatException e) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_FORMAT,
                    "The format '" + format + "' is malformed or does not suit its values (" + e.getMessage()
                            + "). %d takes an integer, %f a float or double, and %s any value.",
                    e);
        }
    }

    /** @param format a pattern of {@link DecimalFormat}, or the number of digits after the point */
    private static @Nullable String grouped(Object number, Object format) {
        if (format instanceof Long digits && digits < 0) {
            return null;
        }
        String pattern = format instanceof String given && !given.isEmpty()
                ? given
                : format instanceof Long digits && digits > 0 ? "#,##0." + "0".repeat(digits.intValue()) : "#,##0";
        try {
            DecimalFormat writer = new DecimalFormat("", DecimalFormatSymbols.getInstance(Locale.US));
            writer.applyLocalizedPattern(pattern);
            return writer.format(number);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_FORMAT, "'" + pattern + "' is no format of a number: " + e.getMessage() + ".", e);
        }
    }

    private static Typed toNumber(Call call) {
        if (!(call.constant(1) instanceof String format)) {
            return Typed.Literal.nullOf(new DataType.Decimal(10, 0));
        }
        NumberPattern pattern = new NumberPattern(format);
        if (pattern.type().precision() > DataType.Decimal.MOST_DIGITS) {
            throw call.error(ErrorCode.DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION, "A decimal has at most 38 digits.");
        }
        return call.javaOrTry(pattern.type(), in -> pattern.parse(in.text(0)));
    }

    private static Typed toChar(Call call) {
        DataType type = call.type(0);
        // For bytes, Spark names the column after the function that does the work, unless it was called as to_varchar.
        UnaryOperator<String> shown = worker -> call.name().equals("to_char") ? worker : call.name();
        if (type.isDateOrTimestamp() || type == TIME) {
            return call.shownAs("date_format").other("date_format", call.get(0), call.get(1));
        } else if (type == BINARY) {
            String format = String.valueOf(call.constant(1)).toLowerCase(Locale.ROOT);
            return switch (format) {
                case "hex", "base64" ->
                    call.shown(shown.apply(format) + "({0})").other(format, call.get(0));
                case "utf-8" -> call.shownAs(shown.apply("decode")).other("decode", call.get(0), call.get(1));
                default ->
                    throw call.error(
                            ErrorCode.INVALID_PARAMETER_VALUE,
                            "The format of bytes must be 'hex', 'base64' or 'utf-8'.");
            };
        }
        call.shownAs("to_char")
                .expect(
                        0,
                        type == DOUBLE
                                ? new DataType.Decimal(30, 15)
                                : type == FLOAT
                                        ? new DataType.Decimal(14, 7)
                                        : type.isIntegral() ? CommonTypes.asDecimal(type) : DECIMAL);
        if (!(call.constant(1) instanceof String format)) {
            return Typed.Literal.nullOf(STRING);
        }
        NumberPattern pattern = new NumberPattern(format);
        return call.java(STRING, in -> pattern.format(in.decimal(0)));
    }
}
