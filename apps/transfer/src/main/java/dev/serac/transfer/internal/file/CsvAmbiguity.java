package dev.serac.transfer.internal.file;

import dev.serac.error.InvalidInputException;
import dev.serac.transfer.internal.value.Cell;
import dev.serac.transfer.internal.value.DateTimeText;
import dev.serac.transfer.internal.value.NumberText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Refuses to guess where the first lines of a CSV file allow two readings. */
final class CsvAmbiguity {
    private static final Pattern YEAR = Pattern.compile("(18|19|20)\\d\\d");

    private enum Kind {
        EMPTY,
        NUMBER,
        DATE,
        BOOLEAN,
        WORD
    }

    private CsvAmbiguity() {}

    /** The name of a single column, whose values happen to have commas, looks like a title above a table. */
    static void refuseLoneWordAbove(
            String name, CsvRecords.Entry above, CsvRecords.Entry header, List<CsvRecords.Entry> data) {
        int width = header.cells().size();
        if (above.text().matches("[\\p{L}\\w]+")
                && above.lineAfter() == header.line()
                && typedColumns(data, width).stream().allMatch(i -> kindOf(header, i) == kindOf(data, i))) {
            throw new InvalidInputException(name + ", line " + above.line() + ": " + above.shown()
                    + " may be a title, or the name of the only column. Give --header-line " + header.line()
                    + ", or --separator none.");
        }
    }

    static void refuseMissingHeader(String name, CsvRecords.Entry header, List<CsvRecords.Entry> data) {
        List<Integer> typed = typedColumns(data, header.cells().size()).stream()
                .filter(i -> !header.isEmpty(i))
                .toList();
        if (typed.stream().allMatch(i -> kindOf(header, i) == kindOf(data, i))
                && typed.stream()
                        .anyMatch(
                                i -> !YEAR.matcher(header.cells().get(i).trim()).matches())) {
            throw new InvalidInputException(name + ", line " + header.line() + ": " + header.shown()
                    + " looks like data, not like a header. Give --no-header or, if these are the names, --header-line "
                    + header.line() + ".");
        }
    }

    static void refuseSecondHeader(
            String name, CsvRecords.Entry header, List<CsvRecords.Entry> data, boolean typesKnown) {
        if (data.size() < 2 || header.cells().size() < 2 || data.get(0).cells().size() < header.filled()) {
            return;
        }
        CsvRecords.Entry first = data.get(0);
        int width = first.cells().size();
        List<Integer> typed = typedColumns(data.subList(1, data.size()), width);
        long words = typed.stream().filter(i -> kindOf(first, i) == Kind.WORD).count();
        boolean onlyUnits = IntStream.range(0, width).allMatch(i -> typed.contains(i) || first.isEmpty(i));
        if (IntStream.range(0, width).allMatch(i -> kindOf(first, i) == Kind.WORD || kindOf(first, i) == Kind.EMPTY)
                && words >= (typesKnown && !onlyUnits ? 2 : 1)) {
            throw new InvalidInputException(name + ", line " + first.line() + ": " + first.shown()
                    + " looks like a second header row. Give --data-line " + first.lineAfter()
                    + " to leave it out, --header-line "
                    + first.line() + " if it has the columns' names, or --data-line " + first.line()
                    + " if it is data.");
        }
    }

    private static List<Integer> typedColumns(List<CsvRecords.Entry> rows, int width) {
        return IntStream.range(0, width)
                .filter(i -> !List.of(Kind.WORD, Kind.EMPTY).contains(kindOf(rows, i)))
                .boxed()
                .toList();
    }

    private static Kind kindOf(List<CsvRecords.Entry> rows, int position) {
        Kind common = Kind.EMPTY;
        for (int i = 0; i < rows.size() && common != Kind.WORD; i++) {
            Kind kind = kindOf(rows.get(i), position);
            common = kind == Kind.EMPTY || kind == common ? common : common == Kind.EMPTY ? kind : Kind.WORD;
        }
        return common;
    }

    private static Kind kindOf(CsvRecords.Entry row, int position) {
        String text = position < row.cells().size() ? Cell.bare(row.cells().get(position)) : "";
        if (text.isEmpty() || Cell.meansMissing(text) || NumberText.special(text) != null) {
            return Kind.EMPTY;
        }
        return Cell.isBoolean(text)
                ? Kind.BOOLEAN
                : NumberText.parse(text) != null
                        ? Kind.NUMBER
                        : DateTimeText.parse(text) != null ? Kind.DATE : Kind.WORD;
    }
}
