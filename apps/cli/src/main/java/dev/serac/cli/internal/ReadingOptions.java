package dev.serac.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.transfer.internal.file.CsvDialect;
import dev.serac.transfer.internal.file.InputFormat;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options of {@code serac import} that settle how files are read. */
final class ReadingOptions {
    enum DateOrder {
        DMY,
        MDY
    }

    enum DecimalMark {
        POINT,
        COMMA
    }

    @CommandLine.Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, tsv, json, jsonl, parquet, avro or orc. Default: by each file's content and name.")
    @Nullable
    InputFormat format;

    @CommandLine.Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Encoding.class,
            description = "Of a file with no byte-order mark, such as windows-1252. Default: UTF-8.")
    @Nullable
    String encoding;

    @CommandLine.Option(
            names = {"--separator", "--delimiter"},
            paramLabel = "CHAR",
            converter = OneCharacter.class,
            description =
                    "Between cells; 'tab' for a tab, 'none' for one column. Default: , ; | or tab, by the first lines.")
    @Nullable
    Character separator;

    @CommandLine.Option(
            names = "--quote",
            paramLabel = "CHAR",
            converter = OneCharacter.class,
            description = "Around cells, or 'none'. Default: \"")
    char quote = '"';

    @CommandLine.Option(
            names = "--escape",
            paramLabel = "CHAR",
            converter = OneCharacter.class,
            description = "Before a quote within quotes. Default: the quote itself.")
    @Nullable
    Character escape;

    @CommandLine.Option(names = "--header-line", paramLabel = "N", description = "The line with the columns' names.")
    @Nullable
    Integer headerLine;

    @CommandLine.Option(names = "--no-header", description = "There is none: cells go to columns by position.")
    boolean noHeader;

    @CommandLine.Option(names = "--data-line", paramLabel = "N", description = "The first line of data.")
    @Nullable
    Integer dataLine;

    @CommandLine.Option(
            names = "--skip-footer",
            paramLabel = "N",
            description = "How many rows at the end are no data, such as totals.")
    @Nullable
    Integer footerRows;

    @CommandLine.Option(names = "--skip-repeated-headers", description = "Leave out rows that equal the header.")
    boolean skipRepeatedHeaders;

    @CommandLine.Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "dmy or mdy, for dates such as 03/04/2026.")
    @Nullable
    DateOrder dateOrder;

    @CommandLine.Option(
            names = "--decimal-mark",
            paramLabel = "MARK",
            description = "point or comma, for numbers such as 1.234.")
    @Nullable
    DecimalMark decimalMark;

    @CommandLine.Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "Of timestamps that name none, such as Europe/Paris.")
    @Nullable
    ZoneId zone;

    @CommandLine.Option(
            names = "--null",
            paramLabel = "TEXT",
            description = "A cell that stands for NULL in every column. May be repeated.")
    List<String> nulls = new ArrayList<>();

    @CommandLine.Option(names = "--trim", description = "Remove spaces around cells that have no quotes.")
    boolean trim;

    @CommandLine.Option(
            names = "--round",
            description = "Let numbers and times lose the digits that their columns cannot hold.")
    boolean round;

    @CommandLine.Option(
            names = "--verbatim",
            description =
                    "For files that a program wrote: keep names, blank rows and a ' before a formula, and take no word for NULL.")
    boolean verbatim;

    /** Null when they can be used together. */
    @Nullable
    String problem() {
        if (noHeader && headerLine != null) {
            return "Give --no-header or --header-line, not both.";
        }
        if (requireNonNullElse(headerLine, 1) < 1
                || requireNonNullElse(dataLine, 1) < 1
                || requireNonNullElse(footerRows, 0) < 0) {
            return "Lines count from 1, and --skip-footer from 0.";
        }
        if (headerLine != null && dataLine != null && dataLine <= headerLine) {
            return "--data-line must come after --header-line.";
        }
        return separator != null && separator == quote ? "The separator and the quote must differ." : null;
    }

    TextOptions text() {
        return new TextOptions(
                format,
                encoding,
                separator,
                quote,
                escape,
                noHeader ? (Integer) 0 : headerLine,
                dataLine,
                footerRows,
                skipRepeatedHeaders,
                trim,
                verbatim);
    }

    ValueOptions values() {
        return new ValueOptions(
                dateOrder == null ? null : dateOrder == DateOrder.DMY,
                decimalMark == null ? null : decimalMark == DecimalMark.COMMA,
                nulls,
                zone == null ? null : zone.getId(),
                round);
    }

    static final class OneCharacter implements CommandLine.ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            return switch (text) {
                case "tab", "\\t" -> '\t';
                case "none" -> CsvDialect.NONE;
                default -> {
                    if (text.length() != 1 || text.equals("\n") || text.equals("\r")) {
                        throw new CommandLine.TypeConversionException(
                                "'" + text + "' is not one character, 'tab' or 'none'");
                    }
                    yield text.charAt(0);
                }
            };
        }
    }

    static final class Encoding implements CommandLine.ITypeConverter<String> {
        @Override
        public String convert(String text) {
            try {
                return Charset.forName(text).name();
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is no encoding such as UTF-8, windows-1252 or Shift_JIS");
            }
        }
    }
}
