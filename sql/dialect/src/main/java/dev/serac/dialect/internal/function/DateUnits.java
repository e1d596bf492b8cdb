package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.TypeGroup.ANY_TIMESTAMP;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.DateRanges;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.Timestamps;
import dev.serac.engine.internal.sql.FunctionTrait;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that take the name of a unit: to truncate to it, to add it, or to count it. */
final class DateUnits {
    static final String NAMES = "trunc date_trunc time_trunc time_diff timestampadd timestampdiff";

    private static final Map<String, String> SHORT_FOR_TRUNCATING =
            Map.of("DD", "DAY", "MM", "MONTH", "MON", "MONTH", "YY", "YEAR", "YYYY", "YEAR");

    private DateUnits() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "trunc" -> truncatedDate(call.takes(DATE, STRING));
            case "date_trunc" -> truncatedTimestamp(call.count(2, 2));
            case "time_trunc" ->
                TimeCalls.java(
                        call.takes(STRING, TIME), TIME, a -> a.whole(1) - a.whole(1) % microsOfTimeUnit(a.text(0)));
            case "time_diff" ->
                TimeCalls.java(
                        call.takes(STRING, TIME, TIME),
                        BIGINT,
                        a -> (a.whole(2) - a.whole(1)) / microsOfTimeUnit(a.text(0)));
            case "timestampadd" -> add(call.takes(STRING, BIGINT, ANY_TIMESTAMP));
            case "timestampdiff" -> difference(call.takes(STRING, TIMESTAMP, TIMESTAMP));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed truncatedDate(Call call) {
        String name = truncatingName(Objects.toString(TimeCalls.constantText(call, 1), ""));
        if (isLongerThanDay(Timestamps.unit(name)) && !(call.get(0) instanceof Typed.Literal)) {
            return Typed.sql(DATE, DateRanges.CAST, truncated(name, call.get(0)));
        }
        return TimeCalls.java(call, DATE, a -> {
            TemporalUnit unit = Timestamps.unit(truncatingName(a.text(1)));
            return unit != null && isLongerThanDay(unit)
                    ? TimeCalls.days(Timestamps.truncated(LocalDate.ofEpochDay(a.whole(0)), unit))
                    : null;
        });
    }

    private static Typed truncatedTimestamp(Call call) {
        String name = truncatingName(Objects.toString(TimeCalls.constantText(call.expect(0, STRING), 0), ""));
        Typed local = TimeCalls.localInUtc(call, 1);
        if (local != null && Timestamps.unit(name) != null) {
            return TimeCalls.sameMicros(truncated(name, local), TIMESTAMP);
        }
        ZoneId zone = call.clock().zone();
        Typed start = TimeCalls.java(call, TIMESTAMP, a -> {
            TemporalUnit unit = Timestamps.unit(truncatingName(a.text(0)));
            return unit == null ? null : Timestamps.truncated(a.whole(1), unit, zone);
        });
        return call.get(0) instanceof Typed.Literal && Timestamps.unit(name) != null
                ? JavaCalls.withTrait(start, new FunctionTrait.Rising())
                : start;
    }

    private static Typed truncated(String unit, Typed value) {
        return Typed.sql(TIMESTAMP_NTZ, DateRanges.TRUNCATED, Typed.Literal.of(unit), value);
    }

    private static Typed add(Call call) {
        TemporalUnit unit = constantUnit(call);
        DataType type = call.type(2);
        ZoneId zone = call.clock().zoneOf(type);
        long months = months(unit);
        String sum = months > 0
                ? TimeArithmetic.plusMonths("{2}", "CAST({1} * " + months + " AS INTEGER)")
                : "epoch_us({2}) + {1} * " + micros(unit);
        // Too large an amount does no harm to NULL.
        boolean small = call.get(1) instanceof Typed.Literal literal
                && literal.value() instanceof Long amount
                && amount == amount.shortValue();
        String template = small
                ? TimeCalls.fromMicros(type, sum)
                : "CASE WHEN {2} IS NOT NULL THEN " + TimeCalls.fromMicros(type, sum) + " END";
        return TimeCalls.either(
                call,
                type,
                unit.isTimeBased() || call.clock().isUtcFor(type) ? template : null,
                a -> unit.isTimeBased()
                        ? Math.addExact(a.whole(2), Math.multiplyExact(a.whole(1), micros(unit)))
                        : Timestamps.plus(
                                a.whole(2),
                                Math.multiplyExact(a.whole(1), months),
                                months > 0
                                        ? 0
                                        : Math.multiplyExact(
                                                a.whole(1), unit.getDuration().toDays()),
                                0,
                                zone));
    }

    /** Counts by what the session's clocks show, so a day has 24 hours also where they change. */
    private static Typed difference(Call call) {
        TemporalUnit unit = constantUnit(call);
        long months = months(unit);
        ZoneId zone = call.clock().zone();
        return TimeCalls.either(
                call,
                BIGINT,
                months == 0 && call.clock().isUtcFor(TIMESTAMP)
                        ? "(epoch_us({2}) - epoch_us({1})) // " + micros(unit)
                        : null,
                a -> unit.between(TimeText.local(a.whole(1), zone), TimeText.local(a.whole(2), zone)));
    }

    private static TemporalUnit constantUnit(Call call) {
        String name = String.valueOf(call.constant(0)).toUpperCase(Locale.ROOT);
        TemporalUnit unit =
                Timestamps.unit(name.equals("DAYOFYEAR") && call.name().equals("timestampadd") ? "DAY" : name);
        if (unit == null) {
            throw call.error(ErrorCode.INVALID_PARAMETER_VALUE, unknown(name, "YEAR, QUARTER, MONTH, WEEK, DAY, "));
        }
        return unit;
    }

    private static long microsOfTimeUnit(String name) {
        TemporalUnit unit = Timestamps.unit(name.toUpperCase(Locale.ROOT));
        if (unit == null || !unit.isTimeBased()) {
            throw new InvalidInputException(ErrorCode.INVALID_PARAMETER_VALUE, unknown(name, ""));
        }
        return micros(unit);
    }

    private static String unknown(String name, String longUnits) {
        return "'" + name + "' is no unit. Use " + longUnits + "HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND.";
    }

    private static String truncatingName(String written) {
        String name = written.toUpperCase(Locale.ROOT);
        return SHORT_FOR_TRUNCATING.getOrDefault(name, name);
    }

    private static boolean isLongerThanDay(@Nullable TemporalUnit unit) {
        return unit != null && unit.isDateBased() && unit != ChronoUnit.DAYS;
    }

    private static long micros(TemporalUnit unit) {
        return unit.getDuration().toNanos() / 1000;
    }

    /** Zero for weeks and shorter units. */
    private static long months(TemporalUnit unit) {
        return unit.getDuration().dividedBy(ChronoUnit.MONTHS.getDuration());
    }
}
