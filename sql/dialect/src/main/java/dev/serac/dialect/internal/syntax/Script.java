package dev.serac.dialect.internal.syntax;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Splits SQL text into statements, one at a time, so that a fault in one does not stop those before it. */
public final class Script {

    private static final int EXCERPT = 60;

    record LineAndColumn(long line, long column) {
        static final LineAndColumn FIRST = new LineAndColumn(1, 1);
    }

    private final String text;
    /** Whether text has Spark's escapes and prefixes, and not DuckDB's. */
    private final boolean spark;

    /** Where the text starts in the script that it is a part of. */
    private final Supplier<LineAndColumn> origin;

    private final boolean mentionsVariables;
    private int at;
    private int nesting;
    private int statementStart;
    private boolean placeholders;

    public Script(String text) {
        this(text, true, () -> LineAndColumn.FIRST);
    }

    Script(String text, boolean spark, Supplier<LineAndColumn> origin) {
        this.origin = origin;
        this.mentionsVariables = text.contains("${");
        this.spark = spark;
        this.text = text;
        this.at = text.startsWith("\uFEFF") ? 1 : 0;
    }

    /** The only statement or expression of a text. */
    public static Cursor single(String text) {
        return single(new Script(text));
    }

    /** The same for a query in DuckDB's own SQL. */
    public static Cursor duckDbQuery(String text) {
        return single(new Script(text, false, () -> LineAndColumn.FIRST));
    }

    public boolean isSpark() {
        return spark;
    }

    /** Whether {@link TextVariables} may find any. */
    public boolean mentionsVariables() {
        return mentionsVariables;
    }

    String text() {
        return text;
    }

    /** Another text for the statement at an offset. Its errors give the lines of this script. */
    Cursor reworded(int offset, String statement) {
        return single(new Script(statement, spark, () -> lineAndColumn(offset)));
    }

    /** Whether a {@code ?} has come so far. */
    public boolean hasPlaceholders() {
        return placeholders;
    }

    private static Cursor single(Script script) {
        Cursor first = script.next()
                .orElseThrow(
                        () -> new InvalidInputException(ErrorCode.PARSE_EMPTY_STATEMENT, "The SQL text is empty."));
        script.next().ifPresent(second -> {
            throw second.error("Only one statement is allowed here");
        });
        return first;
    }

    /** Parses all of a text that is given inside a statement or by a program, such as a name. */
    public static <T> T whole(String text, Function<Cursor, T> parser) {
        Cursor in = single(text);
        T value = parser.apply(in);
        in.expectEnd();
        return value;
    }

    /** The tokens of text that is still being typed. Brackets are symbols, and an open quote or comment is one token of the kind END. */
    public static List<Token> unfinished(String text) {
        List<Token> tokens = new ArrayList<>();
        eachUnfinished(text, tokens::add);
        return tokens;
    }

    static void eachUnfinished(String text, Consumer<Token> tokens) {
        Script script = new Script(text);
        int end = 0;
        try {
            for (script.skipBlanks(); script.at < text.length(); script.skipBlanks()) {
                int start = script.at;
                tokens.accept(
                        "([{".indexOf(text.charAt(start)) >= 0
                                ? script.leaf(Token.Kind.SYMBOL, text.substring(start, ++script.at), start)
                                : script.token(0));
                end = script.at;
            }
        } catch (InvalidInputException notClosed) {
            tokens.accept(new Token(Token.Kind.END, "", end, text.length(), List.of()));
        }
    }

    public Optional<Cursor> next() {
        for (skipBlanks(); at < text.length(); skipBlanks()) {
            statementStart = at;
            List<Token> tokens = sequence(0);
            if (at < text.length() && text.charAt(at) != ';') {
                throw syntaxError(at, "This bracket closes nothing");
            }
            at++;
            if (!tokens.isEmpty()) {
                return Optional.of(
                        new Cursor(this, tokens, tokens.get(tokens.size() - 1).end(), null));
            }
        }
        return Optional.empty();
    }

