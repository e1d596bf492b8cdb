package dev.serac.dialect.internal.value;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calendar's arithmetic on timestamps in microseconds. A result that is too large gets an {@link ArithmeticException}. */
public final class Timestamps {
    private static final Map<String, TemporalUnit> UNITS = Map.of(
            "MICROSECOND", ChronoUnit.MICROS,
            "MILLISECOND", ChronoUnit.MILLIS,
            "SECOND", ChronoUnit.SECONDS,
            "MINUTE", ChronoUnit.MINUTES,
            "HOUR", ChronoUnit.HOURS,
            "DAY", ChronoUnit.DAYS,
            "WEEK", ChronoUnit.WEEKS,
            "MONTH", ChronoUnit.MONTHS,
            "QUARTER", IsoFields.QUARTER_YEARS,
            "YEAR", ChronoUnit.YEARS);

    private Timestamps() {}

    /** @param name in capitals, and in the singular */
    public static @Nullable TemporalUnit unit(String name) {
        return UNITS.get(name);
    }

    /** Months and days keep the time of day where the zone's offset changes, and microseconds are time that passes. */
    public static long plus(long timestamp, long months, long days, long micros, ZoneId zone) {
        return TimeText.micros(TimeText.instant(timestamp)
                .atZone(zone)
                .plusMonths(months)
                .plusDays(days)
                .toInstant()
                .plus(micros, ChronoUnit.MICROS));
    }

    public static long truncated(long timestamp, TemporalUnit unit, ZoneId zone) {
        ZonedDateTime time = TimeText.instant(timestamp).atZone(zone);
        return TimeText.micros((unit.isTimeBased() || unit == ChronoUnit.DAYS
                        ? time.truncatedTo(unit)
                        : truncated(time.toLocalDate(), unit).atStartOfDay(zone))
                .toInstant());
    }

    /** @param unit weeks, months, quarters or years */
    public static LocalDate truncated(LocalDate date, TemporalUnit unit) {
        return date.with(
                unit == ChronoUnit.WEEKS
                        ? ChronoField.DAY_OF_WEEK
                        : unit == ChronoUnit.MONTHS
                                ? ChronoField.DAY_OF_MONTH
                                : unit == ChronoUnit.YEARS ? ChronoField.DAY_OF_YEAR : IsoFields.DAY_OF_QUARTER,
                1);
    }

    /** Whole for the same day of two months, or for their last days. Otherwise a month has 31 days. */
    public static double monthsBetween(long end, long start, ZoneId zone) {
        LocalDate to = TimeText.local(end, zone).toLocalDate();
        LocalDate from = TimeText.local(start, zone).toLocalDate();
        double months = (double) (to.getLong(ChronoField.PROLEPTIC_MONTH) - from.getLong(ChronoField.PROLEPTIC_MONTH));
        int days = to.getDayOfMonth() - from.getDayOfMonth();
        if (days == 0 || (to.getDayOfMonth() == to.lengthOfMonth() && from.getDayOfMonth() == from.lengthOfMonth())) {
            return months;
        }
        long seconds = days * 86_400L + secondsSince(to, end, zone) - secondsSince(from, start, zone);
        return months + (double) seconds / (31 * 86_400);
    }

    /** The timestamp at which clocks in the second zone show what those in the first show at this one. */
    public static long sameClock(long timestamp, ZoneId first, ZoneId second) {
        return TimeText.micros(TimeText.local(timestamp, first), second);
    }

    private static long secondsSince(LocalDate day, long timestamp, ZoneId zone) {
        return Math.floorDiv(timestamp, 1_000_000) - day.atStartOfDay(zone).toEpochSecond();
    }
}
