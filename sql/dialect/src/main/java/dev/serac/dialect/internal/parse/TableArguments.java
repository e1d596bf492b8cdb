package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import java.util.List;

/** The arguments of table functions. Those that read files also take {@code [a, b]}, {@code {name: value}} and {@code option := value}. */
final class TableArguments {
    private TableArguments() {}

    static Expression parse(Cursor in) {
        Position at = Position.of(in);
        if (in.peek().isName() && in.peek(1).is(":") && in.peek(2).is("=")) {
            String name = in.name();
            in.expect(":", "=");
            return new Expression.NamedArgument(at, name, value(in));
        } else if (in.peek().isName() && in.peek(1).is("=") && isCollection(in.peek(2))) {
            Expression name = new Expression.Name(at, List.of(in.name()));
            in.next();
            return Expression.call(at, "=", name, value(in));
        } else if (in.peek().isName() && in.peek(1).is("=") && in.peek(2).is(">")) {
            String name = in.name();
            in.expect("=", ">");
            return new Expression.NamedArgument(at, name, value(in));
        }
        return isCollection(in.peek()) ? value(in) : CallParser.argument(in);
    }

    private static boolean isCollection(Token token) {
        return token.kind() == Token.Kind.GROUP && !token.isParentheses();
    }

    private static Expression value(Cursor in) {
        if (!isCollection(in.peek())) {
            return ExpressionParser.parse(in);
        }
        Position at = Position.of(in);
        boolean list = in.peek().text().equals("[");
        Cursor inner = in.inside(in.next());
        List<Expression> items = inner.atEnd()
                ? List.of()
                : inner.separated(item -> list ? List.of(value(item)) : member(item)).stream()
                        .flatMap(List::stream)
                        .toList();
        inner.expectEnd();
        return new Expression.FunctionCall(at, list ? "array" : "named_struct", items);
    }

    private static List<Expression> member(Cursor in) {
        Expression name =
                new Expression.Constant(Position.of(in), STRING, in.peek().isName() ? in.name() : in.string());
        in.expect(":");
        return List.of(name, value(in));
    }
}