    /** The text has no values of parameters in it, so tokens that have one are refused. */
    public String textOf(List<Token> tokens) {
        for (Token token : tokens) {
            if (token.parameter() != null) {
                throw syntaxError(token.start(), "A parameter cannot stand in text that is stored. Write its value");
            }
            if (!token.children().isEmpty()) {
                textOf(token.children());
            }
        }
        return tokens.isEmpty()
                ? ""
                : text.substring(
                        tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
    }

    public InvalidInputException syntaxError(int offset, String problem) {
        return syntaxError(ErrorCode.PARSE_SYNTAX_ERROR, offset, problem);
    }

    InvalidInputException syntaxError(ErrorCode code, int offset, String problem) {
        return new InvalidInputException(code, "Syntax error. " + problem + "." + pointAt(offset));
    }

    /** Further lines for a message: the line and column, and the place with a caret under it. */
    public String pointAt(int offset) {
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        int lineEnd = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset);
        int from = Math.max(lineStart, offset - EXCERPT);
        String before = (from > lineStart ? "..." : "") + text.substring(from, offset);
        String after = lineEnd > offset + EXCERPT
                ? text.substring(offset, offset + EXCERPT) + "..."
                : text.substring(offset, lineEnd);
        LineAndColumn place = lineAndColumn(offset);
        return "\nAt line " + place.line + ", column " + place.column + ":\n  "
                + (before + after).replace('\t', ' ').stripTrailing() + "\n  "
                + " ".repeat(before.codePointCount(0, before.length())) + "^";
    }

    LineAndColumn lineAndColumn(int offset) {
        LineAndColumn start = origin.get();
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        return new LineAndColumn(
                start.line + text.substring(0, lineStart).lines().count(),
                (lineStart == 0 ? start.column : 1) + text.codePointCount(lineStart, offset));
    }

    private List<Token> sequence(int depth) {
        List<Token> tokens = new ArrayList<>();
        for (skipBlanks(); at < text.length() && ";)]}".indexOf(text.charAt(at)) < 0; skipBlanks()) {
            tokens.add(token(depth));
            if (at - statementStart > Limits.STATEMENT_CHARACTERS) {
                throw syntaxError(
                        statementStart,
                        "A statement has at most " + (Limits.STATEMENT_CHARACTERS >> 20)
                                + " million characters. Divide it, or import its rows from a file");
            }
        }
        return tokens;
    }

    private Token token(int depth) {
        int start = at;
        char first = text.charAt(at);
        if ("([{".indexOf(first) >= 0) {
            return group(depth);
        }
        if ("'\"`".indexOf(first) >= 0) {
            return leaf(
                    first == '\'' ? Token.Kind.STRING : first == '"' ? Token.Kind.QUOTED : Token.Kind.BACKTICKED,
                    spark && first != '`' ? escaped() : quoted(false),
                    start);
        }
        if (isDigit(at)
                || (first == '.'
                        && isDigit(at + 1)
                        && (at == 0 || !(isWordPart(at - 1) || "`\")".indexOf(text.charAt(at - 1)) >= 0)))) {
            return number();
        }
        if (first == '$' && !spark && dollarQuoted()) {
            return leaf(Token.Kind.VERBATIM, text.substring(start, at), start);
        }
        if (first == '$' || !isWordPart(at)) {
            placeholders |= first == '?';
            return leaf(Token.Kind.SYMBOL, text.substring(start, ++at), start);
        }
        while (isWordPart(at)) {
            at++;
        }
        if (spark
                && at == start + 1
                && "rR".indexOf(first) >= 0
                && (text.startsWith("'", at) || text.startsWith("\"", at))) {
            return leaf(Token.Kind.STRING, quoted(false), start);
        }
        boolean prefixed = !spark && at == start + 1 && "xXeEbB".indexOf(first) >= 0 && text.startsWith("'", at);
        if (prefixed) {
            quoted(first == 'e' || first == 'E');
        }
        return leaf(prefixed ? Token.Kind.VERBATIM : Token.Kind.WORD, text.substring(start, at), start);
    }

