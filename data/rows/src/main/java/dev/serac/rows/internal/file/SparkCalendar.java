package dev.serac.rows.internal.file;

import dev.serac.schema.Field;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How Spark counted the dates of a Parquet or Avro file. Before version 3, and in its legacy mode since, it uses the Julian
 * calendar up to 1582, and time zones that start in 1900.
 *
 * @param entries the file's own metadata
 */
public record SparkCalendar(Map<String, String> entries) {
    /** Later dates and timestamps are the same in both calendars. */
    public static final LocalDate SAME_SINCE = LocalDate.of(1900, 1, 2);

    private static final String KEY = "org.apache.spark.";
    private static final long MILLIS_PER_DAY = 86_400_000;

    /** @param int96 whether the timestamps are stored as INT96, for which Spark has a setting of its own */
    public boolean isLegacy(boolean int96) {
        String version = entries.get(KEY + "version");
        return version != null
                && (entries.containsKey(KEY + (int96 ? "legacyINT96" : "legacyDateTime"))
                        || version.matches(int96 ? "([012]|3\\.0)\\..*" : "[012]\\..*"));
    }

    /** Gives the dates and times of day that the writer saw, in Iceberg's calendar. One that names no zone is taken to be in UTC. */
    public RowSource.Cursor convert(RowSource.Cursor stored, List<Field> fields, boolean int96) {
        if (!isLegacy(false) && !isLegacy(int96)) {
            return stored;
        }
        ZoneId writers = ZoneId.of(entries.getOrDefault(KEY + "timeZone", "UTC"), ZoneId.SHORT_IDS);
        Calendar days = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        Calendar times = new GregorianCalendar(TimeZone.getTimeZone(writers));
        UnaryOperator<List<@Nullable Object>> mapping = LeafMapping.rows(fields, type -> switch (type.kind()) {
            case DATE -> isLegacy(false) ? value -> day(days, (Integer) value) : null;
            // Spark's timestamps without a zone came after the old calendar.
            case TIMESTAMPTZ -> isLegacy(int96) ? value -> micros(times, writers, (Long) value) : null;
            case TIMESTAMP -> int96 && isLegacy(true) ? value -> micros(times, writers, (Long) value) : null;
            default -> null;
        });
        return () -> {
            List<@Nullable Object> row = stored.next();
            return row == null ? null : mapping.apply(row);
        };
    }

    private static int day(Calendar old, int day) {
        return day >= SAME_SINCE.toEpochDay()
                ? day
                : Math.toIntExact(local(old, day * MILLIS_PER_DAY).toLocalDate().toEpochDay());
    }

    private static long micros(Calendar old, ZoneId zone, long micros) {
        long millis = Math.floorDiv(micros, 1000);
        if (millis >= SAME_SINCE.toEpochDay() * MILLIS_PER_DAY) {
            return micros;
        }
        return Math.multiplyExact(local(old, millis).atZone(zone).toEpochSecond(), 1_000_000)
                + Math.floorMod(micros, 1_000_000);
    }

    /** A leap day that only the Julian calendar has becomes the first of March. */
    private static LocalDateTime local(Calendar old, long millis) {
        old.setTimeInMillis(millis);
        int year = old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - old.get(Calendar.YEAR) : old.get(Calendar.YEAR);
        return LocalDate.of(year, old.get(Calendar.MONTH) + 1, 1)
                .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(old.get(Calendar.HOUR_OF_DAY), old.get(Calendar.MINUTE), old.get(Calendar.SECOND));
    }
}
