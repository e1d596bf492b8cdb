package dev.serac.dialect.internal.syntax;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/** The {@code ?} marks of a statement. Values are put on their tokens after the text is split, so no value is ever read as SQL. */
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
        return statement.over(replace(statement.remaining(), mark -> bound(mark, next.next())));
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
    private static Token bound(Token mark, Parameter parameter) {
        Object value = parameter.value();
        Token.Kind kind = switch (parameter.type().kind()) {
            case STRING -> Token.Kind.STRING;
            case INT, LONG -> Token.Kind.NUMBER;
            default -> Token.Kind.VERBATIM;
        };
        String text = value == null ? "NULL" : parameter.type().isNested() ? "?" : Values.text(parameter.type(), value);
        return new Token(kind, text, mark.start(), mark.end(), List.of(), parameter);
    }
}
