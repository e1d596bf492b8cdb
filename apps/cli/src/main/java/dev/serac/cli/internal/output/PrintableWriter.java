package dev.serac.cli.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets nothing through that could steer a terminal, except line ends and the indents of a stack trace. The spelling is also valid inside JSON's strings. */
public final class PrintableWriter extends Writer {
    private static final Pattern TRACE_INDENT = Pattern.compile("\t+(at |\\.\\.\\. |Suppressed: |Caused by: )");

    private final Writer out;

    public PrintableWriter(Writer out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        String[] lines = new String(text, offset, length)
                .replace(System.lineSeparator(), "\n")
                .split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            Matcher indent = TRACE_INDENT.matcher(lines[i]);
            int kept = indent.lookingAt() ? indent.end() : 0;
            out.append(i == 0 ? "" : System.lineSeparator())
                    .append(lines[i], 0, kept)
                    .append(Cells.printable(lines[i].substring(kept)));
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
