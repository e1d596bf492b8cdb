package dev.serac.dialect.internal.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A piece of SQL. A bracket and all in it is one token, so a statement is a tree.
 *
 * @param text a name or string without its quotes; a group's opening bracket; and otherwise as written
 * @param start where it starts in the script, and {@code end} where it ends
 * @param parameter the value of what was written as {@code ?}
 */
public record Token(
        Kind kind,
        String text,
        int start,
        int end,
        List<Token> children,
        @Nullable Parameter parameter) {
    /** Double quotes make a {@code QUOTED} name, and backticks a {@code BACKTICKED} one. A {@code VERBATIM} literal has a prefix or dollar quotes. */
    public enum Kind {
        WORD,
        QUOTED,
        BACKTICKED,
        STRING,
        VERBATIM,
        NUMBER,
        SYMBOL,
        GROUP,
        END
    }

    public Token(Kind kind, String text, int start, int end, List<Token> children) {
        this(kind, text, start, end, children, null);
    }

    public Token withChildren(List<Token> others) {
        return new Token(kind, text, start, end, others);
    }

    /** Whether it is this keyword or symbol. */
    public boolean is(String word) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(word);
    }

    /** @param words in upper case */
    public boolean isAny(Set<String> words) {
        return kind == Kind.WORD && words.contains(upper());
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED || kind == Kind.BACKTICKED;
    }

    public boolean isParentheses() {
        return kind == Kind.GROUP && text.equals("(");
    }

    public String upper() {
        return text.toUpperCase(Locale.ROOT);
    }

    /** The runs between separators; none for no tokens. */
    public static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int from = 0;
        for (int i = 0; i <= tokens.size() && !tokens.isEmpty(); i++) {
            if (i == tokens.size() || tokens.get(i).is(separator)) {
                parts.add(tokens.subList(from, i));
                from = i + 1;
            }
        }
        return parts;
    }

    /** The tokens at every depth. */
    public static Stream<Token> flatten(List<Token> tokens) {
        return tokens.stream().flatMap(token -> Stream.concat(Stream.of(token), flatten(token.children)));
    }
}
