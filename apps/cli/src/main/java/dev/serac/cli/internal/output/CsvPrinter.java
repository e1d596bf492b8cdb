package dev.serac.cli.internal.output;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.value.ValueText;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import dev.serac.transfer.internal.value.FormulaMark;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV or TSV with a header. NULL is an empty cell, and empty text is a pair of quotes. */
final class CsvPrinter implements RowPrinter {
    private final char separator;
    private final boolean marksFormulas;
    private final boolean onScreen;
    private long marked;

    /** @param onScreen whether to spell out the line breaks in values too, which would pass for rows */
    CsvPrinter(char separator, boolean marksFormulas, boolean onScreen) {
        this.separator = separator;
        this.marksFormulas = marksFormulas;
        this.onScreen = onScreen;
    }

    @Override
    public void print(List<Field> columns, Iterator<List<@Nullable Object>> rows, Writer out) throws IOException {
        marked = 0;
        out.append(columns.stream()
                        .map(column -> cell(Types.STRING, column.name()))
                        .collect(joining(String.valueOf(separator))))
                .append('\n');
        while (rows.hasNext()) {
            List<@Nullable Object> row = rows.next();
            for (int i = 0; i < row.size(); i++) {
                if (i > 0) {
                    out.append(separator);
                }
                out.append(cell(columns.get(i).type(), row.get(i)));
            }
            out.append('\n');
        }
    }

    @Override
    public String note() {
        return marked == 0
                ? ""
                : "note: Put ' before text that a spreadsheet would run, in " + Outcome.count(marked, "cell")
                        + ". serac import takes it off, and --verbatim writes the exact text.";
    }

    private String cell(Type type, @Nullable Object value) {
        if (value == null) {
            return "";
        }
        String exact = ValueText.text(type, value);
        boolean holdsText = type.kind() == Type.Kind.STRING || type.kind() == Type.Kind.VARIANT || type.isNested();
        String text = marksFormulas && holdsText ? FormulaMark.add(exact) : exact;
        boolean isMarked = text.length() > exact.length();
        marked += isMarked ? 1 : 0;
        boolean quoted = isMarked || text.isBlank() || text.chars().anyMatch(CsvPrinter::needsQuotes);
        String cell = quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
        return onScreen ? Cells.printable(cell) : cell;
    }

    /** Spreadsheets may split at any of the usual separators. */
    private static boolean needsQuotes(int c) {
        return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\n' || c == '\r';
    }
}
