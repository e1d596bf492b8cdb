package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.DatePattern;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The options of a function on JSON or CSV, and what both formats do alike by them. Names are in any case. */
public final class FormatOptions {
    public static final String OF_TIMES = "dateFormat timestampFormat timestampNTZFormat timeZone";
    public static final String OF_BAD_RECORDS = "mode columnNameOfCorruptRecord";

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final SessionClock clock;
    private final Map<DataType, DatePattern> readers = new ConcurrentHashMap<>();
    private final Map<DataType, DatePattern> writers = new ConcurrentHashMap<>();

    public FormatOptions(Map<String, String> given, SessionClock session) {
        values.putAll(given);
        try {
            clock = values.containsKey("timeZone")
                    ? new SessionClock(TimeText.zone(text("timeZone", "")), session.now())
                    : session;
        } catch (DateTimeException e) {
            throw invalid("timeZone", "a zone such as Europe/Paris");
        }
    }

    String text(String name, String absent) {
        return values.getOrDefault(name, absent);
    }

    public boolean flag(String name, boolean absent) {
        String text = text(name, "" + absent);
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    InvalidInputException invalid(String name, String wanted) {
        return new InvalidInputException(
                ErrorCode.INVALID_OPTIONS,
                "The option " + name + " must be " + wanted + ", and not '" + values.get(name) + "'.");
    }

    SessionClock clock() {
        return clock;
    }

    String corruptName() {
        return text("columnNameOfCorruptRecord", "_corrupt_record");
    }

    /** The position of the field that gets the text of a bad record, or -1. */
    int corruptField(DataType type) {
        int index = type instanceof DataType.Struct struct ? struct.names().indexOf(corruptName()) : -1;
        if (index >= 0 && type.parts().get(index) != STRING) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_SCHEMA, "The field for corrupt records must be a string.");
        }
        return index;
    }

    /** Checks the options for reading this type, so that a bad pattern is not taken for a bad record. */
    void prepareToRead(DataType type) {
        if (!List.of("PERMISSIVE", "FAILFAST")
                .contains(text("mode", "PERMISSIVE").toUpperCase(Locale.ROOT))) {
            throw invalid("mode", "PERMISSIVE or FAILFAST");
        }
        if (type.isDateOrTimestamp() && values.containsKey(patternName(type))) {
            readers.put(type, DatePattern.forParsing(text(patternName(type), "")));
        }
        type.parts().forEach(this::prepareToRead);
    }

    void noteBadRecord(String record, DataType type) {
        if (text("mode", "").equalsIgnoreCase("FAILFAST")) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING,
                    "The record '" + record + "' does not fit " + type
                            + ". The mode PERMISSIVE gives NULL for what does not fit.");
        }
    }

    /** A decimal, date, timestamp or interval; null if the text is none. */
    @Nullable
    Object parse(String text, DataType type) {
        DatePattern pattern = readers.get(type);
        try {
            if (type instanceof DataType.Decimal decimal) {
                return ValueCasts.fitted(new BigDecimal(text.replace(",", "")), decimal);
            } else if (pattern != null) {
                return type == DATE
                        ? pattern.parseDate(text)
                        : pattern.parseTimestamp(text, type == TIMESTAMP ? clock.zone() : null);
            }
            return type == TIMESTAMP_NTZ && TimeText.hasZone(text) ? null : ValueCasts.cast(text, STRING, type, clock);
        } catch (InvalidInputException | NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    /** A value that is not nested. */
    String format(Object value, DataType type) {
        if (!type.isDateOrTimestamp()) {
            return value instanceof BigDecimal ? value.toString() : ValueCasts.text(value, type, clock);
        }
        DatePattern pattern = writers.computeIfAbsent(
                type,
                key -> DatePattern.forFormatting(text(
                        patternName(type),
                        type == DATE
                                ? "yyyy-MM-dd"
                                : "yyyy-MM-dd'T'HH:mm:ss.SSS" + (type == TIMESTAMP ? "XXXXX" : ""))));
        return type == DATE
                ? pattern.formatDate((Long) value)
                : type == TIMESTAMP
                        ? pattern.formatTimestamp((Long) value, clock.zone())
                        : pattern.formatLocalTimestamp((Long) value);
    }

    private static String patternName(DataType type) {
        return type == DATE ? "dateFormat" : type == TIMESTAMP ? "timestampFormat" : "timestampNTZFormat";
    }
}
