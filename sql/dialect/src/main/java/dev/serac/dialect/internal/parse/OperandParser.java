package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Expression.FunctionCall;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What operators apply to: literals, names, calls, CASE and brackets, with the fields, indexes and casts that follow them. */
final class OperandParser {
    private OperandParser() {}

    static Expression parse(Cursor in) {
        Expression value = first(in);
        for (int count = 0; ; count++) {
            Position at = ExpressionParser.chained(in, count);
            if (atBrackets(in)) {
                Cursor index = in.inside(in.next());
                value = Expression.call(at, "[]", value, ExpressionParser.parse(index));
                index.expectEnd();
            } else if (in.at(".") && in.peek(1).isName()) {
                in.next();
                String field = Identifiers.name(in);
                value = value instanceof Expression.Name name
                        ? new Expression.Name(
                                name.at(),
                                Stream.concat(name.parts().stream(), Stream.of(field))
                                        .toList())
                        : new Expression.FieldAccess(at, value, field);
            } else if (ExpressionParser.acceptOperator(in, "::")) {
                value = new Expression.Cast(at, value, TypeParser.parse(in), false);
            } else if (in.at("COLLATE")) {
                throw at.unsupported("collations");
            } else if (in.accept(":")) {
                value = partOfVariant(in, at, value);
            } else {
                return value;
            }
        }
    }

    /** Whether it is {@code (a, b)} or {@code struct(a, b)}. */
    static boolean isRow(FunctionCall call) {
        return call.name().equals(List.of("()")) || call.name().equals(List.of("struct"));
    }

    private static Expression first(Cursor in) {
        Position at = Position.of(in);
        Token token = in.peek();
        Parameter parameter = token.parameter();
        if (parameter != null) {
            in.next();
            return new Expression.Given(at, parameter);
        } else if (LiteralParser.isNumber(token) || token.is("-")) {
            return LiteralParser.number(in, in.accept("-"));
        } else if (LiteralParser.isText(token) && !(token.isName() && in.peek(1).is("."))) {
            return LiteralParser.text(in);
        } else if (startsLambda(in)) {
            List<String> variables =
                    token.isName() ? List.of(Identifiers.name(in)) : in.listInParentheses(Identifiers::name);
            ExpressionParser.acceptOperator(in, "->");
            return new Expression.Lambda(at, variables, ExpressionParser.parse(in));
        } else if (token.isParentheses()) {
            return parenthesised(in, at);
        } else if (in.accept("*")) {
            return star(in, at, List.of());
        } else if (in.accept("?")) {
            return new Expression.Marker(at, "");
        } else if (in.accept(":")) {
            return new Expression.Marker(at, Identifiers.name(in));
        } else if (in.accept("NULL")) {
            return new Expression.Constant(at, VOID, null);
        } else if (in.acceptAny("TRUE", "FALSE")) {
            return new Expression.Constant(at, BOOLEAN, token.is("TRUE"));
        } else if (in.accept("CASE")) {
            return caseWhen(in, at);
        } else if (LiteralParser.startsInterval(in)) {
            return LiteralParser.interval(in);
        } else if (token.isAny(Keywords.OF_LITERALS) && LiteralParser.isText(in.peek(1))) {
            return LiteralParser.typed(in);
        } else if (!token.isName()
                || (token.isAny(Keywords.NO_OPERANDS) && !in.peek(1).is("."))) {
            throw in.expected("an expression");
        }
        // A whole name in an IDENTIFIER stays one, since its column is named otherwise.
        boolean whole = in.atLiteralIdentifier()
                && !in.peek(2).is(".")
                && !in.peek(2).isParentheses()
                && in.accept("IDENTIFIER");
        Expression computed = whole ? in.parenthesised(LiteralParser::text) : Identifiers.computed(in);
        if (computed != null) {
            return new Expression.Identifier(
                    at,
                    computed,
                    in.peek().isParentheses() ? (FunctionCall) CallParser.parse(in, at, List.of("identifier")) : null);
        }
        List<String> name = Identifiers.dottedName(in);
        if (in.accept(".", "*")) {
            return star(in, at, name);
        }
        return in.peek().isParentheses() ? CallParser.parse(in, at, name) : new Expression.Name(at, name);
    }

    /** As in {@code v:items[0].name}, which is named after its last key. */
    private static Expression partOfVariant(Cursor in, Position at, Expression variant) {
        StringBuilder path = new StringBuilder("$");
        String name = null;
        do {
            if (atBrackets(in)) {
                Cursor inner = in.inside(in.next());
                if (LiteralParser.isText(inner.peek())) {
                    name = inner.string();
                    path.append(name.contains("'") ? "[\"" + name + "\"]" : "['" + name + "']");
                } else {
                    path.append('[').append(inner.smallNumber()).append(']');
                }
                inner.expectEnd();
            } else {
                path.append('.').append(Identifiers.name(in));
                name = path.substring(path.lastIndexOf(".") + 1);
            }
        } while (atBrackets(in) || in.accept("."));
        Expression part =
                Expression.call(at, "variant_get", variant, new Expression.Constant(at, STRING, path.toString()));
        return name == null ? part : new Expression.Alias(at, part, List.of(name));
    }

    private static boolean atBrackets(Cursor in) {
        return in.peek().kind() == Token.Kind.GROUP && in.peek().text().equals("[");
    }

    private static boolean startsLambda(Cursor in) {
        return in.peek(1).is("-")
                && in.peek(2).is(">")
                && (in.peek().isName() || in.peek().isParentheses());
    }

    private static Expression parenthesised(Cursor in, Position at) {
        Optional<Query> query = QueryParser.subquery(in);
        if (query.isPresent()) {
            return new Expression.ScalarSubquery(at, query.get());
        }
        List<Expression> items = in.listInParentheses(ExpressionParser::named);
        return items.size() == 1 && !(items.get(0) instanceof Expression.Alias)
                ? items.get(0)
                : new FunctionCall(at, "()", items);
    }

    private static Expression star(Cursor in, Position at, List<String> qualifier) {
        boolean except = in.at("EXCEPT")
                && in.peek(1).isParentheses()
                && !QueryParser.startsQuery(in.peek(1))
                && in.accept("EXCEPT");
        return new Expression.Star(at, qualifier, except ? in.listInParentheses(Identifiers::dottedName) : List.of());
    }

    /** Its arguments are conditions and values in turn, and then any ELSE. */
    private static Expression caseWhen(Cursor in, Position at) {
        Expression subject = in.at("WHEN") ? null : ExpressionParser.parse(in);
        List<Expression> arguments = new ArrayList<>();
        do {
            in.expect("WHEN");
            Expression test = ExpressionParser.parse(in);
            arguments.add(subject == null ? test : Expression.call(test.at(), "=", subject, test));
            in.expect("THEN");
            arguments.add(ExpressionParser.parse(in));
        } while (in.at("WHEN"));
        if (in.accept("ELSE")) {
            arguments.add(ExpressionParser.parse(in));
        }
        in.expect("END");
        return new FunctionCall(at, "case", arguments);
    }
}
