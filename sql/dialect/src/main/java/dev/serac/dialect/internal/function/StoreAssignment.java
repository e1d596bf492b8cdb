package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Casts a value for the column that it is written to, by Spark's ANSI rules. Unlike Spark, it also takes text that the column holds exactly. */
final class StoreAssignment {
    private static final Pattern BELOW_MICROS = Pattern.compile("\\.\\d{6}0*[1-9]");
    private static final Pattern DATE_ALONE = Pattern.compile("[^ T]+([ T][0:.]*)?");

    private StoreAssignment() {}

    /** Members of structs go by position. */
    static Typed of(Typed value, DataType to, String column, SessionClock clock) {
        DataType from = value.type();
        if (!isAllowed(from, to)) {
            throw new InvalidInputException(
                    ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE,
                    "Cannot write " + from.sql() + " to the column " + column + ", which is " + to.sql()
                            + ". Cast the value.");
        } else if (from.equals(to) || (value instanceof Typed.Literal literal && literal.value() == null)) {
            return Casts.cast(value, to, clock);
        } else if (from.isShapedLike(to)) {
            return Casts.byParts(value, to, (part, type) -> of(part, type, column, clock));
        } else if (from != DataType.Simple.VOID && (ExtraTypes.isNanos(from) || ExtraTypes.isNanos(to))) {
            return NanoTimestamps.stored(value, to, column, clock);
        } else if (from == STRING && (to.isDateOrTimestamp() || to == TIME || (to.isNumeric() && !to.isIntegral()))) {
            return JavaCalls.of(
                    List.of("store", column, clock.zone()),
                    to,
                    List.of(value),
                    values -> exactly(values.text(0), to, column, clock));
        } else if (!from.isNumeric()
                || !to.isNumeric()
                || to.isFloating()
                || CommonTypes.of(from, to).equals(Optional.of(to))
                || (from.isFloating() && !to.isIntegral())) {
            return Casts.cast(value, to, clock);
        }
        String message = "A value does not fit in the column " + column + ", which is " + to.sql()
                + ". try_cast gives NULL for such values.";
        return NumberCalls.bound(List.of(value), values -> {
            Typed attempt = Casts.tryCast(values.get(0), to, clock);
            return attempt instanceof Typed.Literal literal && literal.value() != null
                    ? attempt
                    : Typed.sql(
                            to,
                            "CASE WHEN {0} IS NOT NULL THEN coalesce({1}, {2}) END",
                            values.get(0),
                            attempt,
                            Failures.raise(to, ErrorCode.CAST_OVERFLOW_IN_TABLE_INSERT, message));
        });
    }

    private static boolean isAllowed(DataType from, DataType to) {
        if (from.isShapedLike(to)) {
            return IntStream.range(0, from.parts().size())
                    .allMatch(i -> isAllowed(from.parts().get(i), to.parts().get(i)));
        }
        return from.isAssignableTo(to)
                || (from == STRING && ValueCasts.isAllowed(from, to))
                || (!from.isNested()
                        && !to.isNested()
                        && (from instanceof DataType.Extra || to instanceof DataType.Extra)
                        && ExtraCasts.isAssignable(from, to));
    }

    private static @Nullable Object exactly(String written, DataType to, String column, SessionClock clock) {
        Object value = ValueCasts.cast(written, STRING, to, clock);
        String text = written.trim();
        boolean exact = to.isNumeric()
                ? isSameNumber(text, value, to, clock)
                : to == DATE
                        ? DATE_ALONE.matcher(text).matches()
                        : !BELOW_MICROS.matcher(text).find() && !(to == TIMESTAMP_NTZ && TimeText.hasZone(text));
        if (!exact) {
            throw loss(column, to, written);
        }
        return value;
    }

    static InvalidInputException loss(String column, DataType type, String text) {
        return new InvalidInputException(
                ErrorCode.CAST_INVALID_INPUT,
                "The column " + column + ", which is " + type.sql() + ", would lose a part of '" + text
                        + "'. Cast the value to allow that.");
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