    private Token group(int depth) {
        int start = at++;
        if (depth > Limits.EXPRESSION_DEPTH) {
            throw syntaxError(start, "Brackets nest more than " + Limits.EXPRESSION_DEPTH + " deep");
        }
        List<Token> children = sequence(depth + 1);
        if (at == text.length() || text.charAt(at) != ")]}".charAt("([{".indexOf(text.charAt(start)))) {
            throw syntaxError(start, "This bracket is not closed");
        }
        return new Token(Token.Kind.GROUP, text.substring(start, start + 1), start, ++at, children);
    }

    /** With any suffix, such as Spark's {@code 10L}. There a word such as {@code 2026_sales} is a name. */
    private Token number() {
        int start = at;
        while (isDigit(at)) {
            at++;
        }
        if (spark
                && isWordPart(at)
                && !NumberEnds.AFTER_DIGITS
                        .matcher(text)
                        .region(at, text.length())
                        .lookingAt()) {
            while (isWordPart(at)) {
                at++;
            }
            return leaf(Token.Kind.WORD, text.substring(start, at), start);
        }
        at = start + 1;
        while (isWordPart(at)
                || text.startsWith(".", at)
                || (isDigit(at + 1) && "+-".indexOf(text.charAt(at)) >= 0 && "eE".indexOf(text.charAt(at - 1)) >= 0)) {
            at++;
        }
        return leaf(Token.Kind.NUMBER, text.substring(start, at), start);
    }

    private String quoted(boolean backslashes) {
        int start = at;
        char quote = text.charAt(at++);
        StringBuilder content = new StringBuilder();
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == quote && !(at < text.length() && text.charAt(at) == quote)) {
                return content.toString();
            }
            at += next == quote || (backslashes && next == '\\') ? 1 : 0;
            content.append(next);
        }
        throw syntaxError(start, "This quote is not closed");
    }

    private String escaped() {
        int start = at;
        quoted(true);
        return TextEscapes.resolved(text.substring(start + 1, at - 1), text.charAt(start));
    }

    /** Parses something that may hold more of its kind, within the limit that keeps the stack from overflowing. */
    <T> T nested(int offset, Supplier<T> parser) {
        if (nesting > 2 * Limits.EXPRESSION_DEPTH + 2) {
            throw syntaxError(offset, "Expressions nest more than " + Limits.EXPRESSION_DEPTH + " deep");
        }
        nesting++;
        try {
            return parser.get();
        } finally {
            nesting--;
        }
    }

    private boolean dollarQuoted() {
        int tagEnd = at + 1;
        while (isWordPart(tagEnd) && text.charAt(tagEnd) != '$' && !isDigit(at + 1)) {
            tagEnd++;
        }
        if (!text.startsWith("$", tagEnd)) {
            return false;
        }
        String tag = text.substring(at, tagEnd + 1);
        int close = text.indexOf(tag, tagEnd + 1);
        if (close < 0) {
            throw syntaxError(at, "This quote is not closed");
        }
        at = close + tag.length();
        return true;
    }

    private void skipBlanks() {
        while (at < text.length()) {
            if (text.startsWith("--", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (text.startsWith("/*", at)) {
                skipComment();
            } else if (isBlank(text.charAt(at))) {
                at++;
            } else {
                return;
            }
        }
    }

    private void skipComment() {
        int start = at;
        int depth = 0;
        do {
            if (at >= text.length()) {
                throw syntaxError(start, "This comment is not closed");
            }
            int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    private boolean isWordPart(int index) {
        char c = index < text.length() ? text.charAt(index) : ' ';
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || (c > 127 && !isBlank(c));
    }

    private Token leaf(Token.Kind kind, String content, int start) {
        return new Token(kind, content, start, at, List.of());
    }

    /** Loaded only for a number with a letter. */
    private static final class NumberEnds {
        static final Pattern AFTER_DIGITS =
                Pattern.compile("(?i)(E[+-]?\\d+)?(BD|[LSYDF])?(?![\\w$\\P{ASCII}&&[^\\p{Z}]])");
    }
}
