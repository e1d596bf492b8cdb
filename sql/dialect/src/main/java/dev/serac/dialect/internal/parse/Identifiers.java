package dev.serac.dialect.internal.parse;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names, which may be written as {@code IDENTIFIER('text')}, and may start with digits. */
public final class Identifiers {
    private static final Pattern WORD = Pattern.compile("\\w+");

    private Identifiers() {}

    /** The name that the text of an IDENTIFIER holds. */
    public static List<String> parts(String text) {
        Cursor in = Script.single(text);
        List<String> parts = in.dottedName();
        in.expectEnd();
        return parts;
    }

    static boolean isName(Token token) {
        return token.isName()
                || (token.kind() == Token.Kind.NUMBER
                        && !LiteralParser.isNumber(token)
                        && WORD.matcher(token.text()).matches());
    }

    static String name(Cursor in) {
        List<String> parts = next(in);
        if (parts.size() > 1) {
            throw in.error("This name must have one part, and has " + parts.size());
        }
        return parts.get(0);
    }

    static List<String> dottedName(Cursor in) {
        List<String> parts = new ArrayList<>(next(in));
        while (in.at(".") && in.peek(1).isName()) {
            in.next();
            parts.addAll(next(in));
        }
        return parts;
    }

    /** Reads an IDENTIFIER whose text only the analyser can work out, if one stands at the cursor. */
    static @Nullable Expression computed(Cursor in) {
        return atClause(in) && !atLiteral(in) && in.accept("IDENTIFIER")
                ? in.parenthesised(ExpressionParser::parse)
                : null;
    }

    private static List<String> next(Cursor in) {
        if (!atClause(in) || !atLiteral(in)) {
            return List.of(isName(in.peek()) ? in.next().text() : in.name());
        }
        in.next();
        return parts(in.next().children().stream().map(Token::text).collect(joining()));
    }

    private static boolean atClause(Cursor in) {
        return in.at("IDENTIFIER") && in.peek(1).isParentheses();
    }

    private static boolean atLiteral(Cursor in) {
        List<Token> inside = in.peek(1).children();
        return !inside.isEmpty() && inside.stream().allMatch(LiteralParser::isText);
    }
}
