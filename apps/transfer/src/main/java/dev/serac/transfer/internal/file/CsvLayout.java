package dev.serac.transfer.internal.file;

import static java.util.Objects.requireNonNullElse;

import dev.serac.transfer.internal.value.Cell;
import dev.serac.transfer.internal.value.FormulaMark;
import dev.serac.transfer.internal.value.NumberText;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the table lies in a CSV file.
 *
 * @param simpleTop whether the engine can count the lines above the data
 * @param header the header's own cells; none when the file has no header
 * @param keys a distinct name for each cell that a row may have
 * @param namedCells how many cells a row must have. Later ones are what a trailing separator leaves
 * @param quotedEmptyIsNull for a file that quotes every cell, and so has no other way to write NULL
 * @param footerRows null when the user has not said; a last row of totals is then refused
 * @param verbatim whether blank rows at the end and {@link FormulaMark}s are kept
 */
public record CsvLayout(
        CsvDialect dialect,
        long dataLine,
        boolean simpleTop,
        List<String> header,
        List<String> keys,
        int namedCells,
        boolean quotedEmptyIsNull,
        @Nullable Integer footerRows,
        boolean skipsRepeatedHeaders,
        boolean verbatim) {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub-? ?)?totals?|sum|summe|gesamt|totaal|totale");

    /** Whether the engine can find the same rows and cells. */
    public boolean suitsEngine() {
        return simpleTop
                && !dialect.trim()
                && dialect.separator() != CsvDialect.NONE
                && requireNonNullElse(footerRows, 0) == 0;
    }

    /** Such a cell is a column only if it has values. */
    public boolean isNameless(int position) {
        return !header.isEmpty()
                && (position >= header.size() || header.get(position).isBlank());
    }

    /** Whether a line has a word that labels a row of totals. */
    public static boolean mentionsTotal(String line) {
        return TOTAL.matcher(line).find();
    }

    /** Whether the cells are a label such as Total, and numbers. */
    static boolean isTotal(List<String> cells) {
        List<String> filled = cells.stream()
                .map(Cell::bare)
                .filter(cell -> !cell.isEmpty() && !cell.equals("-"))
                .toList();
        return filled.size() > 1
                && TOTAL.matcher(filled.get(0).replaceFirst(" ?:$", "")).matches()
                && filled.stream().skip(1).allMatch(cell -> NumberText.parse(cell.replaceFirst(" ?%$", "")) != null);
    }

    boolean isHeader(List<String> cells) {
        if (header.isEmpty() || cells.size() < namedCells || namedCells < 2) {
            return false;
        }
        for (int i = 0; i < namedCells; i++) {
            // Joined files keep their byte-order marks.
            if (!(i == 0 ? cells.get(0).replace("\uFEFF", "") : cells.get(i)).equals(header.get(i))) {
                return false;
            }
        }
        return true;
    }
}
