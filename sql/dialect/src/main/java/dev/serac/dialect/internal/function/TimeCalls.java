package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.DateRanges;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the families of dates, timestamps and intervals share. */
final class TimeCalls {
    private TimeCalls() {}

    /** The body on the call's arguments. Java's errors of the calendar and of overflow become Spark's. */
    static Typed java(Call call, DataType type, JavaCalls.Body body) {
        return either(call, type, null, body);
    }

    /**
     * Literals give a literal by the body, which a filter can prune files with. Other arguments go into the template.
     *
     * @param template null where DuckDB has nothing equal
     */
    static Typed either(Call call, DataType type, @Nullable String template, JavaCalls.Body body) {
        return either(call, call.name(), call.values(), type, template, body);
    }

    /** @param key with the types, it tells this body from others */
    static Typed either(
            Call call, Object key, List<Typed> values, DataType type, @Nullable String template, JavaCalls.Body body) {
        if (template != null && !values.stream().allMatch(Typed.Literal.class::isInstance)) {
            return Typed.sql(type, template, values);
        }
        String name = call.name();
        return JavaCalls.of(List.of(key, call.clock().zone()), type, values, arguments -> {
            try {
                return body.apply(arguments);
            } catch (DateTimeException e) {
                throw new InvalidInputException(
                        ErrorCode.DATETIME_FIELD_OUT_OF_BOUNDS, "Cannot apply " + name + ": " + e.getMessage() + ".");
            } catch (ArithmeticException e) {
                throw new InvalidInputException(
                        type.isDateOrTimestamp() || !TimeArithmetic.takes(type) || type == TIME
                                ? ErrorCode.DATETIME_OVERFLOW
                                : ErrorCode.INTERVAL_ARITHMETIC_OVERFLOW,
                        "The result of " + name + " does not fit in " + type.sql() + ".");
            }
        });
    }

    /** Gives NULL in place of the calendar's errors and of errors with these codes. */
    static JavaCalls.Body orNull(JavaCalls.Body body, ErrorCode... codes) {
        return arguments -> {
            try {
                return body.apply(arguments);
            } catch (DateTimeException e) {
                return null;
            } catch (InvalidInputException e) {
                if (List.of(codes).contains(e.code())) {
                    return null;
                }
                throw e;
            }
        };
    }

    /** Keeps the last result, so that a pattern or a zone that every row names is read once. */
    static <T> Function<String, T> remembering(Function<String, T> reader) {
        AtomicReference<Map.@Nullable Entry<String, T>> last = new AtomicReference<>();
        return text -> {
            Map.Entry<String, T> known = last.get();
            if (known == null || !known.getKey().equals(text)) {
                known = Map.entry(text, reader.apply(text));
                last.set(known);
            }
            return known.getValue();
        };
    }

    static Function<String, ZoneId> zones() {
        return remembering(name -> {
            try {
                return TimeText.zone(name);
            } catch (DateTimeException e) {
                throw new InvalidInputException(
                        ErrorCode.INVALID_TIMEZONE,
                        "'" + name
                                + "' is no time zone. Name a region such as Europe/Paris, or an offset such as +01:00.");
            }
        });
    }

    /** What the session's clocks show at a timestamp of either type. */
    static Typed local(Call call, Typed timestamp) {
        // DuckDB's own cast goes through a calendar of zones even in UTC.
        return timestamp.type() == TIMESTAMP && call.clock().isUtcFor(TIMESTAMP)
                ? sameMicros(timestamp, TIMESTAMP_NTZ)
                : call.cast(timestamp, TIMESTAMP_NTZ);
    }

    /** Casts an argument to TIMESTAMP, and gives what clocks show then. Null for a literal or outside UTC, which are left to Java. */
    static @Nullable Typed localInUtc(Call call, int index) {
        Typed given = call.get(index);
        Typed timestamp = call.expect(index, TIMESTAMP).get(index);
        return timestamp instanceof Typed.Literal || !call.clock().isUtcFor(TIMESTAMP)
                ? null
                : local(call, given.type().isDateOrTimestamp() ? given : timestamp);
    }

    /** The timestamp of this type that is as far from the start of 1970. */
    static Typed sameMicros(Typed timestamp, DataType type) {
        return timestamp instanceof Typed.Literal literal
                ? new Typed.Literal(type, literal.value())
                : timestamp.type().equals(type)
                        ? timestamp
                        : Typed.sql(
                                type, type == TIMESTAMP ? DateRanges.WITH_ZONE : DateRanges.WITHOUT_ZONE, timestamp);
    }

    /** A piece of a template. */
    static String fromMicros(DataType timestamp, String micros) {
        return (timestamp == TIMESTAMP ? "make_timestamptz(" : "make_timestamp(") + micros + ")";
    }

    /** The text of an argument that is constant and not NULL. */
    static @Nullable String constantText(Call call, int index) {
        return call.isConstant(index) ? (String) call.constant(index) : null;
    }

    static long days(LocalDate date) {
        return Math.toIntExact(date.toEpochDay());
    }
}
