package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Ordering;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.tree.WindowSpec;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queries: WITH, set operations, SELECT, and the clauses that order and limit their rows. */
public final class QueryParser {
    private static final Set<String> STARTS = Set.of("SELECT", "WITH", "FROM", "VALUES", "TABLE", "SUMMARIZE");

    private QueryParser() {}

    public static boolean startsQuery(Token token) {
        return token.isAny(STARTS)
                || (token.isParentheses()
                        && !token.children().isEmpty()
                        && startsQuery(token.children().get(0)));
    }

    public static Query parse(Cursor in) {
        return ExpressionParser.nested(in, () -> {
            if (in.at("SUMMARIZE")) {
                Position at = Position.of(in);
                in.next();
                return new Query.Summary(at, startsQuery(in.peek()) ? parse(in) : FromParser.item(in));
            }
            return in.at("WITH") ? with(in, QueryParser::body) : body(in);
        });
    }

    public static Query with(Cursor in, Function<Cursor, Query> body) {
        in.expect("WITH");
        boolean recursive = in.at("RECURSIVE") && !in.peek(1).is("AS") && in.accept("RECURSIVE");
        return new Query.With(recursive, in.separated(QueryParser::commonTable), body.apply(in));
    }

    /** The query in the brackets at the cursor. Empty when they hold something else, which may itself start with a query in brackets. */
    static Optional<Query> subquery(Cursor in) {
        return isSubquery(in.peek()) ? Optional.of(in.parenthesised(QueryParser::parse)) : Optional.empty();
    }

    public static boolean isSubquery(Token group) {
        if (!group.isParentheses() || group.children().isEmpty()) {
            return false;
        }
        List<Token> inside = group.children();
        return inside.get(0).isAny(STARTS)
                || ((inside.size() == 1
                                || inside.get(1)
                                        .isAny(Set.of(
                                                "UNION",
                                                "INTERSECT",
                                                "EXCEPT",
                                                "MINUS",
                                                "ORDER",
                                                "SORT",
                                                "LIMIT",
                                                "OFFSET")))
                        && isSubquery(inside.get(0)));
    }

    private static Query.CommonTable commonTable(Cursor in) {
        Position at = Position.of(in);
        String name = Identifiers.name(in);
        List<String> columns = in.peek().isParentheses() && !startsQuery(in.peek())
                ? in.listInParentheses(Identifiers::name)
                : List.of();
        Integer levels = in.accept("MAX", "RECURSION", "LEVEL") ? in.smallNumber() : null;
        in.accept("AS");
        return new Query.CommonTable(at, name, columns, levels, in.parenthesised(QueryParser::parse));
    }

    private static Query body(Cursor in) {
        Query query = ordered(in, setOperations(in, false));
        for (int count = 0; ExpressionParser.acceptOperator(in, "|>"); count++) {
            query = PipeParser.parse(in, ExpressionParser.chained(in, count), query);
        }
        return query;
    }

    /** INTERSECT binds more tightly than the others. */
    private static Query setOperations(Cursor in, boolean intersecting) {
        Query left = intersecting ? term(in) : setOperations(in, true);
        for (int count = 0;
                intersecting ? in.at("INTERSECT") : in.at("UNION") || in.at("EXCEPT") || in.at("MINUS");
                count++) {
            left = setOperation(
                    in,
                    ExpressionParser.chained(in, count),
                    left,
                    intersecting ? QueryParser::term : rest -> setOperations(rest, true));
        }
        return left;
    }

    static Query setOperation(Cursor in, Position at, Query left, Function<Cursor, Query> right) {
        Query.SetOperator operator = Query.SetOperator.valueOf(in.next().upper().replace("MINUS", "EXCEPT"));
        boolean all = !in.accept("DISTINCT") && in.accept("ALL");
        return new Query.SetOperation(at, operator, all, left, right.apply(in));
    }

    static Query term(Cursor in) {
        Position at = Position.of(in);
        if (in.peek().isParentheses()) {
            return in.parenthesised(QueryParser::parse);
        } else if (in.at("VALUES")) {
            return FromParser.item(in);
        } else if (in.accept("TABLE")) {
            return FromParser.item(in);
        } else if (in.accept("FROM")) {
            Query from = FromParser.parse(in);
            return in.at("SELECT")
                    ? select(in, from)
                    : rest(in, at, from, false, List.of(new Expression.Star(at, List.of(), List.of())));
        }
        return select(in, null);
    }

    static Query select(Cursor in, @Nullable Query givenFirst) {
        Position at = Position.of(in);
        in.expect("SELECT");
        if (in.at("TRANSFORM")
                && in.remaining().stream().takeWhile(token -> !token.is("FROM")).anyMatch(token -> token.is("USING"))) {
            throw Position.of(in).unsupported("TRANSFORM ... USING, which runs a script");
        }
        boolean distinct = in.accept("DISTINCT");
        if (in.at("ALL") && !in.peek(1).is(",") && !in.peek(1).is("FROM")) {
            in.next();
        }
        List<Expression> items = in.separated(ExpressionParser::named);
        Query from = givenFirst != null ? givenFirst : in.accept("FROM") ? FromParser.parse(in) : new Query.OneRow();
        return rest(in, at, FromParser.lateralViews(in, from), distinct, items);
    }

    private static Query rest(Cursor in, Position at, Query from, boolean distinct, List<Expression> items) {
        Query input = in.accept("WHERE") ? new Query.Where(from, ExpressionParser.parse(in)) : from;
        Query.GroupBy groupBy = in.accept("GROUP", "BY") ? GroupByParser.parse(in) : null;
        Expression having = in.accept("HAVING") ? ExpressionParser.parse(in) : null;
        return new Query.Select(at, input, distinct, items, groupBy, having, windows(in));
    }

    private static Map<String, WindowSpec> windows(Cursor in) {
        Map<String, WindowSpec> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (boolean more = in.accept("WINDOW"); more; more = in.accept(",")) {
            Position at = Position.of(in);
            String name = Identifiers.name(in);
            in.expect("AS");
            if (windows.put(name, CallParser.window(in)) != null) {
                throw at.error(ErrorCode.PARSE_SYNTAX_ERROR, "The window '" + name + "' is defined twice.");
            }
        }
        return windows;
    }

    /** One machine has one partition, so SORT BY and CLUSTER BY sort all rows, and DISTRIBUTE BY does nothing. */
    static Query ordered(Cursor in, Query input) {
        List<Ordering> keys = List.of();
        List<Expression> distribution = List.of();
        if (in.accept("ORDER") || in.accept("CLUSTER")) {
            in.expect("BY");
            keys = in.separated(ExpressionParser::ordering);
        } else {
            if (in.accept("DISTRIBUTE", "BY")) {
                distribution = in.separated(ExpressionParser::parse);
            }
            if (in.accept("SORT", "BY")) {
                keys = in.separated(ExpressionParser::ordering);
            }
        }
        Query query = input;
        if (in.at("WINDOW")
                && input instanceof Query.Select select
                && select.windows().isEmpty()) {
            query = new Query.Select(
                    select.at(),
                    select.input(),
                    select.distinct(),
                    select.items(),
                    select.groupBy(),
                    select.having(),
                    windows(in));
        }
        query = keys.isEmpty() && distribution.isEmpty() ? query : new Query.Sort(query, keys, distribution);
        boolean limited = in.accept("LIMIT");
        Expression count = limited && !in.accept("ALL") ? ExpressionParser.parse(in) : null;
        Expression offset = in.accept("OFFSET") ? ExpressionParser.parse(in) : null;
        return !limited && offset == null ? query : new Query.Limit(query, count, offset);
    }
}
