package dev.serac.transfer.internal.file;

import static java.util.Objects.requireNonNullElse;

import dev.serac.error.InvalidInputException;
import dev.serac.transfer.internal.value.FormulaMark;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a CSV file's separator and header from its first lines. */
final class CsvLayoutFinder {
    private static final int RECORDS = 100;
    private static final int HEAD_STEP = 1 << 15;
    private static final int LONGEST_HEAD = 1 << 22;
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\r\n])\"?\\1*[\r\n]");

    private final String name;
    private final TextOptions options;
    private final Consumer<String> notes;
    private final String head;
    private final boolean cut;

    CsvLayoutFinder(String name, Reader text, TextOptions options, Consumer<String> notes) throws IOException {
        this.name = name;
        this.options = options;
        this.notes = notes;
        StringBuilder start = new StringBuilder();
        char[] step = new char[HEAD_STEP];
        long lines = -Math.max(requireNonNullElse(options.headerLine(), 0), requireNonNullElse(options.dataLine(), 0));
        int read = 0;
        while (read >= 0 && lines < 2 * RECORDS && start.length() < LONGEST_HEAD) {
            read = text.read(step);
            for (int i = 0; i < read; i++) {
                lines += step[i] == '\n' || step[i] == '\r' ? 1 : 0;
            }
            start.append(step, 0, Math.max(0, read));
        }
        this.head = start.toString();
        this.cut = read >= 0;
    }

    /**
     * Null for a file without any cell.
     *
     * @param tabs whether the file's name suggests tabs
     * @param typesKnown whether a table gives the types, so that one word among numbers is a bad value
     */
    @Nullable
    CsvLayout find(boolean tabs, boolean typesKnown) throws IOException {
        Matcher hint = SEPARATOR_LINE.matcher(head);
        Character given = options.separator() != null
                ? options.separator()
                : hint.lookingAt() ? (Character) hint.group(1).charAt(0) : null;
        boolean headless = Objects.equals(options.headerLine(), 0);
        Integer named = headless ? options.dataLine() : options.headerLine();
        long firstLine = named != null ? named : hint.lookingAt() ? 2 : 1;

        CsvDialect dialect =
                dialect(given != null ? given : separator(tabs ? "\t;|," : ",;|\t", firstLine), options.trim());
        List<CsvRecords.Entry> rows = records(dialect, firstLine);
        if (rows.isEmpty()) {
            if (!head.trim().isEmpty() && named == null && !hint.lookingAt()) {
                // An open quote hides every row, and this reports it.
                new CsvRecords(name, new StringReader(head), dialect).next();
            }
            return null;
        }
        int top = seeksHeader() ? headerAmong(rows) : 0;
        if (!options.verbatim() && isPadded(rows.subList(top, rows.size()))) {
            dialect = dialect(dialect.separator(), true);
            rows = records(dialect, firstLine);
        }
        CsvRecords.Entry header = rows.get(top);
        if (header.problem() != null) {
            throw new InvalidInputException(name + ", line " + header.line() + ": " + header.problem());
        }
        if (top > 0) {
            notes.accept(name + ": the header is line " + header.line() + ", and the lines above it ("
                    + rows.get(0).shown() + ") are left out. --header-line names another.");
        }
        long dataLine = options.dataLine() != null ? options.dataLine() : headless ? firstLine : header.lineAfter();
        List<CsvRecords.Entry> data = records(dialect, dataLine);
        if (seeksHeader()) {
            if (top == 1) {
                CsvAmbiguity.refuseLoneWordAbove(name, rows.get(0), header, data);
            }
            CsvAmbiguity.refuseMissingHeader(name, header, data);
        }
        if (!headless && options.dataLine() == null && !options.verbatim()) {
            CsvAmbiguity.refuseSecondHeader(name, header, data, typesKnown);
        }
        List<String> names = headless ? List.of() : header.cells();
        int namedCells = headless ? header.cells().size() : lastFilled(header) + 1;
        return new CsvLayout(
                dialect,
                dataLine,
                isSimpleTop(dialect, dataLine),
                names,
                keys(
                        options.verbatim()
                                ? names
                                : names.stream().map(FormulaMark::remove).toList(),
                        header.cells().size()),
                namedCells,
                !options.verbatim()
                        && header.quoted().cardinality() >= namedCells
                        && !data.isEmpty()
                        && data.stream().allMatch(row -> row.quoted().cardinality() >= namedCells),
                options.footerRows() == null && options.verbatim() ? (Integer) 0 : options.footerRows(),
                options.skipRepeatedHeaders(),
                options.verbatim());
    }

    /** Where line ends differ or a quote spans lines, the engine skips too many, and loses rows in silence. */
    private boolean isSimpleTop(CsvDialect dialect, long dataLine) {
        String quote = Pattern.quote(String.valueOf(dialect.quote()));
        String separator = Pattern.quote(String.valueOf(dialect.separator()));
        String cell = "(?:" + quote + "[^\\\\" + quote + "]*+" + quote + "|[^" + quote + separator + "]*+)";
        Pattern simple = Pattern.compile(cell + "(?:" + separator + cell + ")*+");
        return LINE_END.matcher(head)
                                .results()
                                .limit(dataLine)
                                .map(MatchResult::group)
                                .distinct()
                                .count()
                        == 1
                && head.lines()
                        .limit(dataLine - 1)
                        .allMatch(line -> simple.matcher(line).matches());
    }

    private boolean seeksHeader() {
        return options.headerLine() == null && !options.verbatim();
    }

    private CsvDialect dialect(char separator, boolean trim) {
        return new CsvDialect(separator, options.quote(), requireNonNullElse(options.escape(), options.quote()), trim);
    }

    /** The one that gives most rows the same number of cells, and then the most cells. The first is for a single column. */
    private char separator(String candidates, long firstLine) throws IOException {
        char best = candidates.charAt(0);
        double bestScore = 0;
        for (int i = 0; i < candidates.length(); i++) {
            char candidate = candidates.charAt(i);
            List<CsvRecords.Entry> rows = records(dialect(candidate, true), firstLine);
            rows = rows.isEmpty() || !seeksHeader() ? rows : rows.subList(headerAmong(rows), rows.size());
            int width = rows.isEmpty() ? 0 : rows.get(0).cells().size();
            long alike = rows.stream()
                    .filter(row -> row.problem() == null && row.cells().size() >= width && lastFilled(row) < width)
                    .count();
            double score = width < 2 ? 0 : alike + 1 - 1.0 / width;
            if (score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return best;
    }

    /** The first records that have something in them. */
    private List<CsvRecords.Entry> records(CsvDialect dialect, long firstLine) throws IOException {
        CsvRecords in = new CsvRecords(name, new StringReader(head), dialect);
        in.skipTo(firstLine);
        List<CsvRecords.Entry> rows = new ArrayList<>();
        try {
            for (CsvRecords.Entry row = in.next(); row != null && rows.size() < RECORDS; row = in.next()) {
                if (row.filled() > 0) {
                    rows.add(row);
                }
            }
        } catch (InvalidInputException openQuote) {
            // The head may end within quotes. If the file does, reading it says so.
            return rows;
        }
        return cut && rows.size() > 1 && rows.size() < RECORDS ? rows.subList(0, rows.size() - 1) : rows;
    }

    /** Titles, comments and details of an export are narrower than the table below them. */
    private static int headerAmong(List<CsvRecords.Entry> rows) {
        Map<Integer, Integer> widths = new LinkedHashMap<>();
        rows.stream()
                .filter(row -> !isComment(row))
                .forEach(row -> widths.merge(row.cells().size(), 1, Integer::sum));
        int width = widths.keySet().stream()
                .max(Comparator.<Integer, Integer>comparing(each -> widths.getOrDefault(each, 0))
                        .thenComparing(each -> each))
                .orElse(1);
        int fullest = rows.stream()
                .filter(row -> row.cells().size() == width && !isComment(row))
                .mapToInt(CsvRecords.Entry::filled)
                .max()
                .orElse(0);
        int beforeGap = -1;
        for (int i = 0; i + 1 < rows.size() && rows.get(i).filled() < fullest; i++) {
            beforeGap = rows.get(i + 1).line() > rows.get(i).lineAfter() ? i : beforeGap;
        }
        for (int i = 0; i < rows.size() - 1; i++) {
            CsvRecords.Entry row = rows.get(i);
            boolean narrow = row.filled() < fullest
                    && !row.isEmpty(0)
                    && (row.filled() == 1
                            || i <= beforeGap
                            || row.cells().get(0).trim().endsWith(":")
                            || (row.cells().size() == width && 2 * row.filled() <= fullest));
            if (!narrow
                    && !(isComment(row)
                            && (row.cells().size() != width
                                    || row.cells().get(0).startsWith("# "))
                            && !isNumberSign(row, width))) {
                return i;
            }
        }
        return rows.size() - 1;
    }

    private static boolean isComment(CsvRecords.Entry row) {
        return row.text().startsWith("#") || row.text().startsWith("//");
    }

    /** A header may start with a name such as "# of items". */
    private static boolean isNumberSign(CsvRecords.Entry row, int width) {
        return width > 1 && row.cells().size() == width && !row.text().contains(":");
    }

    private static boolean isPadded(List<CsvRecords.Entry> rows) {
        CsvRecords.Entry header = rows.get(0);
        return IntStream.range(1, header.cells().size())
                        .anyMatch(i -> header.cells().get(i).startsWith(" "))
                && rows.stream()
                        .allMatch(row -> IntStream.range(1, row.cells().size())
                                .allMatch(i -> row.quoted().get(i)
                                        || row.isEmpty(i)
                                        || row.cells().get(i).startsWith(" ")));
    }

    private static List<String> keys(List<String> names, int width) {
        Set<String> keys = new LinkedHashSet<>();
        for (int i = 0; i < width; i++) {
            String own = i < names.size() && !names.get(i).isBlank() ? names.get(i) : "column_" + (i + 1);
            String key = own;
            for (int number = 2; keys.contains(key) || (number > 2 && names.contains(key)); number++) {
                key = own + "_" + number;
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }

    private static int lastFilled(CsvRecords.Entry row) {
        return IntStream.range(0, row.cells().size())
                .filter(i -> !row.isEmpty(i))
                .max()
                .orElse(-1);
    }
}
