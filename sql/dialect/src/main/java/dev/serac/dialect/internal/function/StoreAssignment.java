package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Casts a value for the column that it is written to, by Spark's ANSI rules. Unlike Spark, it also takes text that the column holds exactly. */
final class StoreAssignment {
    private static final Pattern BELOW_MICROS = Pattern.compile("\\.\\d{6}0*[1-9]");
    private static final Pattern DATE_ALONE = Pattern.compile("[^ T]+([ T][0:.]*)?");

    private static final String REMEDY = " try_cast gives NULL for such values.";

    private StoreAssignment() {}

    /** {@link ColumnAssignment} takes nested values apart, and gives their parts here. */
    static Typed of(Typed value, DataType to, String column, SessionClock clock) {
        DataType from = value.type();
        if (!isAllowed(from, to)) {
            throw refusal(
                    ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE,
                    column,
                    to,
                    "a value of type " + from.sql() + ". Cast the value.");
        } else if (from.equals(to) || (value instanceof Typed.Literal literal && literal.value() == null)) {
            return Casts.cast(value, to, clock);
        } else if (from != DataType.Simple.VOID && (ExtraTypes.isNanos(from) || ExtraTypes.isNanos(to))) {
            return NanoTimestamps.stored(value, to, column, clock);
        } else if (from == STRING && ExtraTypes.isUuid(to)) {
            return ExtraCasts.uuid(value, to, cannotTake(column, to) + "'", "', which is no such value." + REMEDY);
        }
        boolean mayFail = from == STRING
                ? to.isNumeric() || to.isDateOrTimestamp() || to == TIME || to == BOOLEAN
                : from.isNumeric()
                        && to.isNumeric()
                        && !to.isFloating()
                        && !CommonTypes.of(from, to).equals(Optional.of(to));
        if (!mayFail) {
            return Casts.cast(value, to, clock);
        }
        return NumberCalls.mostly(
                List.of("store", column, clock.zone()),
                to,
                List.of(value),
                value instanceof Typed.Literal ? null : forUsualValues(from, to, clock),
                values -> stored(values.value(0), from, to, column, clock));
    }

    /** The template gives NULL for the values that it leaves to Java, which are all that could fail or lose a part. */
    private static @Nullable String forUsualValues(DataType from, DataType to, SessionClock clock) {
        String attempt = ScalarCasts.attempt(from, to, clock);
        if (from == STRING && to.isTimestamp()) {
            return attempt == null ? givenTimestamp(to) : "coalesce(" + attempt + ", " + givenTimestamp(to) + ")";
        } else if (from != STRING || !to.isNumeric() || to.isIntegral()) {
            return attempt;
        }
        String fewDigits = to instanceof DataType.Decimal decimal
                ? "NOT regexp_matches({0}, '[.]" + "[0-9]".repeat(decimal.scale() + 1) + "')"
                : "strlen({0}) <= " + (to == FLOAT ? 6 : 15) + " AND NOT regexp_matches({0}, '[eE]')";
        return "CASE WHEN " + fewDigits + " THEN " + attempt + " END";
    }

    /** Reads the usual forms of {@link Parameter#timestampText}, of which a batch has one in each row. */
    private static String givenTimestamp(DataType to) {
        String offset = "CAST({0}[-9:-7] AS BIGINT) * 60 + CAST({0}[-9] || {0}[-5:-4] AS BIGINT)";
        return "CASE WHEN strlen({0}) <= 35 AND regexp_full_match({0}, '" + ScalarCasts.DAY
                + "T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?[+-](0[0-9]|1[0-7]):[0-5][0-9]:00') THEN "
                + TimeCalls.fromMicros(
                        to,
                        "epoch_us(TRY_CAST({0}[:-10] AS TIMESTAMP))"
                                + (to == TIMESTAMP_NTZ ? "" : " - (" + offset + ") * 60000000"))
                + " END";
    }

    private static boolean isAllowed(DataType from, DataType to) {
        return from.isAssignableTo(to)
                || (from == STRING && ValueCasts.isAllowed(from, to))
                || (!from.isNested()
                        && !to.isNested()
                        && (from instanceof DataType.Extra || to instanceof DataType.Extra)
                        && ExtraCasts.isAssignable(from, to));
    }

    private static @Nullable Object stored(
            Object given, DataType from, DataType to, String column, SessionClock clock) {
        Object value;
        try {
            value = ValueCasts.cast(given, from, to, clock);
        } catch (InvalidInputException e) {
            throw failure(e, column, to, ValueCasts.text(given, from, clock));
        }
        if (given instanceof String text && !holdsExactly(text.trim(), value, to, clock)) {
            throw loss(column, to, text);
        }
        return value;
    }

    /** The failure of a cast, as that of a column. */
    static InvalidInputException failure(InvalidInputException cast, String column, DataType type, String value) {
        return cast.code() == ErrorCode.CAST_INVALID_INPUT
                ? refusal(cast.code(), column, type, "'" + value + "', which is no such value." + REMEDY)
                : refusal(
                        ErrorCode.CAST_OVERFLOW_IN_TABLE_INSERT,
                        column,
                        type,
                        "'" + value + "', which is out of its range." + REMEDY);
    }

    static InvalidInputException loss(String column, DataType type, String text) {
        return refusal(
                ErrorCode.CAST_INVALID_INPUT,
                column,
                type,
                "'" + text + "', since it would lose a part. Cast the value to allow that.");
    }

    private static InvalidInputException refusal(ErrorCode code, String column, DataType type, String value) {
        return new InvalidInputException(code, cannotTake(column, type) + value);
    }

    private static String cannotTake(String column, DataType type) {
        return "'" + column + "' has the type " + type.sql() + ", and cannot take ";
    }

    private static boolean holdsExactly(String text, @Nullable Object value, DataType to, SessionClock clock) {
        if (to.isIntegral() || to == BOOLEAN) {
            return true;
        } else if (to.isNumeric()) {
            return isSameNumber(text, value, to, clock);
        }
        return Parameter.isTimestampText(text)
                || (to == DATE
                        ? DATE_ALONE.matcher(text).matches()
                        : !BELOW_MICROS.matcher(text).find() && !(to == TIMESTAMP_NTZ && TimeText.hasZone(text)));
    }

    private static boolean isSameNumber(String text, @Nullable Object value, DataType type, SessionClock clock) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            return text.chars().noneMatch(Character::isDigit);
        }
        try {
            BigDecimal written = new BigDecimal(text);
            BigDecimal held = value instanceof Double number
                    ? new BigDecimal(number)
                    : new BigDecimal(ValueCasts.text(value, type, clock));
            // A binary fraction holds as many digits as come back from it.
            return (type.isFloating()
                                    ? held.round(new MathContext(
                                            written.stripTrailingZeros().precision()))
                                    : held)
                            .compareTo(written)
                    == 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }
}
