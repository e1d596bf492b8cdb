package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.Timestamps;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Functions on dates, times and timestamps. */
final class DateFunctions {
    static final String NAMES = "current_date curdate current_timestamp now localtimestamp current_time"
            + " current_timezone date_add dateadd date_sub datediff date_diff add_months months_between last_day next_day"
            + " unix_date date_from_unix_date unix_seconds unix_millis unix_micros timestamp_seconds timestamp_millis"
            + " timestamp_micros from_utc_timestamp to_utc_timestamp convert_timezone ";

    private DateFunctions() {}

    static Typed resolve(Call call) {
        SessionClock clock = call.clock();
        long now = TimeText.micros(clock.now());
        return switch (call.name()) {
            case "current_date", "curdate" ->
                call.takes().shownAs("current_date").cast(new Typed.Literal(TIMESTAMP, now), DATE);
            case "current_timestamp", "now" -> call.takes().cast(new Typed.Literal(TIMESTAMP, now), TIMESTAMP);
            case "localtimestamp" -> call.takes().cast(new Typed.Literal(TIMESTAMP, now), TIMESTAMP_NTZ);
            case "current_time" -> {
                if (!Objects.equals(
                        call.defaults(0, Typed.Literal.of(6)).takes(INT).constant(0), 6L)) {
                    throw call.unsupported("current_time with another precision than 6");
                }
                yield new Typed.Literal(
                        TIME, LocalTime.ofInstant(clock.now(), clock.zone()).toNanoOfDay() / 1000);
            }
            case "current_timezone" ->
                call.takes().cast(Typed.Literal.of(TimeText.named(clock.zone()).getId()), STRING);
            case "date_add", "dateadd" -> plusDays(call.shownAs("date_add"), "+");
            case "date_sub" -> plusDays(call, "-");
            case "datediff", "date_diff" ->
                TimeCalls.either(
                        call.takes(DATE, DATE),
                        INT,
                        "CAST({0} - {1} AS INTEGER)",
                        a -> Math.subtractExact(a.integer(0), a.integer(1)));
            case "add_months" -> plusMonths(call.takes(DATE, INT));
            case "months_between" ->
                TimeCalls.java(
                        call.defaults(2, Typed.Literal.of(true)).takes(TIMESTAMP, TIMESTAMP, BOOLEAN), DOUBLE, a -> {
                            double months = Timestamps.monthsBetween(a.whole(0), a.whole(1), clock.zone());
                            return a.truth(2) ? (double) Math.round(months * 1e8) / 1e8 : months;
                        });
            case "last_day" ->
                TimeCalls.either(
                        call.takes(DATE),
                        DATE,
                        "last_day({0})",
                        a -> TimeCalls.days(LocalDate.ofEpochDay(a.whole(0)).with(TemporalAdjusters.lastDayOfMonth())));
            case "next_day" -> {
                Function<String, DayOfWeek> days = TimeCalls.remembering(DateFunctions::dayOfWeek);
                yield TimeCalls.java(
                        call.takes(DATE, STRING),
                        DATE,
                        a -> TimeCalls.days(
                                LocalDate.ofEpochDay(a.whole(0)).with(TemporalAdjusters.next(days.apply(a.text(1))))));
            }
            case "unix_date" ->
                TimeCalls.either(call.takes(DATE), INT, "CAST({0} - DATE '1970-01-01' AS INTEGER)", a -> a.whole(0));
            case "date_from_unix_date" ->
                TimeCalls.either(call.takes(INT), DATE, "DATE '1970-01-01' + {0}", a -> a.whole(0));
            case "unix_seconds" -> sinceEpoch(call, 1_000_000);
            case "unix_millis" -> sinceEpoch(call, 1000);
            case "unix_micros" -> TimeCalls.either(call.takes(TIMESTAMP), BIGINT, "epoch_us({0})", a -> a.whole(0));
            case "timestamp_seconds" ->
                call.takes(NUMERIC).type(0).isIntegral() ? afterEpoch(call, 1_000_000) : afterFractionalSeconds(call);
            case "timestamp_millis" -> afterEpoch(call, 1000);
            case "timestamp_micros" -> afterEpoch(call, 1);
            case "from_utc_timestamp", "to_utc_timestamp" -> {
                Function<String, ZoneId> zones = TimeCalls.zones();
                boolean from = call.name().startsWith("from");
                yield TimeCalls.java(
                        call.takes(TIMESTAMP, STRING),
                        TIMESTAMP,
                        a -> from
                                ? Timestamps.sameClock(a.whole(0), zones.apply(a.text(1)), ZoneOffset.UTC)
                                : Timestamps.sameClock(a.whole(0), ZoneOffset.UTC, zones.apply(a.text(1))));
            }
            case "convert_timezone" -> convertZone(call.count(2, 3));
            default -> throw call.notOfFamily();
        };
    }

