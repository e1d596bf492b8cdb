package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.engine.internal.sql.FunctionTrait;
import dev.serac.error.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts between values that are not nested: DuckDB's own where they are known to agree with {@link ValueCasts}, and else those. */
final class ScalarCasts {
    private static final String PLAIN = "CAST({0} AS {type})";
    private static final String ATTEMPT = "TRY_" + PLAIN;
    private static final String TEXT = "CAST({0} AS VARCHAR)";
    private static final String FRACTION = "-?[0-9]+([.][0-9]+)?";
    static final String DAY = "[1-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]";
    private static final String CLOCK = "([ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?)?";

    /** Here Java and DuckDB write a double alike. */
    private static final String SHORT_DOUBLE = "abs({0}) >= 1e-3 AND abs({0}) < 1e7 AND strlen(" + TEXT + ") <= 15";

    private ScalarCasts() {}

    /** @param lenient whether a value that cannot be cast gives NULL */
    static Typed cast(Typed value, DataType to, SessionClock clock, boolean lenient) {
        DataType from = value.type();
        JavaCalls.Body body = values -> {
            try {
                return ValueCasts.cast(values.value(0), from, to, clock);
            } catch (InvalidInputException e) {
                if (lenient) {
                    return null;
                }
                throw e;
            }
        };
        String key = (lenient ? "try_cast in " : "cast in ") + clock.zone();
        String always = forAllValues(from, to, clock);
        if (always == null && !lenient && from.isDateOrTimestamp() && to.isDateOrTimestamp()) {
            return JavaCalls.withTrait(JavaCalls.of(key, to, List.of(value), body), new FunctionTrait.Rising());
        }
        return always == null
                ? NumberCalls.mostly(key, to, List.of(value), forUsualValues(from, to, clock), body)
                : NumberCalls.either(
                        key,
                        to,
                        List.of(value),
                        lenient && always.startsWith("CAST(") ? "TRY_" + always : always,
                        body);
    }

    /** A template that never fails, and gives NULL for the values that it leaves to Java. Null if it would leave all. */
    static @Nullable String attempt(DataType from, DataType to, SessionClock clock) {
        String always = forAllValues(from, to, clock);
        return always == null ? forUsualValues(from, to, clock) : always.startsWith("CAST(") ? "TRY_" + always : always;
    }

    /** Only a CAST around the whole template may fail. */
    private static @Nullable String forAllValues(DataType from, DataType to, SessionClock clock) {
        boolean whole = from.isIntegral() || from == BOOLEAN;
        if (from instanceof DataType.Decimal decimal && to != BOOLEAN) {
            return fromDecimal(decimal, to);
        } else if (from.isDateOrTimestamp() && to.isDateOrTimestamp()) {
            return clock.isUtcFor(from) && clock.isUtcFor(to) ? PLAIN : null;
        } else if (from.isNumeric() && to == BOOLEAN) {
            return "{0} <> 0";
        } else if (from == STRING && to == BINARY) {
            return "encode({0})";
        } else if (from == BOOLEAN && to instanceof DataType.Decimal) {
            return "CAST(CAST({0} AS INTEGER) AS {type})";
        }
        return (whole && (to == STRING || to.isNumeric())) || (from == FLOAT && to == DOUBLE) ? PLAIN : null;
    }

    private static @Nullable String fromDecimal(DataType.Decimal from, DataType to) {
        if (to.isFloating()) {
            return to == FLOAT ? "CAST(" + TEXT + " AS FLOAT)" : asDouble(from);
        } else if (to == STRING) {
            // DuckDB writes no zero before the point of a type with no whole digits.
            return from.wholeDigits() > 0 ? PLAIN : "replace(" + TEXT + ", '.', '0.')";
        }
        return to.isIntegral()
                ? "CAST(trunc(" + (ValueCasts.goesByDouble(from, to) ? asDouble(from) : "{0}") + ") AS {type})"
                : to instanceof DataType.Decimal ? PLAIN : null;
    }

    /** One division of two exact doubles is rounded correctly, and so is reading text. */
    private static String asDouble(DataType.Decimal from) {
        String plain = "CAST({0} AS DOUBLE)";
        String byText = "CAST(" + TEXT + " AS DOUBLE)";
        return from.scale() > 15
                ? byText
                : from.precision() <= 15
                        ? plain
                        : "CASE WHEN abs(" + plain + ") < 1e" + (15 - from.scale()) + " THEN " + plain + " ELSE "
                                + byText + " END";
    }

    /** The template gives NULL for the values that it leaves to Java. */
    private static @Nullable String forUsualValues(DataType from, DataType to, SessionClock clock) {
        if (from == STRING) {
            return fromText(to, clock);
        } else if (from.isFloating() && to.isIntegral()) {
            return when("abs({0}) < 9e18", "TRY_CAST(trunc({0}) AS {type})");
        } else if (from == DOUBLE && to instanceof DataType.Decimal decimal) {
            return decimal.scale() <= 6
                    ? when(NumberCalls.roundsPlainly(decimal.scale()), ATTEMPT)
                    : when(SHORT_DOUBLE, "TRY_CAST(" + TEXT + " AS {type})");
        } else if (from == DOUBLE) {
            return to == FLOAT ? ATTEMPT : to == STRING ? when(SHORT_DOUBLE, TEXT) : null;
        } else if (from == TIMESTAMP && to == BIGINT) {
            return when("epoch_us({0}) >= 0", "epoch_us({0}) // 1000000");
        } else if (from.isIntegral() && to == TIMESTAMP) {
            return when(
                    "{0} BETWEEN -9000000000000 AND 9000000000000", "make_timestamptz(CAST({0} AS BIGINT) * 1000000)");
        } else if (from == DATE && to == STRING) {
            return when("{0} BETWEEN DATE '1000-01-01' AND DATE '9999-12-31'", TEXT);
        } else if (from.isTimestamp() && to == STRING && clock.isUtcFor(from)) {
            // From the year 1019 to 9892.
            return when(
                    "epoch_us({0}) BETWEEN -30000000000000000 AND 250000000000000000",
                    "CAST(make_timestamp(epoch_us({0})) AS VARCHAR)");
        }
        return null;
    }

    private static @Nullable String fromText(DataType to, SessionClock clock) {
        if (to.isIntegral()) {
            return when(matches("-?[0-9]+"), ATTEMPT);
        } else if (to.isFloating()) {
            return when(matches(FRACTION + "([eE][+-]?[0-9][0-9]?)?"), ATTEMPT);
        } else if (to instanceof DataType.Decimal) {
            return when("strlen({0}) <= 36 AND " + matches(FRACTION), ATTEMPT);
        } else if (to.isTimestamp() && clock.isUtcFor(to)) {
            return when(
                    "strlen({0}) <= 26 AND " + matches(DAY + CLOCK),
                    TimeCalls.fromMicros(to, "epoch_us(TRY_CAST({0} AS TIMESTAMP))"));
        }
        return to == DATE
                ? when(matches(DAY), ATTEMPT)
                : to == BOOLEAN ? when(matches("[tT]rue|TRUE|[fF]alse|FALSE|0|1"), ATTEMPT) : null;
    }

    private static String matches(String pattern) {
        return "regexp_full_match({0}, '" + pattern + "')";
    }

    private static String when(String condition, String value) {
        return "CASE WHEN " + condition + " THEN " + value + " END";
    }
}
