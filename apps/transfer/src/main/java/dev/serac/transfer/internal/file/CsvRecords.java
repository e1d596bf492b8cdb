package dev.serac.transfer.internal.file;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.transfer.internal.value.Cell;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits CSV text into records and cells. Any line ends may be mixed, and each record knows its line. */
final class CsvRecords {
    /**
     * @param quoted the cells that were in quotes
     * @param problem null when it is well formed
     */
    record Entry(
            long line,
            String text,
            List<String> cells,
            BitSet quoted,
            @Nullable String problem) {
        boolean isEmpty(int position) {
            return cells.get(position).trim().isEmpty();
        }

        long lineAfter() {
            return line + text.lines().count();
        }

        String shown() {
            return SourceRow.quoted(text, 60);
        }

        int filled() {
            return (int)
                    IntStream.range(0, cells.size()).filter(i -> !isEmpty(i)).count();
        }
    }

    private static final int LONGEST_RECORD = 64 << 20;

    private final String name;
    private final Reader in;
    private final CsvDialect dialect;
    private final StringBuilder cell = new StringBuilder();
    private char[] buffer = new char[1 << 16];
    private int start;
    private int at;
    private int end;
    private long line = 1;

    CsvRecords(String name, Reader in, CsvDialect dialect) {
        this.name = name;
        this.in = in;
        this.dialect = dialect;
    }

    /** Passes over whole lines, whatever quotes they have. */
    void skipTo(long wanted) throws IOException {
        while (line < wanted && peek(0) >= 0) {
            start = at;
            if (!acceptLineEnd()) {
                at++;
            }
        }
    }

    /** Null at the end. */
    @Nullable
    Entry next() throws IOException {
        start = at;
        if (peek(0) < 0) {
            return null;
        }
        long first = line;
        List<String> cells = new ArrayList<>();
        BitSet quoted = new BitSet();
        String problem = null;
        while (true) {
            int spaces = spaces();
            // As the engine does, this allows one space before a quote.
            if (peek(spaces) == dialect.quote() && (spaces <= 1 || dialect.trim())) {
                at += spaces + 1;
                quoted.set(cells.size());
                cells.add(quotedCell(first));
                String rest = bareCell();
                if (!rest.isEmpty() && problem == null) {
                    problem = "Text follows the closing quote of cell " + cells.size()
                            + ". If the file has \\\" for a quote, give --escape '\\'; if it quotes nothing, --quote none.";
                }
            } else {
                cells.add(dialect.trim() ? Cell.bare(bareCell()) : bareCell());
            }
            if (peek(0) != dialect.separator()) {
                String text = new String(buffer, start, at - start);
                acceptLineEnd();
                return new Entry(first, text, cells, quoted, problem);
            }
            at++;
        }
    }

    private String bareCell() throws IOException {
        int from = at - start;
        char separator = dialect.separator();
        while ((at < end || fill()) && buffer[at] != separator && buffer[at] != '\n' && buffer[at] != '\r') {
            at++;
        }
        return new String(buffer, start + from, at - start - from);
    }

    private String quotedCell(long first) throws IOException {
        cell.setLength(0);
        while (true) {
            int c = peek(0);
            if (c < 0) {
                throw new InvalidInputException(
                        ErrorCode.MALFORMED_RECORD_IN_PARSING,
                        name + ", line " + first
                                + ": a quote opens and never closes. Mend the file or, if it quotes nothing, give --quote none.");
            }
            at++;
            if (c == dialect.escape() && (peek(0) == dialect.quote() || peek(0) == c)) {
                cell.append(buffer[at++]);
            } else if (c != dialect.quote()) {
                line += c == '\n' || (c == '\r' && peek(0) != '\n') ? 1 : 0;
                cell.append((char) c);
            } else {
                int spaces = spaces();
                at += spaces;
                // As in the engine, "a" "b" is one cell.
                if (spaces == 0 || peek(0) != c) {
                    return cell.toString();
                }
                cell.append(" ".repeat(spaces));
                at++;
            }
        }
    }

    private int spaces() throws IOException {
        int count = 0;
        while (peek(count) == ' ' && dialect.separator() != ' ') {
            count++;
        }
        return count;
    }

    private boolean acceptLineEnd() throws IOException {
        int c = peek(0);
        if (c != '\n' && c != '\r') {
            return false;
        }
        int length = c == '\r' && peek(1) == '\n' ? 2 : 1;
        at += length;
        line++;
        return true;
    }

    /** -1 beyond the end. */
    private int peek(int ahead) throws IOException {
        while (at + ahead >= end) {
            if (!fill()) {
                return -1;
            }
        }
        return buffer[at + ahead];
    }

    /** Keeps the record in hand, and reads more. */
    private boolean fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            at -= start;
            end -= start;
            start = 0;
        } else if (end >= LONGEST_RECORD) {
            throw new InvalidInputException(
                    name + ", near line " + line + ": a row is longer than " + (LONGEST_RECORD >> 20)
                            + " MB. If a quote opens and never closes, mend the file or give --quote none.");
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * end);
        }
        int read = in.read(buffer, end, buffer.length - end);
        end += Math.max(0, read);
        return read >= 0;
    }
}
