package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.ExtraTypes.inMicros;
import static dev.serac.dialect.internal.type.ExtraTypes.isNanos;
import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timestamps of nanoseconds. They mean what Spark's timestamps mean, with three more digits that are not dropped unasked. */
final class NanoTimestamps {
    private static final String OUT_OF_RANGE =
            " does not fit in a timestamp of nanoseconds, which goes from 1677 to 2262.";
    private static final Pattern BELOW_MICROS = Pattern.compile(":\\d{1,2}\\.\\d{6}(\\d{1,3})(\\d*)");
    /** Functions whose results would be no different if they saw all the digits, or whose names say that they drop them. */
    private static final Set<String> COARSE = Set.of(("year quarter month day dayofmonth dayofyear dayofweek weekday"
                    + " weekofyear dayname monthname hour minute second extract date_part datepart date_trunc trunc to_date"
                    + " last_day next_day add_months date_add dateadd date_sub datediff date_diff unix_timestamp"
                    + " to_unix_timestamp unix_seconds unix_millis unix_micros unix_date")
            .split(" "));

    private NanoTimestamps() {}

    /** Either type has nanoseconds. */
    static Typed cast(Typed value, DataType to, SessionClock clock) {
        DataType from = value.type();
        List<Object> key = List.of("nanoseconds", from, clock.zone());
        if (from == STRING) {
            return JavaCalls.of(key, to, List.of(value), values -> literal(parse(values.text(0), to, clock), to));
        } else if (!isNanos(from)) {
            Typed micros = Casts.cast(value, inMicros(to), clock);
            return micros instanceof Typed.Literal
                    ? joined(micros, new Typed.Literal(BIGINT, 0L), to)
                    : Typed.sql(
                            to,
                            "CASE WHEN {0} IS NOT NULL THEN coalesce(TRY_CAST({0} AS {type}), "
                                    + Failures.template(ErrorCode.CAST_OVERFLOW, "A value" + OUT_OF_RANGE) + ") END",
                            micros);
        } else if (to == STRING) {
            return JavaCalls.of(key, to, List.of(ticks(value, clock)), values -> text(values.whole(0), from, clock));
        }
        return isNanos(to)
                ? Lambdas.let(
                        value,
                        each -> joined(Casts.cast(micros(each, clock), inMicros(to), clock), rest(each, clock), to))
                : Casts.cast(micros(value, clock), to, clock);
    }

    /** As {@link #cast}, for a value on its way into a column, which must hold all the digits of a text. */
    static Typed stored(Typed value, DataType to, String column, SessionClock clock) {
        if (value.type() == STRING) {
            return JavaCalls.of(List.of("store", column, clock.zone()), to, List.of(value), values -> {
                String text = values.text(0);
                long nanos;
                try {
                    nanos = parse(text, to, clock);
                } catch (InvalidInputException e) {
                    throw StoreAssignment.failure(e, column, to, text);
                }
                Matcher digits = BELOW_MICROS.matcher(text);
                if ((digits.find() && !digits.group(2).matches("0*"))
                        || (inMicros(to) == TIMESTAMP_NTZ
                                && TimeText.hasZone(text.trim())
                                && !Parameter.isTimestampText(text))) {
                    throw StoreAssignment.loss(column, to, text);
                }
                return literal(nanos, to);
            });
        }
        return cast(value, to, clock);
    }

    /** A call of a function on dates and times, or of an operator, of which an argument has nanoseconds. */
    static Typed resolve(Call call) {
        SessionClock clock = call.clock();
        String name = call.name();
        boolean moves = call.size() == 2 && (name.equals("+") || name.equals("-"));
        for (int i = 0; i < call.size(); i++) {
            if (!isNanos(call.type(i))) {
                continue;
            }
            Typed value = call.get(i);
            int position = i;
            if (moves && (call.type(1 - i) instanceof DataType.Interval || call.type(1 - i) == INTERVAL)) {
                return Lambdas.let(
                        value,
                        each -> joined(
                                Functions.resolve(call.set(position, micros(each, clock))),
                                rest(each, clock),
                                value.type()));
            }
            boolean coarse = COARSE.contains(name)
                    || (name.equals("date_format")
                            && call.count(2, 2).isConstant(1)
                            && !String.valueOf(call.constant(1)).contains("SSSSSSS"));
            call.set(i, coarse ? micros(value, clock) : exactMicros(value, "'" + name + "'", clock));
        }
        return Functions.resolve(call);
    }

