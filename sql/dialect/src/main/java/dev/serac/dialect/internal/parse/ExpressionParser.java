package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Expression.FunctionCall;
import dev.serac.dialect.internal.tree.Ordering;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Operators, from the one that binds least to the one that binds most. */
public final class ExpressionParser {
    private static final int MOST_CHAINED_OPERATORS = 1000;
    private static final List<String> COMPARISONS =
            List.of("<=>", "<=", ">=", "<>", "!=", "==", "!>", "!<", "=", "<", ">");
    private static final List<List<String>> ARITHMETIC = List.of(
            List.of("|"),
            List.of("^"),
            List.of("&"),
            List.of(">>>", "<<", ">>"),
            List.of("+", "-", "||"),
            List.of("*", "/", "%", "DIV"));
    private static final List<String> SYMBOLS =
            List.of("<=>", ">>>", "<=", ">=", "<>", "!=", "==", "!>", "!<", "<<", ">>", "||", "|>", "->", "=>", "::");

    private ExpressionParser() {}

    public static Expression parse(Cursor in) {
        return nested(in, () -> connective(in, "OR"));
    }

    /** An item of a SELECT, with any alias. */
    public static Expression named(Cursor in) {
        Expression value = parse(in);
        if (in.accept("AS") || Keywords.isAlias(in)) {
            return new Expression.Alias(
                    value.at(),
                    value,
                    in.peek().isParentheses()
                            ? in.listInParentheses(Identifiers::name)
                            : List.of(Identifiers.name(in)));
        }
        return value;
    }

    public static Ordering ordering(Cursor in) {
        Expression key = parse(in);
        boolean descending = in.accept("DESC");
        if (!descending) {
            in.accept("ASC");
        }
        return new Ordering(
                key, descending, in.accept("NULLS", "FIRST") || (!in.accept("NULLS", "LAST") && !descending));
    }

    /** An expression with no AND, OR, NOT or predicate outside brackets. */
    static Expression value(Cursor in) {
        return nested(in, () -> comparison(in));
    }

    /** The symbol or word at the cursor. Tokens hold one character of a symbol each. */
    static String operatorAt(Cursor in) {
        Token first = in.peek();
        if (first.kind() != Token.Kind.SYMBOL) {
            return first.kind() == Token.Kind.WORD ? first.upper() : "";
        }
        StringBuilder joined = new StringBuilder(first.text());
        for (int i = 1;
                i < 3 && in.peek(i).kind() == Token.Kind.SYMBOL && in.peek(i).start() == first.start() + i;
                i++) {
            joined.append(in.peek(i).text());
        }
        for (int i = 0; i < SYMBOLS.size() && joined.length() > 1; i++) {
            if (joined.indexOf(SYMBOLS.get(i)) == 0) {
                return SYMBOLS.get(i);
            }
        }
        return first.text();
    }

    static boolean acceptOperator(Cursor in, String operator) {
        boolean found = operatorAt(in).equals(operator);
        if (found) {
            in.rewind(in.position() + (in.peek().kind() == Token.Kind.WORD ? 1 : operator.length()));
        }
        return found;
    }

    /** A chain of AND or OR is one call, however long it is. */
    private static Expression connective(Cursor in, String word) {
        List<Expression> operands = new ArrayList<>();
        do {
            operands.add(word.equals("OR") ? connective(in, "AND") : negation(in));
        } while (in.accept(word));
        return operands.size() == 1
                ? operands.get(0)
                : new FunctionCall(operands.get(0).at(), word.toLowerCase(Locale.ROOT), operands);
    }

    private static Expression negation(Cursor in) {
        Position at = Position.of(in);
        if (in.accept("NOT") || acceptOperator(in, "!")) {
            return Expression.call(at, "not", nested(in, () -> negation(in)));
        }
        return predicate(in, comparison(in));
    }

    private static Expression predicate(Cursor in, Expression value) {
        Position at = Position.of(in);
        if (in.accept("IS")) {
            return is(in, at, value, in.accept("NOT"));
        }
        int start = in.position();
        boolean negated = in.accept("NOT");
        Expression test;
        if (in.accept("BETWEEN")) {
            Expression low = value(in);
            in.expect("AND");
            test = Expression.call(at, "between", value, low, value(in));
        } else if (in.at("IN") && in.peek(1).isParentheses()) {
            in.next();
            test = membership(in, at, value);
        } else if (in.at("IN") && in.peek(1).parameter() != null) {
            in.next();
            test = amongGiven(in, at, value);
        } else if (in.acceptAny("RLIKE", "REGEXP")) {
            test = Expression.call(at, "rlike", value, value(in));
        } else if (in.at("LIKE") || in.at("ILIKE")) {
            return like(in, at, value, negated);
        } else {
            in.rewind(start);
            return value;
        }
        return negated ? Expression.call(at, "not", test) : test;
    }

    /** {@code IN ?}, whose parameter is a list. */
    private static Expression amongGiven(Cursor in, Position at, Expression value) {
        Parameter given = requireNonNull(in.peek().parameter());
        if (!(given.type() instanceof Type.ListOf list && given.value() instanceof List<?> items)) {
            throw in.expected("a list");
        }
        in.next();
        List<Expression> arguments = new ArrayList<>(List.of(value));
        items.forEach(item -> arguments.add(
                new Expression.Given(at, new Parameter(list.element().type(), item))));
        return items.isEmpty()
                ? new Expression.Constant(at, DataType.Simple.BOOLEAN, false)
                : new FunctionCall(at, "in", arguments);
    }

