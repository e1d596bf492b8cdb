package dev.serac.cli.internal.shell;

import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine when an entry is complete, and which word the cursor is in. */
final class EntryParser implements Parser {
    /** A dotted name up to the cursor, which may have open quotes. */
    private static final Pattern WORD = Pattern.compile("(?:[\\p{L}\\p{N}_.\\\\]|`[^`]*+(?:`|$))*+");

    /** The one word of an entry that completion needs. */
    record Typed(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isComplete(line)) {
            throw new EOFError(-1, -1, "The statement has no semicolon yet.");
        }
        String before = line.substring(0, Math.min(cursor, line.length()));
        return new Typed(
                line,
                before.length(),
                WORD.matcher(before)
                        .results()
                        .filter(word -> word.end() == before.length())
                        .map(MatchResult::group)
                        .findFirst()
                        .orElse(""));
    }

    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    static boolean isComplete(String entry) {
        List<Token> tokens = Script.unfinished(entry);
        return ShellCommands.isCommand(entry)
                || tokens.isEmpty()
                || tokens.get(tokens.size() - 1).is(";");
    }
}