    /**
     * A literal that is compared with timestamps of microseconds, as the nearest of those that gives the same answers.
     *
     * @param up whether the comparison tells the values before the literal from the others
     */
    static Typed rounded(Typed literal, boolean up, SessionClock clock) {
        return JavaCalls.of(
                List.of("rounded", up),
                inMicros(literal.type()),
                List.of(ticks(literal, clock)),
                values -> Math.floorDiv(values.whole(0), 1000) + (up && values.whole(0) % 1000 != 0 ? 1 : 0));
    }

    /** @param taker what the value is for, as the start of a message */
    static Typed exactMicros(Typed value, String taker, SessionClock clock) {
        DataType type = value.type();
        return JavaCalls.of(
                List.of("exact", taker, clock.zone()), inMicros(type), List.of(ticks(value, clock)), values -> {
                    if (values.whole(0) % 1000 != 0) {
                        throw new InvalidInputException(
                                ErrorCode.CAST_INVALID_INPUT,
                                taker + " would lose the nanoseconds of " + text(values.whole(0), type, clock)
                                        + ". Cast the value to "
                                        + inMicros(type).sql() + " to allow that.");
                    }
                    return values.whole(0) / 1000;
                });
    }

    private static Typed ticks(Typed value, SessionClock clock) {
        return value instanceof Typed.Literal literal
                ? new Typed.Literal(
                        BIGINT, literal.value() instanceof String text ? parse(text, value.type(), clock) : null)
                : Typed.sql(BIGINT, TransformSql.ticks("{0}", IcebergTypes.toIceberg(value.type())), value);
    }

    private static Typed micros(Typed value, SessionClock clock) {
        DataType type = inMicros(value.type());
        return value instanceof Typed.Literal
                ? rounded(value, false, clock)
                : Typed.sql(
                        type,
                        (type == TIMESTAMP ? "make_timestamptz" : "make_timestamp")
                                + "({0} // 1000 - CAST({0} % 1000 < 0 AS INTEGER))",
                        ticks(value, clock));
    }

    /** The last three digits. */
    private static Typed rest(Typed value, SessionClock clock) {
        Typed ticks = ticks(value, clock);
        return ticks instanceof Typed.Literal literal && literal.value() instanceof Long nanos
                ? new Typed.Literal(BIGINT, Math.floorMod(nanos, 1000L))
                : Typed.sql(BIGINT, "({0} % 1000 + 1000) % 1000", ticks);
    }

    private static Typed joined(Typed micros, Typed rest, DataType type) {
        return JavaCalls.of(
                "joined",
                type,
                List.of(micros, rest),
                values -> literal(nanos(values.whole(0), values.whole(1)), type));
    }

    private static long parse(String text, DataType type, SessionClock clock) {
        long micros = (Long) requireNonNull(ValueCasts.cast(text, STRING, inMicros(type), clock));
        Matcher digits = BELOW_MICROS.matcher(text);
        return nanos(micros, digits.find() ? Long.parseLong((digits.group(1) + "00").substring(0, 3)) : 0);
    }

    private static long nanos(long micros, long rest) {
        BigInteger nanos =
                BigInteger.valueOf(micros).multiply(BigInteger.valueOf(1000)).add(BigInteger.valueOf(rest));
        if (nanos.bitLength() >= Long.SIZE) {
            throw new InvalidInputException(ErrorCode.CAST_OVERFLOW, TimeText.instant(micros) + OUT_OF_RANGE);
        }
        return nanos.longValue();
    }

    private static String literal(long nanos, DataType type) {
        return Values.text(IcebergTypes.toIceberg(type), nanos);
    }

    private static String text(long nanos, DataType type, SessionClock clock) {
        String seconds = ValueCasts.text(Math.floorDiv(nanos, 1_000_000_000L) * 1_000_000, inMicros(type), clock);
        return seconds
                + String.format(Locale.ROOT, ".%09d", Math.floorMod(nanos, 1_000_000_000L))
                        .replaceFirst("\\.?0*$", "");
    }
}
