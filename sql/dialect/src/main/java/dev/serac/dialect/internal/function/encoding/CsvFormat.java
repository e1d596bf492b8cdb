package dev.serac.dialect.internal.function.encoding;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes one record of CSV. */
public final class CsvFormat {
    public static final String SYNTAX_OPTIONS =
            "sep delimiter quote escape nullValue ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace";

    private static final Pattern DIGITS = Pattern.compile("[+-]?0*(\\d{1,38})");
    private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private final FormatOptions options;
    private final String separator;
    private final char quote;
    private final char escape;
    private final String nullText;
    private final boolean trimsStart;
    private final boolean trimsEnd;

    CsvFormat(FormatOptions options, boolean writing) {
        this.options = options;
        separator = options.text("sep", options.text("delimiter", ",")).replace("\\t", "\t");
        if (separator.isEmpty() || separator.contains("\\")) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_OPTIONS,
                    "The separator must have a character or more, and no backslash but that of \\t.");
        }
        quote = character("quote", "\"");
        escape = character("escape", "\\");
        nullText = options.text("nullValue", "");
        trimsStart = options.flag("ignoreLeadingWhiteSpace", writing);
        trimsEnd = options.flag("ignoreTrailingWhiteSpace", writing);
    }

    /** A field that does not fit its type is NULL. */
    public static Function<String, List<@Nullable Object>> reader(DataType.Struct type, FormatOptions options) {
        CsvFormat format = new CsvFormat(options, false);
        options.prepareToRead(type);
        int corruptField = options.corruptField(type);
        List<DataType> types = new ArrayList<>(type.parts());
        if (corruptField >= 0) {
            types.remove(corruptField);
        }
        return record -> {
            List<@Nullable String> cells = format.split(record);
            List<@Nullable Object> values = new ArrayList<>();
            boolean whole = cells.size() == types.size();
            for (int i = 0; i < types.size(); i++) {
                String cell = i < cells.size() ? cells.get(i) : null;
                values.add(cell == null ? null : format.value(cell, types.get(i)));
                whole &= cell == null || values.get(i) != null;
            }
            if (!whole) {
                options.noteBadRecord(record, type);
            }
            if (corruptField >= 0) {
                values.add(corruptField, whole ? null : record);
            }
            return values;
        };
    }

    /** It gives NULL for an empty record. */
    public static Function<List<?>, @Nullable String> writer(DataType type, FormatOptions options) {
        CsvFormat format = new CsvFormat(options, true);
        boolean quotesAll = options.flag("quoteAll", false);
        List<DataType> types = type.parts();
        return values -> {
            String record = IntStream.range(0, values.size())
                    .mapToObj(i -> format.cell(values.get(i), types.get(i), i == 0, quotesAll))
                    .collect(joining(format.separator));
            return record.isEmpty() ? null : record;
        };
    }

    public static DataType typeOf(String record, FormatOptions options) {
        CsvFormat format = new CsvFormat(options, false);
        List<DataType.Member> members = new ArrayList<>();
        for (String cell : format.split(record)) {
            members.add(new DataType.Member("_c" + members.size(), cell == null ? STRING : format.typeOf(cell)));
        }
        return new DataType.Struct(members);
    }

    /** Whether a cell leaves the type that was inferred so far as it is. This is much quicker than trying each type. */
    boolean fits(String cell, DataType type) {
        return type == DATE
                ? ISO_DATE.matcher(cell).matches() && value(cell, type) != null
                : type instanceof DataType.Simple && type != DataType.Simple.VOID && value(cell, type) != null;
    }

    DataType typeOf(String cell) {
        Matcher digits = DIGITS.matcher(cell);
        return Stream.<DataType>of(
                        INT,
                        BIGINT,
                        digits.matches() ? new DataType.Decimal(digits.group(1).length(), 0) : DOUBLE,
                        ISO_DATE.matcher(cell).matches()
                                        || !options.text("dateFormat", "").isEmpty()
                                ? DATE
                                : TIMESTAMP,
                        TIMESTAMP,
                        BOOLEAN)
                .filter(type -> value(cell, type) != null)
                .findFirst()
                .orElse(STRING);
    }

    private char character(String option, String absent) {
        String text = options.text(option, absent);
        if (text.length() != 1) {
            throw options.invalid(option, "one character");
        }
        return text.charAt(0);
    }

    List<@Nullable String> split(String record) {
        List<@Nullable String> cells = new ArrayList<>();
        for (int at = 0; at <= record.length() && !record.isEmpty(); at += separator.length()) {
            at = trimsStart ? afterBlanks(record, at) : at;
            StringBuilder cell = new StringBuilder();
            boolean quoted = at < record.length() && record.charAt(at) == quote;
            at = quoted ? readQuoted(record, at + 1, cell) : readPlain(record, at, cell);
            cells.add(nullText.contentEquals(cell) || (cell.isEmpty() && !quoted) ? null : cell.toString());
        }
        return cells;
    }

    /** @param open whether the line starts within quotes */
    boolean endsWithinQuotes(String line, boolean open) {
        boolean within = open;
        int cellStart = open ? -1 : trimsStart ? afterBlanks(line, 0) : 0;
        for (int at = 0; at < line.length(); at++) {
            if (within && isEscaping(line, at)) {
                at++;
            } else if (line.charAt(at) == quote && (within || at == cellStart)) {
                within = !within;
            } else if (!within && line.startsWith(separator, at)) {
                cellStart = trimsStart ? afterBlanks(line, at + separator.length()) : at + separator.length();
            }
        }
        return within;
    }

    private boolean isEscaping(String record, int at) {
        return record.charAt(at) == escape
                && at + 1 < record.length()
                && (record.charAt(at + 1) == quote || record.charAt(at + 1) == escape);
    }

    /** Gives the position where the cell ends. */
    private int readPlain(String record, int from, StringBuilder cell) {
        int end = record.indexOf(separator, from) < 0 ? record.length() : record.indexOf(separator, from);
        cell.append(trimmed(record.substring(from, end), false, trimsEnd));
        return end;
    }

    private int readQuoted(String record, int from, StringBuilder cell) {
        for (int at = from; at < record.length(); at++) {
            char current = record.charAt(at);
            if (isEscaping(record, at)) {
                cell.append(record.charAt(++at));
            } else if (current == quote) {
                int end = afterBlanks(record, at + 1);
                if (end == record.length() || record.startsWith(separator, end)) {
                    return end;
                }
                int stop = readPlain(record, at, cell.insert(0, quote));
                // With a stray quote, the quotes are text. Spark's reading of more than the plainest case follows no
                // rule.
                if (!record.substring(from, stop).replace(quote, '"').matches("([^\\s\\\\\"]+\"{1,2})++[^\\s\\\\\"]*")
                        || record.substring(from, stop).indexOf(escape) >= 0
                        || record.startsWith("" + quote + quote, stop - 2)) {
                    throw strayQuote(record);
                }
                return stop;
            } else {
                cell.append(current);
            }
        }
        if (cell.isEmpty()
                || record.charAt(record.length() - 1) == escape
                || record.charAt(record.length() - 1) <= ' ') {
            throw strayQuote(record);
        }
        return record.length();
    }

    private static InvalidInputException strayQuote(String record) {
        return new InvalidInputException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "Serac does not support the stray quote in the CSV record '" + record
                        + "'. If quotes are doubled within quotes, set the option escape to the quote.");
    }

    private int afterBlanks(String record, int from) {
        int at = from;
        while (at < record.length() && record.charAt(at) <= ' ' && !record.startsWith(separator, at)) {
            at++;
        }
        return at;
    }

    private static String trimmed(String text, boolean atStart, boolean atEnd) {
        int start = 0;
        int end = text.length();
        while (atStart && start < end && text.charAt(start) <= ' ') {
            start++;
        }
        while (atEnd && start < end && text.charAt(end - 1) <= ' ') {
            end--;
        }
        return text.substring(start, end);
    }

    /** Null if the text is no value of the type. */
    private @Nullable Object value(String cell, DataType type) {
        try {
            if (type.isIntegral()) {
                return ValueCasts.fitted(Long.parseLong(cell), type);
            } else if (type.isFloating()) {
                String number = cell.equals("Inf") || cell.equals("-Inf") ? cell + "inity" : cell;
                return type == FLOAT ? Float.parseFloat(number) : Double.parseDouble(number);
            } else if (type == BOOLEAN) {
                return (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) ? Boolean.valueOf(cell) : null;
            }
            return type == STRING ? cell : options.parse(cell, type);
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    private String cell(@Nullable Object value, DataType type, boolean first, boolean quotesAll) {
        // A line break at the end calls for quotes, even if it is then trimmed.
        String whole = trimmed(value == null ? nullText : options.format(value, type), trimsStart, false);
        String text = trimmed(whole, false, trimsEnd);
        if (value != null && text.isEmpty()) {
            return "\"\"";
        } else if (!quotesAll
                && !text.contains(separator)
                && !(first && text.startsWith("#"))
                && whole.chars().noneMatch(c -> c == quote || c == '\n' || c == '\r')) {
            return text;
        }
        String escaped = escape == quote ? text : text.replace("" + escape, "" + escape + escape);
        return quote + escaped.replace("" + quote, "" + escape + quote) + quote;
    }
}