    /** @param call of a date and a number of months, or an interval of them */
    static Typed plusMonths(Call call) {
        return TimeCalls.either(
                call,
                DATE,
                "CAST({0} + to_months({1}) AS DATE)",
                a -> TimeCalls.days(LocalDate.ofEpochDay(a.whole(0)).plusMonths(a.whole(1))));
    }

    private static Typed plusDays(Call call, String sign) {
        if (call.count(2, 2).type(1).isNumeric() && !call.type(1).isIntegral()) {
            throw call.mismatch("it takes a whole number of days, and not " + call.type(1));
        }
        return TimeCalls.either(
                call.takes(DATE, INT),
                DATE,
                "{0} " + sign + " {1}",
                a -> Math.toIntExact(a.whole(0) + (sign.equals("+") ? a.whole(1) : -a.whole(1))));
    }

    private static DayOfWeek dayOfWeek(String written) {
        String name = written.toUpperCase(Locale.ROOT);
        return Stream.of(DayOfWeek.values())
                .filter(day -> (name.length() == 2 || name.length() == 3)
                        ? day.name().startsWith(name)
                        : day.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        ErrorCode.ILLEGAL_DAY_OF_WEEK,
                        "'" + written + "' is no day of the week. Write it as MO, MON or MONDAY."));
    }

    /** Rounded down, also before 1970. */
    private static Typed sinceEpoch(Call call, long unit) {
        return TimeCalls.either(
                call.takes(TIMESTAMP),
                BIGINT,
                "epoch_us({0}) // " + unit + " - CAST(epoch_us({0}) % " + unit + " < 0 AS BIGINT)",
                a -> Math.floorDiv(a.whole(0), unit));
    }

    private static Typed afterEpoch(Call call, long unit) {
        return TimeCalls.either(
                call.takes(INTEGRAL).takes(BIGINT),
                TIMESTAMP,
                "make_timestamptz({0} * " + unit + ")",
                a -> Math.multiplyExact(a.whole(0), unit));
    }

    /** A decimal must be exact to the microsecond, and a floating number is cut off there. */
    private static Typed afterFractionalSeconds(Call call) {
        return TimeCalls.java(
                call,
                TIMESTAMP,
                a -> a.value(0) instanceof BigDecimal exact
                        ? (Object) exact.movePointRight(6).longValueExact()
                        : Double.isFinite(a.floating(0)) ? (Object) (long) (a.floating(0) * 1e6) : null);
    }

    private static Typed convertZone(Call call) {
        int last = call.size() - 1;
        call.expect(0, STRING).expect(last - 1, STRING).expect(last, TIMESTAMP_NTZ);
        if (last == 1) {
            call.shown("convert_timezone(current_timezone(), {0}, {1})");
        }
        ZoneId session = call.clock().zone();
        Function<String, ZoneId> sources = TimeCalls.zones();
        Function<String, ZoneId> targets = TimeCalls.zones();
        return TimeCalls.java(call, TIMESTAMP_NTZ, a -> {
            long instant =
                    Timestamps.sameClock(a.whole(last), ZoneOffset.UTC, last == 1 ? session : sources.apply(a.text(0)));
            return Timestamps.sameClock(instant, targets.apply(a.text(last - 1)), ZoneOffset.UTC);
        });
    }
}
