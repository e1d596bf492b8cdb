package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.ExtraTypes.inMicros;
import static dev.serac.dialect.internal.type.ExtraTypes.isNanos;
import static dev.serac.dialect.internal.type.ExtraTypes.isPointInTime;
import static dev.serac.dialect.internal.type.ExtraTypes.isShape;
import static dev.serac.dialect.internal.type.ExtraTypes.isUuid;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Casts to and from the types that Spark lacks. In each pair of types here, one is such a type, and neither is nested. */
final class ExtraCasts {
    private static final String PLAIN = "CAST({0} AS {type})";
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private ExtraCasts() {}

    static boolean isAllowed(DataType from, DataType to) {
        if (from.equals(to) || from == VOID || from == STRING || to == STRING) {
            return true;
        } else if (isShape(from) || isShape(to)) {
            return (isShape(from) && isShape(to)) || from == BINARY || to == BINARY;
        } else if (isUuid(from) || isUuid(to)) {
            return from == BINARY || to == BINARY;
        }
        return ValueCasts.isAllowed(inMicros(from), inMicros(to));
    }

    /** Whether a column takes such values without a cast. */
    static boolean isAssignable(DataType from, DataType to) {
        return (isNanos(from) || isNanos(to))
                ? from == VOID || from == STRING || to == STRING || (isPointInTime(from) && isPointInTime(to))
                : isAllowed(from, to) && !(isUuid(from) && to == BINARY);
    }

    static Typed cast(Typed value, DataType to, SessionClock clock) {
        DataType from = value.type();
        if (isNanos(from) || isNanos(to)) {
            return NanoTimestamps.cast(value, to, clock);
        } else if (isUuid(from) && to == BINARY) {
            // Spark reads a UUID as text.
            return Casts.cast(cast(value, STRING, clock), to, clock);
        } else if (from == BINARY && isShape(to)) {
            return Typed.sql(to, "st_geomfromwkb({0})", value);
        } else if (to == BINARY) {
            return Typed.sql(to, "st_aswkb({0})", value);
        } else if (isUuid(from) && spellsUuid(value)) {
            return inLowerCase(value, to);
        }
        return from == STRING && isUuid(to)
                ? uuid(value, to, "The value '", "' is no valid UUID. try_cast gives NULL for such values.")
                : Typed.sql(to, PLAIN, value);
    }

    /** The message for bad text has that text between these two. */
    static Typed uuid(Typed value, DataType type, String before, String after) {
        if (spellsUuid(value)) {
            return inLowerCase(value, type);
        }
        return Lambdas.let(
                value,
                text -> Typed.sql(
                        type,
                        "coalesce({0}, {1})",
                        Typed.sql(type, "TRY_" + PLAIN, text),
                        Failures.raise(
                                type,
                                ErrorCode.CAST_INVALID_INPUT,
                                Typed.sql(
                                        STRING,
                                        "{0} || {1} || {2}",
                                        Typed.Literal.of(before),
                                        text,
                                        Typed.Literal.of(after)))));
    }

    /** Gives literals the type of the UUIDs or nanoseconds that they are compared with, so that no cast hides a column from pruning. */
    static List<Typed> besideEachOther(List<Typed> values, SessionClock clock) {
        DataType type = values.stream()
                .map(Typed::type)
                .filter(own -> own instanceof DataType.Extra)
                .findFirst()
                .orElseThrow();
        boolean zoneless = isNanos(type) && clock.isUtcFor(DataType.Simple.TIMESTAMP);
        return values.stream()
                .map(value -> (isUuid(type) && value.type() == STRING && spellsUuid(value))
                                || (zoneless && value instanceof Typed.Literal && isPointInTime(value.type()))
                        ? Casts.cast(value, type, clock)
                        : value)
                .toList();
    }

    /** Spark reads a UUID as text, and so writes it into JSON, CSV and variants. */
    static void uuidsAsText(Call call) {
        for (int i = 0; i < call.size(); i++) {
            call.set(i, call.cast(call.get(i), ExtraTypes.asText(call.type(i), ExtraTypes::isUuid)));
        }
    }

    private static Typed inLowerCase(Typed literal, DataType type) {
        return new Typed.Literal(
                type, String.valueOf(((Typed.Literal) literal).value()).toLowerCase(Locale.ROOT));
    }

    private static boolean spellsUuid(Typed value) {
        return value instanceof Typed.Literal literal
                && literal.value() instanceof String text
                && UUID.matcher(text).matches();
    }
}
