package dev.serac.dialect.internal.syntax;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The {@code ?} and {@code :name} marks of a statement. Values are put on their tokens after the text is split, so no value is ever read as SQL. */
public final class Placeholders {
    private Placeholders() {}

    public static int count(List<Token> tokens) {
        return (int) Token.flatten(tokens).filter(token -> token.is("?")).count();
    }

    public static Cursor bind(Cursor statement, List<Parameter> parameters) {
        int wanted = count(statement.remaining());
        if (wanted != parameters.size()) {
            throw new InvalidInputException(
                    wanted > parameters.size() ? ErrorCode.UNBOUND_SQL_PARAMETER : ErrorCode.INVALID_INPUT,
                    "The statement has " + wanted + " ? and is given " + parameters.size()
                            + ". Give one value for each.");
        }
        Iterator<Parameter> next = parameters.iterator();
        return statement.over(replace(statement.remaining(), mark -> bound(mark.start(), mark.end(), next.next())));
    }

    /** Gives each {@code :name} its value. One that has none stays, for the parser to refuse. */
    public static Cursor bind(Cursor statement, Map<String, Parameter> named) {
        return statement.over(withNamed(statement.remaining(), named));
    }

    private static List<Token> withNamed(List<Token> tokens, Map<String, Parameter> named) {
        List<Token> replaced = new ArrayList<>(tokens.size());
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            Parameter value =
                    startsName(tokens, i) ? named.get(tokens.get(i + 1).text()) : null;
            if (value != null) {
                replaced.add(bound(token.start(), tokens.get(++i).end(), value));
            } else {
                replaced.add(
                        token.children().isEmpty() ? token : token.withChildren(withNamed(token.children(), named)));
            }
        }
        return replaced;
    }

    /** A colon that touches what it follows is that of {@code v:field}, {@code x::INT} or {@code STRUCT<a:INT>}. */
    private static boolean startsName(List<Token> tokens, int i) {
        if (!tokens.get(i).is(":")
                || i + 1 == tokens.size()
                || !tokens.get(i + 1).isName()) {
            return false;
        }
        Token before = tokens.get(Math.max(0, i - 1));
        return tokens.get(i).end() == tokens.get(i + 1).start()
                && (before.end() != tokens.get(i).start() || (before.kind() == Token.Kind.SYMBOL && !before.is(":")));
    }

    /** Visits the marks in their order. */
    public static List<Token> replace(List<Token> tokens, UnaryOperator<Token> replacement) {
        List<Token> replaced = new ArrayList<>(tokens.size());
        for (Token token : tokens) {
            replaced.add(
                    token.is("?")
                            ? replacement.apply(token)
                            : token.children().isEmpty()
                                    ? token
                                    : token.withChildren(replace(token.children(), replacement)));
        }
        return replaced;
    }

    /** Text and whole numbers take the kinds of literals, so they also stand where a statement's outline wants one. */
    private static Token bound(int start, int end, Parameter parameter) {
        Object value = parameter.value();
        Token.Kind kind = switch (parameter.type().kind()) {
            case STRING -> Token.Kind.STRING;
            case INT, LONG -> Token.Kind.NUMBER;
            default -> Token.Kind.VERBATIM;
        };
        String text = value == null ? "NULL" : parameter.type().isNested() ? "?" : Values.text(parameter.type(), value);
        return new Token(kind, text, start, end, List.of(), parameter);
    }
}
