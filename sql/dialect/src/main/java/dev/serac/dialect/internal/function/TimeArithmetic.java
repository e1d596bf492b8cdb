package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Interval.DAY_TO_SECOND;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY_TIMESTAMP;
import static dev.serac.dialect.internal.value.TimeText.MICROS_A_DAY;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.dialect.internal.type.TypeGroup;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.Timestamps;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** The operators on dates, times, timestamps and intervals. */
final class TimeArithmetic {
    private static final DataType DAYS = new DataType.Interval(IntervalUnit.DAY, IntervalUnit.DAY);
    private static final DataType HOUR_TO_SECOND = new DataType.Interval(IntervalUnit.HOUR, IntervalUnit.SECOND);

    private TimeArithmetic() {}

    static boolean takes(DataType type) {
        return type.isDateOrTimestamp() || type == TIME || isInterval(type);
    }

    /** @param call of {@code +}, {@code -}, {@code *} or {@code /}, with one side that this class takes */
    static Typed resolve(Call call) {
        String operator = call.name();
        boolean adding = operator.equals("+");
        if (operator.equals("*") && !isInterval(call.type(0))) {
            call.swap(0, 1);
        }
        if (!adding && !operator.equals("-")) {
            if (!isInterval(call.type(0))) {
                throw mismatch(call);
            }
            return IntervalArithmetic.scaled(call);
        }
        if (Stream.of(call.type(0), call.type(1)).allMatch(type -> isInterval(type) || type == VOID)) {
            return IntervalArithmetic.sum(call);
        }
        if (adding && (isInterval(call.type(0)) || (takes(call.type(1)) && !isInterval(call.type(1))))) {
            call.swap(0, 1);
        }
        if (adding && call.type(1) == VOID) {
            call.expect(1, DAY_TO_SECOND);
        }
        if (isInterval(call.type(1))) {
            return shifted(call.shown("{0} " + operator + " {1}"));
        } else if (call.type(0) == DATE && call.type(1).isIntegral()) {
            String function = adding ? "date_add" : "date_sub";
            return call.shown(function + "({0}, {1})").other(function, call.get(0), call.get(1));
        } else if (adding) {
            throw mismatch(call);
        }
        return difference(call);
    }

    /** A piece of a template, which gives microseconds. It holds for timestamps that show as in UTC. */
    static String plusMonths(String timestamp, String months) {
        return "epoch_us(make_timestamp(epoch_us(" + timestamp + ")) + to_months(" + months + "))";
    }

    private static Typed difference(Call call) {
        // A timestamp without a zone keeps its time even where the session's clocks skip it.
        DataType type = call.type(0).isTimestamp() && call.type(1).isTimestamp() ? TIMESTAMP_NTZ : call.unify();
        if (type == DATE) {
            return TimeCalls.either(
                    call,
                    DAYS,
                    "({0} - {1}) * " + MICROS_A_DAY,
                    a -> Math.multiplyExact(a.whole(0) - a.whole(1), MICROS_A_DAY));
        } else if (type == TIME) {
            call.shown("{0} - {1}");
        } else if (type.isTimestamp()) {
            // It is that of what the clocks show, so a day has 24 hours also where they change.
            call.set(0, TimeCalls.local(call, call.get(0))).set(1, TimeCalls.local(call, call.get(1)));
        } else {
            throw mismatch(call);
        }
        return TimeCalls.either(
                call,
                type == TIME ? HOUR_TO_SECOND : DAY_TO_SECOND,
                "epoch_us({0}) - epoch_us({1})",
                a -> Math.subtractExact(a.whole(0), a.whole(1)));
    }

    /** The first side, moved by the interval that is the second. */
    private static Typed shifted(Call call) {
        DataType type = call.type(0);
        DataType interval = call.type(1);
        boolean back = call.name().equals("-");
        boolean months = TypeGroup.YEAR_MONTH_INTERVAL.accepts(interval);
        if (back) {
            call.set(1, IntervalArithmetic.negated(call, call.get(1)));
        }
        if (type == DATE && interval.equals(DAYS)) {
            call.shown("date_add({0}, " + (back ? "(- extractansiintervaldays({1}))" : "extractansiintervaldays({1})")
                    + ")");
            return call.other(
                    "date_add",
                    call.get(0),
                    TimeCalls.either(
                            call,
                            "days",
                            List.of(call.get(1)),
                            INT,
                            "CAST({0} // " + MICROS_A_DAY + " AS INTEGER)",
                            a -> a.whole(0) / MICROS_A_DAY));
        } else if (type == DATE && months) {
            return DateFunctions.plusMonths(call);
        } else if (type == DATE && interval == INTERVAL) {
            return TimeCalls.java(call, DATE, TimeArithmetic::shiftedDate);
        } else if (type == TIME && TypeGroup.DAY_TIME_INTERVAL.accepts(interval)) {
            return TimeCalls.java(call, TIME, TimeArithmetic::shiftedTime);
        } else if (type == STRING && !months) {
            return call.cast(shiftedTimestamp(call.expect(0, TIMESTAMP)), STRING);
        } else if (!type.isDateOrTimestamp()) {
            throw mismatch(call);
        }
        return shiftedTimestamp(call.expect(0, ANY_TIMESTAMP));
    }

    private static Typed shiftedTimestamp(Call call) {
        DataType type = call.type(0);
        ZoneId zone = call.clock().zoneOf(type);
        if (call.type(1) == INTERVAL) {
            return TimeCalls.java(call, type, a -> {
                long[] parts = IntervalArithmetic.parts(a, 1);
                return Timestamps.plus(a.whole(0), parts[0], parts[1], parts[2], zone);
            });
        }
        boolean months = TypeGroup.YEAR_MONTH_INTERVAL.accepts(call.type(1));
        return TimeCalls.either(
                call,
                type,
                call.clock().isUtcFor(type)
                        ? TimeCalls.fromMicros(type, months ? plusMonths("{0}", "{1}") : "epoch_us({0}) + {1}")
                        : null,
                a -> months
                        ? Timestamps.plus(a.whole(0), a.whole(1), 0, 0, zone)
                        : Timestamps.plus(a.whole(0), 0, a.whole(1) / MICROS_A_DAY, a.whole(1) % MICROS_A_DAY, zone));
    }

    private static long shiftedDate(Arguments a) {
        long[] parts = IntervalArithmetic.parts(a, 1);
        if (parts[2] != 0) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION,
                    "An interval with hours, minutes or seconds cannot be added to a date. Cast the date to TIMESTAMP.");
        }
        return TimeCalls.days(
                LocalDate.ofEpochDay(a.whole(0)).plusMonths(parts[0]).plusDays(parts[1]));
    }

    private static long shiftedTime(Arguments a) {
        long time = Math.addExact(a.whole(0), a.whole(1));
        if (time < 0 || time >= MICROS_A_DAY) {
            throw new InvalidInputException(ErrorCode.DATETIME_OVERFLOW, "A time cannot be moved past midnight.");
        }
        return time;
    }

    private static boolean isInterval(DataType type) {
        return type == INTERVAL || type instanceof DataType.Interval;
    }

    private static InvalidInputException mismatch(Call call) {
        return call.mismatch("it does not take " + call.type(0) + " and " + call.type(1));
    }
}