    private static Expression is(Cursor in, Position at, Expression value, boolean negated) {
        if (in.acceptAny("NULL", "UNKNOWN")) {
            return Expression.call(at, negated ? "isnotnull" : "isnull", value);
        }
        boolean distinct = in.accept("DISTINCT", "FROM");
        if (!distinct && !in.at("TRUE") && !in.at("FALSE")) {
            throw in.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM");
        }
        Expression same = Expression.call(
                at,
                "<=>",
                value,
                distinct
                        ? value(in)
                        : new Expression.Constant(at, BOOLEAN, in.next().is("TRUE")));
        return negated == distinct ? same : Expression.call(at, "not", same);
    }

    private static Expression membership(Cursor in, Position at, Expression value) {
        Optional<Query> query = QueryParser.subquery(in);
        if (query.isPresent()) {
            return new Expression.InSubquery(
                    at,
                    value instanceof FunctionCall row && OperandParser.isRow(row) ? row.arguments() : List.of(value),
                    query.get());
        }
        List<Expression> operands = new ArrayList<>(List.of(value));
        operands.addAll(in.listInParentheses(ExpressionParser::parse));
        return new FunctionCall(at, "in", operands);
    }

    private static Expression like(Cursor in, Position at, Expression value, boolean negated) {
        String function = in.next().upper().toLowerCase(Locale.ROOT);
        UnaryOperator<Expression> signed = test -> negated ? Expression.call(at, "not", test) : test;
        if ((in.at("ANY") || in.at("SOME") || in.at("ALL")) && in.peek(1).isParentheses()) {
            boolean all = in.next().is("ALL");
            List<Expression> patterns = in.listInParentheses(ExpressionParser::parse);
            if (patterns.stream()
                    .allMatch(pattern -> pattern instanceof Expression.Constant text && text.type() == STRING)) {
                return new FunctionCall(
                        at,
                        (negated ? "notlike" : "like") + (all ? "all" : "any"),
                        Stream.concat(Stream.of(value), patterns.stream())
                                .map(text -> function.equals("ilike") ? Expression.call(at, "lower", text) : text)
                                .toList());
            }
            return new FunctionCall(
                    at,
                    all ? "and" : "or",
                    patterns.stream()
                            .map(pattern -> signed.apply(Expression.call(at, function, value, pattern)))
                            .toList());
        }
        Expression pattern = value(in);
        return signed.apply(
                in.accept("ESCAPE")
                        ? Expression.call(
                                at, function, value, pattern, new Expression.Constant(at, STRING, in.string()))
                        : Expression.call(at, function, value, pattern));
    }

    private static Expression comparison(Cursor in) {
        Expression left = arithmetic(in, 0);
        for (int count = 0; COMPARISONS.contains(operatorAt(in)); count++) {
            Position at = chained(in, count);
            String operator = operatorAt(in);
            acceptOperator(in, operator);
            Expression right = arithmetic(in, 0);
            left = switch (operator) {
                case "<>", "!=" -> Expression.call(at, "not", Expression.call(at, "=", left, right));
                case "==" -> Expression.call(at, "=", left, right);
                case "!>" -> Expression.call(at, "<=", left, right);
                case "!<" -> Expression.call(at, ">=", left, right);
                default -> Expression.call(at, operator, left, right);
            };
        }
        return left;
    }

    /** The operators of this level of {@link #ARITHMETIC} and of later ones. */
    private static Expression arithmetic(Cursor in, int lowest) {
        Expression left = unary(in);
        for (int count = 0; ; count++) {
            String operator = operatorAt(in);
            int level = lowest;
            while (level < ARITHMETIC.size() && !ARITHMETIC.get(level).contains(operator)) {
                level++;
            }
            if (level == ARITHMETIC.size()) {
                return left;
            }
            Position at = chained(in, count);
            acceptOperator(in, operator);
            left = Expression.call(
                    at,
                    operator.equals("||") ? "concat" : operator.toLowerCase(Locale.ROOT),
                    left,
                    arithmetic(in, level + 1));
        }
    }

    static Position chained(Cursor in, int count) {
        if (count >= MOST_CHAINED_OPERATORS) {
            throw in.error("More than " + MOST_CHAINED_OPERATORS + " operators are applied one upon another");
        }
        return Position.of(in);
    }

    private static Expression unary(Cursor in) {
        Position at = Position.of(in);
        if (!(in.at("-") || in.at("+") || in.at("~")) || (in.at("-") && LiteralParser.isNumber(in.peek(1)))) {
            return OperandParser.parse(in);
        }
        String function = in.at("-") ? "negate" : in.at("+") ? "positive" : "~";
        in.next();
        return Expression.call(at, function, nested(in, () -> unary(in)));
    }

    /** Parses something that may hold more of its kind. */
    static <T> T nested(Cursor in, Supplier<T> parser) {
        int start = in.position();
        return DeepStack.step(() -> {
            in.rewind(start);
            return in.nested(parser);
        });
    }
}
