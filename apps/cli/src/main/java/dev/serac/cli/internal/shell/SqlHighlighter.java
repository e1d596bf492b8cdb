package dev.serac.cli.internal.shell;

import dev.serac.cli.internal.output.Cells;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.sql.internal.Vocabulary;
import java.util.List;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours what is being typed. Control characters, which a paste may bring, are shown and not sent. */
record SqlHighlighter(boolean colours) implements Highlighter {
    @Override
    public AttributedString highlight(LineReader reader, String entry) {
        AttributedStringBuilder shown = new AttributedStringBuilder();
        int at = 0;
        for (Token token : ShellCommands.isCommand(entry) ? List.<Token>of() : Script.unfinished(entry)) {
            append(shown, entry.substring(at, token.start()), AttributedStyle.DEFAULT.faint());
            append(shown, entry.substring(token.start(), token.end()), styleOf(token));
            at = token.end();
        }
        append(
                shown,
                entry.substring(at),
                ShellCommands.isCommand(entry) ? AttributedStyle.DEFAULT : AttributedStyle.DEFAULT.faint());
        return shown.toAttributedString();
    }

    private static AttributedStyle styleOf(Token token) {
        return switch (token.kind()) {
            case STRING, QUOTED, END -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
            case NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
            case BACKTICKED -> AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
            default ->
                token.isAny(Vocabulary.KEYWORDS)
                        ? AttributedStyle.BOLD.foreground(AttributedStyle.BLUE)
                        : AttributedStyle.DEFAULT;
        };
    }

    private void append(AttributedStringBuilder shown, String text, AttributedStyle style) {
        shown.style(colours && !text.isBlank() ? style : AttributedStyle.DEFAULT);
        text.chars()
                .forEach(c -> shown.append(c == '\n' || c == '\t' || !Cells.steers((char) c) ? (char) c : '\uFFFD'));
    }
}
