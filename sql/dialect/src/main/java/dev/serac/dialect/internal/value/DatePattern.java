package dev.serac.dialect.internal.value;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A pattern such as {@code yyyy-MM-dd HH:mm}, as Spark reads it. Dates are in days, and times and timestamps in microseconds. Threads may
 * share one. A bad pattern, and text that does not fit it, get an {@link InvalidInputException}.
 */
public final class DatePattern {
    private static final Pattern PIECE = Pattern.compile("(?s)'(?:[^']|'')*+'|([a-zA-Z])\\1*+|.");
    private static final Pattern NEVER_ALLOWED = Pattern.compile("[YWwuecABnNp]+|[GMLEQq]{5,}|y{7,}");
    private static final Pattern ONLY_WRITTEN = Pattern.compile("[EFQq]+");

    private final String pattern;
    private final DateTimeFormatter formatter;

    private DatePattern(String pattern, boolean parsing) {
        this.pattern = pattern;
        List<String> pieces = pieces(pattern);
        boolean hasEra = pieces.stream().anyMatch(piece -> piece.startsWith("G"));
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (String piece : pieces) {
            if (NEVER_ALLOWED.matcher(piece).matches()
                    || (parsing && ONLY_WRITTEN.matcher(piece).matches())) {
                throw invalid("'" + piece + "' is not allowed" + (parsing ? " for reading" : ""));
            }
            try {
                if (parsing && piece.startsWith("S")) {
                    builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, piece.length(), false);
                } else {
                    // Without an era, years go on through zero.
                    builder.appendPattern(piece.startsWith("y") && !hasEra ? piece.replace('y', 'u') : piece);
                }
            } catch (IllegalArgumentException e) {
                throw invalid(String.valueOf(e.getMessage()));
            }
        }
        formatter = builder.toFormatter(Locale.US)
                .withChronology(IsoChronology.INSTANCE)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    public static DatePattern forFormatting(String pattern) {
        return new DatePattern(pattern, false);
    }

    public static DatePattern forParsing(String pattern) {
        return new DatePattern(pattern, true);
    }

    /** Each run of one letter, each text in quotes with its quotes, and each other character. */
    public static List<String> pieces(String pattern) {
        return PIECE.matcher(pattern).results().map(MatchResult::group).toList();
    }

    public String formatTimestamp(long micros, ZoneId zone) {
        return format(TimeText.instant(micros).atZone(TimeText.named(zone)));
    }

    public String formatLocalTimestamp(long micros) {
        return format(TimeText.local(micros, ZoneOffset.UTC));
    }

    public String formatDate(long days) {
        return format(LocalDate.ofEpochDay(days));
    }

    /**
     * Fields that the pattern lacks are those of the start of 1970.
     *
     * @param zone of a text that names none; null for a timestamp without a zone, which ignores any
     * @throws ArithmeticException if the year is beyond those of timestamps
     */
    public long parseTimestamp(String text, @Nullable ZoneId zone) {
        return parse(
                text,
                ErrorCode.CANNOT_PARSE_TIMESTAMP,
                fields -> TimeText.micros(
                        LocalDateTime.of(dateOf(fields), timeOf(fields)),
                        zone == null
                                ? ZoneOffset.UTC
                                : Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), zone)));
    }

    public long parseDate(String text) {
        return parse(
                text,
                ErrorCode.CANNOT_PARSE_TIMESTAMP,
                fields -> Math.toIntExact(dateOf(fields).toEpochDay()));
    }

    public long parseTime(String text) {
        return parse(text, ErrorCode.CANNOT_PARSE_TIME, fields -> timeOf(fields).toNanoOfDay() / 1000);
    }

    private String format(TemporalAccessor value) {
        try {
            return formatter.format(value);
        } catch (DateTimeException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private long parse(String text, ErrorCode code, ToLongFunction<TemporalAccessor> reader) {
        try {
            return reader.applyAsLong(formatter.parse(text));
        } catch (DateTimeException e) {
            throw new InvalidInputException(
                    code,
                    "The text '" + text + "' does not fit the pattern '" + pattern + "': " + e.getMessage()
                            + ". The functions that start with try_to_ give NULL for such text.");
        }
    }

    private InvalidInputException invalid(String problem) {
        return new InvalidInputException(
                ErrorCode.INVALID_DATETIME_PATTERN,
                "Cannot use the pattern '" + pattern + "': " + problem
                        + ". A pattern looks like yyyy-MM-dd HH:mm:ss, with other letters in single quotes.");
    }

    private static LocalDate dateOf(TemporalAccessor fields) {
        int year = field(fields, ChronoField.YEAR, 1970);
        if (!fields.isSupported(ChronoField.DAY_OF_YEAR)) {
            return LocalDate.of(
                    year, field(fields, ChronoField.MONTH_OF_YEAR, 1), field(fields, ChronoField.DAY_OF_MONTH, 1));
        }
        LocalDate date = LocalDate.ofYearDay(year, fields.get(ChronoField.DAY_OF_YEAR));
        for (ChronoField other : List.of(ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH)) {
            if (field(fields, other, date.get(other)) != date.get(other)) {
                throw new DateTimeException("the day of the year is another than the month and day say");
            }
        }
        return date;
    }

    private static LocalTime timeOf(TemporalAccessor fields) {
        int hourByHalves = 12 * field(fields, ChronoField.AMPM_OF_DAY, 0) + field(fields, ChronoField.HOUR_OF_AMPM, 0);
        return LocalTime.of(
                field(fields, ChronoField.HOUR_OF_DAY, hourByHalves),
                field(fields, ChronoField.MINUTE_OF_HOUR, 0),
                field(fields, ChronoField.SECOND_OF_MINUTE, 0),
                field(fields, ChronoField.NANO_OF_SECOND, 0));
    }

    private static int field(TemporalAccessor fields, ChronoField field, int absent) {
        return fields.isSupported(field) ? fields.get(field) : absent;
    }
}
