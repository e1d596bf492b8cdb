package dev.serac.dialect.internal.value;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times and timestamps as casts read and write them. Bad text gets a {@link DateTimeException}. */
public final class TimeText {
    public static final long MICROS_A_DAY = 86_400_000_000L;

    private static final String CLOCK =
            "(?<hour>\\d{1,2})(?::(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?:\\.(?<fraction>\\d*))?(?<zone>[^\\d.].*)?)?)?";
    private static final Pattern DATE_FORM =
            Pattern.compile("(?s)(?<year>[+-]?\\d{4,7})(?:-(?<month>\\d{1,2})(?:-(?<day>\\d{1,2})(?:[ T].*)?)?)?");
    private static final Pattern TIMESTAMP_FORM = Pattern.compile(
            "(?<year>[+-]?\\d{4,6})(?:-(?<month>\\d{1,2})(?:-(?<day>\\d{1,2})(?:[ T]" + CLOCK + ")?)?)?");
    private static final Pattern TIME_FORM = Pattern.compile("(?:T|(?=\\d{1,2}:))" + CLOCK);
    private static final Pattern HALF_OF_DAY = Pattern.compile("(?is)(.*)([AP]M)");

    private static final Pattern SHORT_HOUR = Pattern.compile("([+-])(\\d):");
    private static final Pattern SHORT_MINUTE = Pattern.compile("([+-]\\d\\d):(\\d)$");

    private TimeText() {}

    public static long parseDate(String text) {
        return Math.toIntExact(dateOf(matched(DATE_FORM, text)).toEpochDay());
    }

    public static long parseTime(String text) {
        Matcher halves = HALF_OF_DAY.matcher(trimmed(text));
        boolean halved = halves.matches();
        Matcher parts = matched(TIME_FORM, halved ? halves.group(1) : text);
        if (parts.group("zone") != null) {
            throw new DateTimeException("A time has no zone");
        }
        LocalTime time = timeOf(parts);
        if (halved) {
            int hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(time.getHour());
            time = time.withHour(hour % 12 + (halves.group(2).equalsIgnoreCase("PM") ? 12 : 0));
        }
        return time.toNanoOfDay() / 1000;
    }

    public static boolean hasZone(String timestamp) {
        Matcher parts = TIMESTAMP_FORM.matcher(trimmed(timestamp));
        return parts.matches() && parts.group("zone") != null;
    }

    /**
     * A time alone is one of today.
     *
     * @param zone of a text that names none; null for a timestamp without a zone, which ignores any
     */
    public static long parseTimestamp(String text, @Nullable ZoneId zone, Instant now) {
        boolean timeAlone = zone != null && TIME_FORM.matcher(trimmed(text)).matches();
        Matcher parts = matched(timeAlone ? TIME_FORM : TIMESTAMP_FORM, text);
        ZoneId named =
                parts.group("zone") == null ? zone : zone(parts.group("zone").strip());
        ZoneId used = zone == null || named == null ? ZoneOffset.UTC : named;
        return micros((timeAlone ? LocalDate.ofInstant(now, used) : dateOf(parts)).atTime(timeOf(parts)), used);
    }

    /** Offsets may have one digit, as in {@code +1:00}, and old short names such as PST work. */
    public static ZoneId zone(String name) {
        return ZoneId.of(
                SHORT_MINUTE
                        .matcher(SHORT_HOUR.matcher(name).replaceFirst("$10$2:"))
                        .replaceFirst("$1:0$2"),
                ZoneId.SHORT_IDS);
    }

    /** A session holds UTC as an offset, whose name is Z. */
    public static ZoneId named(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : zone;
    }

    public static long micros(LocalDateTime local, ZoneId zone) {
        return micros(local.atZone(zone).toInstant());
    }

    public static long micros(Instant instant) {
        // Counted from the next second, the lowest timestamp does not overflow on the way.
        int carry = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond() + carry, 1_000_000L),
                instant.getNano() / 1000 - carry * 1_000_000L);
    }

    public static LocalDateTime local(long micros, ZoneId zone) {
        return LocalDateTime.ofInstant(instant(micros), zone);
    }

    public static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public static String time(long micros) {
        long seconds = micros / 1_000_000;
        return twoDigits(seconds / 3600) + ":" + twoDigits(seconds / 60 % 60) + ":" + twoDigits(seconds % 60)
                + fraction(micros % 1_000_000);
    }

    public static String timestamp(long micros, ZoneId zone) {
        LocalDateTime local = local(micros, zone);
        return local.toLocalDate() + " " + time(local.toLocalTime().toNanoOfDay() / 1000);
    }

    /** A point and the digits up to the last that is not zero; nothing for zero. */
    static String fraction(long micros) {
        return micros == 0
                ? ""
                : BigDecimal.valueOf(micros, 6)
                        .stripTrailingZeros()
                        .toPlainString()
                        .substring(1);
    }

    /** Without the blanks and control characters that casts pass over. */
    static String trimmed(String text) {
        return text.replace('\u007f', '\0').trim();
    }

    private static String twoDigits(long number) {
        return (number < 10 ? "0" : "") + number;
    }

    private static Matcher matched(Pattern form, String text) {
        Matcher parts = form.matcher(trimmed(text));
        if (!parts.matches()) {
            throw new DateTimeException("Not a known form");
        }
        return parts;
    }

    private static LocalDate dateOf(Matcher parts) {
        return LocalDate.of(number(parts, "year", 0), number(parts, "month", 1), number(parts, "day", 1));
    }

    private static LocalTime timeOf(Matcher parts) {
        int micros = Integer.parseInt((Objects.toString(parts.group("fraction"), "") + "000000").substring(0, 6));
        return LocalTime.of(
                number(parts, "hour", 0), number(parts, "minute", 0), number(parts, "second", 0), micros * 1000);
    }

    private static int number(Matcher parts, String group, int absent) {
        return parts.group(group) == null ? absent : Integer.parseInt(parts.group(group));
    }
}
