package dev.serac.dialect.internal.syntax;

import static java.util.stream.Collectors.joining;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in a run of tokens. Its errors point into the script. */
public final class Cursor {
    private final Script script;
    private final List<Token> tokens;
    private final Token end;
    private final @Nullable ComputedNames computed;
    private int position;

    /** Works out the name of an {@code IDENTIFIER(...)} that holds more than a literal. */
    public interface ComputedNames {
        /** None if the tokens are no expression, as after a table that is called {@code identifier}. */
        List<String> partsOf(Cursor expression);
    }

    Cursor(Script script, List<Token> tokens, int endOffset, @Nullable ComputedNames computed) {
        this.computed = computed;
        this.script = script;
        this.tokens = tokens;
        this.end = new Token(Token.Kind.END, "", endOffset, endOffset, List.of());
    }

    /** A cursor on other tokens of the same script. */
    public Cursor over(List<Token> others) {
        return new Cursor(
                script,
                others,
                others.isEmpty()
                        ? peek().start()
                        : others.get(others.size() - 1).end(),
                computed);
    }

    public Cursor inside(Token group) {
        return new Cursor(script, group.children(), group.end() - 1, computed);
    }

    /** A cursor on what is left, which moves on its own. */
    public Cursor copy() {
        return new Cursor(script, remaining(), end.start(), computed);
    }

    /** A copy that takes computed names. */
    public Cursor with(ComputedNames names) {
        return new Cursor(script, remaining(), end.start(), names);
    }

    public Script script() {
        return script;
    }

    public boolean atEnd() {
        return position >= tokens.size();
    }

    public Token peek() {
        return peek(0);
    }

    /** @param ahead negative to look back */
    public Token peek(int ahead) {
        return position + ahead >= 0 && position + ahead < tokens.size() ? tokens.get(position + ahead) : end;
    }

    public Token next() {
        if (atEnd()) {
            throw expected("more");
        }
        return tokens.get(position++);
    }

    public int position() {
        return position;
    }

    public void rewind(int earlier) {
        position = earlier;
    }

    public List<Token> since(int earlier) {
        return tokens.subList(earlier, position);
    }

    public List<Token> remaining() {
        return tokens.subList(position, tokens.size());
    }

    public boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    public boolean accept(String... words) {
        boolean found = at(words);
        position += found ? words.length : 0;
        return found;
    }

    public boolean acceptAny(String... choices) {
        return Arrays.stream(choices).anyMatch(this::accept);
    }

    public void expect(String... words) {
        for (String word : words) {
            if (!accept(word)) {
                throw expected(Character.isLetter(word.charAt(0)) ? word : "'" + word + "'");
            }
        }
    }

    public void expectEnd() {
        if (!atEnd()) {
            throw error("Did not expect " + shown() + " here");
        }
    }

    public String name() {
        int start = peek().start();
        List<String> parts = nameParts(true);
        if (parts.size() > 1) {
            throw script.syntaxError(start, "This name must have one part, and has " + parts.size());
        }
        return parts.get(0);
    }

    /** A name of parts with dots between. */
    public List<String> dottedName() {
        List<String> parts = new ArrayList<>(nameParts(true));
        while (at(".") && peek(1).isName()) {
            position++;
            parts.addAll(nameParts(false));
        }
        return parts;
    }

    /** One word, or the parts in the text of an {@code IDENTIFIER(...)}. */
    private List<String> nameParts(boolean mayBeComputed) {
        if (!peek().isName()) {
            throw expected("a name");
        }
        List<String> parts = atLiteralIdentifier()
                ? partsIn(peek(1).children().stream().map(Token::text).collect(joining()))
                : mayBeComputed && computed != null && atIdentifier() ? computed.partsOf(inside(peek(1))) : List.of();
        if (parts.isEmpty()) {
            return List.of(next().text());
        }
        position += 2;
        return parts;
    }

    /** The name in the text of an IDENTIFIER, which cannot hold another. */
    public static List<String> partsIn(String text) {
        return Script.whole(text, in -> {
            if (in.tokens.stream().anyMatch(Token::isParentheses)) {
                throw in.error("The text of IDENTIFIER must be a name");
            }
            return in.dottedName();
        });
    }

    public boolean atIdentifier() {
        return at("IDENTIFIER") && peek(1).isParentheses();
    }

    public boolean atLiteralIdentifier() {
        return atIdentifier()
                && !peek(1).children().isEmpty()
                && peek(1).children().stream()
                        .allMatch(token -> token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED);
    }

    public String column() {
        return String.join(".", dottedName());
    }

    /** Where only text can stand, double quotes make text too, as in Spark. */
    public String string() {
        if (peek().kind() != Token.Kind.STRING && peek().kind() != Token.Kind.QUOTED) {
            throw expected("text in quotes");
        }
        return next().text();
    }

    public long wholeNumber() {
        boolean negative = accept("-");
        try {
            long value = Long.parseLong((negative ? "-" : "")
                    + (peek().kind() == Token.Kind.NUMBER ? peek().upper().replace("L", "") : ""));
            position++;
            return value;
        } catch (NumberFormatException e) {
            throw expected("a whole number");
        }
    }

    public int smallNumber() {
        long value = wholeNumber();
        if (value != (int) value) {
            throw script.syntaxError(peek(-1).start(), "This number is too large");
        }
        return (int) value;
    }

    /** Parses something that may hold more of its kind. */
    public <T> T nested(Supplier<T> parser) {
        return script.nested(peek().start(), parser);
    }

    public <T> List<T> separated(Function<Cursor, T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.apply(this));
        } while (accept(","));
        return items;
    }

    /** Parses all that stands in parentheses. */
    public <T> T parenthesised(Function<Cursor, T> content) {
        if (!peek().isParentheses()) {
            throw expected("'('");
        }
        Cursor inner = inside(next());
        T value = content.apply(inner);
        inner.expectEnd();
        return value;
    }

    public <T> List<T> listInParentheses(Function<Cursor, T> item) {
        return parenthesised(inner -> inner.separated(item));
    }

    /** A list that may have parentheses around it. */
    public <T> List<T> list(Function<Cursor, T> item) {
        return peek().isParentheses() ? listInParentheses(item) : separated(item);
    }

    /** The tokens up to a stop or the end, which must be some. What stands between CASE and END is passed over. */
    public Cursor until(String... stops) {
        int start = position;
        for (int cases = 0;
                !atEnd()
                        && (cases > 0
                                || position == start
                                || peek(-1).is(".")
                                || Arrays.stream(stops).noneMatch(this::at));
                position++) {
            if (position == start && (at(",") || at("WHERE"))) {
                break;
            }
            cases += peek(-1).is(".") ? 0 : at("CASE") ? 1 : at("END") && cases > 0 ? -1 : 0;
        }
        if (position == start) {
            throw expected("an expression");
        }
        return over(since(start));
    }

    public InvalidInputException expected(String what) {
        if (at(":") && peek(1).isName() && peek(1).start() == peek().end()) {
            return new InvalidInputException(
                    ErrorCode.UNBOUND_SQL_PARAMETER,
                    "The parameter :" + peek(1).text() + " has no value." + script.pointAt(peek().start()));
        }
        return error("Expected " + what + ", but found " + shown());
    }

    public InvalidInputException error(String problem) {
        return error(ErrorCode.PARSE_SYNTAX_ERROR, problem);
    }

    public InvalidInputException error(ErrorCode code, String problem) {
        return script.syntaxError(code, peek().start(), problem);
    }

    private String shown() {
        return atEnd() ? "nothing more" : "'" + Values.prefix(peek().text(), 40) + "'";
    }
}
