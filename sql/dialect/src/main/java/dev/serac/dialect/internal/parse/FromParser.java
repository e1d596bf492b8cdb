package dev.serac.dialect.internal.parse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Expression.FunctionCall;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tables and joins, as they stand after FROM. */
public final class FromParser {
    /** The table function that {@code FROM 'path'} calls. */
    public static final String FILE = "a path after from";

    private FromParser() {}

    /** As in Spark, a comma binds no less tightly than JOIN: the condition of a later join sees all the tables before it. */
    public static Query parse(Cursor in) {
        if (in.at("LATERAL") && (in.peek(1).isParentheses() || in.peek(2).isParentheses())) {
            in.next();
        }
        Query left = item(in);
        for (int count = 0; ; count++) {
            Query next = following(in, ExpressionParser.chained(in, count), left);
            if (next == null) {
                return left;
            }
            left = next;
        }
    }

    /** The join, or other clause on the tables so far, that stands at the cursor. */
    static @Nullable Query following(Cursor in, Position at, Query left) {
        if (in.accept(",")) {
            boolean lateral = in.accept("LATERAL");
            return new Query.Join(at, Query.JoinType.INNER, left, item(in), null, null, lateral);
        } else if (in.at("LATERAL", "VIEW")) {
            return lateralViews(in, left);
        } else if (in.accept("PIVOT")) {
            return pivot(in, at, left);
        } else if (in.accept("UNPIVOT")) {
            return aliased(in, unpivot(in, at, left));
        }
        boolean natural = in.accept("NATURAL");
        Query.JoinType type = joinType(in);
        return type == null && !natural && !in.at("JOIN")
                ? null
                : join(in, at, type == null ? Query.JoinType.INNER : type, left, natural);
    }

    static Query lateralViews(Cursor in, Query input) {
        Query query = input;
        for (int count = 0; in.accept("LATERAL", "VIEW"); count++) {
            ExpressionParser.chained(in, count);
            boolean outer = in.accept("OUTER");
            FunctionCall generator = call(in, Position.of(in), Identifiers.dottedName(in));
            String alias = in.at("AS") || !Keywords.isAlias(in) ? null : Identifiers.name(in);
            List<String> columns =
                    in.accept("AS") || Keywords.isAlias(in) ? in.separated(Identifiers::name) : List.of();
            query = new Query.LateralView(query, generator, outer, alias, columns);
        }
        return query;
    }

    /** One table, with its sample and alias. */
    public static Query item(Cursor in) {
        Position at = Position.of(in);
        Query query;
        if (in.peek().isParentheses()) {
            query = QueryParser.subquery(in)
                    .<Query>map(subquery -> new Query.Aliased(at, subquery, null, List.of()))
                    .orElseGet(() -> in.parenthesised(inner -> ExpressionParser.nested(inner, () -> parse(inner))));
        } else if (!in.peek(1).is(".") && in.accept("VALUES")) {
            query = inlineTable(in, at);
        } else if (in.peek().parameter() != null) {
            throw in.expected("a table");
        } else if (in.peek().kind() == Token.Kind.STRING) {
            query = file(at, in.string());
        } else {
            Expression computed = Identifiers.computed(in);
            List<String> name = computed == null ? Identifiers.dottedName(in) : List.of();
            Query named = in.peek().isParentheses() ? new Query.TableFunction(call(in, at, name)) : table(in, at, name);
            query = computed == null ? named : new Query.Identifier(computed, named);
        }
        return aliased(in, in.accept("TABLESAMPLE") ? sample(in, query) : query);
    }

    private static Query.@Nullable JoinType joinType(Cursor in) {
        if (in.accept("LEFT", "SEMI") || in.accept("SEMI")) {
            return Query.JoinType.SEMI;
        } else if (in.accept("LEFT", "ANTI") || in.accept("ANTI")) {
            return Query.JoinType.ANTI;
        } else if (in.acceptAny("INNER", "CROSS")) {
            return Query.JoinType.INNER;
        } else if (!in.at("LEFT") && !in.at("RIGHT") && !in.at("FULL")) {
            return null;
        }
        Query.JoinType type = Query.JoinType.valueOf(in.next().upper());
        in.accept("OUTER");
        return type;
    }

    private static Query join(Cursor in, Position at, Query.JoinType type, Query left, boolean natural) {
        in.expect("JOIN");
        boolean lateral = in.accept("LATERAL");
        Query right = item(in);
        Expression on = !natural && in.accept("ON") ? ExpressionParser.parse(in) : null;
        List<String> using =
                natural ? List.of() : on == null && in.accept("USING") ? in.listInParentheses(Identifiers::name) : null;
        return new Query.Join(at, type, left, right, on, using, lateral);
    }

    private static Query table(Cursor in, Position at, List<String> name) {
        if (in.peek(2).is("AS") && in.peek(3).is("OF")) {
            in.expect("FOR");
        }
        String version = in.accept("VERSION", "AS", "OF") || in.accept("SYSTEM_VERSION", "AS", "OF")
                ? LiteralParser.isText(in.peek()) ? in.string() : String.valueOf(in.wholeNumber())
                : null;
        Expression timestamp = in.accept("TIMESTAMP", "AS", "OF") || in.accept("SYSTEM_TIME", "AS", "OF")
                ? ExpressionParser.value(in)
                : null;
        Map<String, String> options = new LinkedHashMap<>();
        if (in.at("WITH") && in.peek(1).isParentheses() && in.accept("WITH")) {
            in.listInParentheses(option -> {
                String key = LiteralParser.isText(option.peek()) ? option.string() : option.column();
                option.accept("=");
                options.put(key, option.next().text());
                return key;
            });
        }
        return new Query.Table(at, name, version, timestamp, options);
    }

    /** Its columns can be qualified by the file's name. */
    private static Query file(Position at, String path) {
        return new Query.Aliased(
                at,
                new Query.TableFunction(
                        new FunctionCall(at, FILE, List.of(new Expression.Constant(at, DataType.Simple.STRING, path)))),
                path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?<=.)\\..*", ""),
                List.of());
    }

    private static Query inlineTable(Cursor in, Position at) {
        List<List<Expression>> rows = new ArrayList<>();
        do {
            Expression row = ExpressionParser.parse(in);
            rows.add(row instanceof FunctionCall call && OperandParser.isRow(call) ? call.arguments() : List.of(row));
        } while (in.accept(","));
        return new Query.InlineTable(at, rows);
    }

    private static FunctionCall call(Cursor in, Position at, List<String> name) {
        List<Expression> arguments =
                in.parenthesised(inner -> inner.atEnd() ? List.of() : inner.separated(TableArguments::parse));
        return new FunctionCall(at, name, arguments, Expression.Clauses.NONE);
    }

    private static Query aliased(Cursor in, Query query) {
        Position at = Position.of(in);
        if (!in.accept("AS") && !Keywords.isAlias(in)) {
            return query;
        }
        return new Query.Aliased(
                at,
                query,
                Identifiers.name(in),
                in.peek().isParentheses() ? in.listInParentheses(Identifiers::name) : List.of());
    }

    static Query sample(Cursor in, Query input) {
        Position at = Position.of(in);
        Cursor size = in.inside(in.peek());
        in.parenthesised(Cursor::until);
        Long seed = in.accept("REPEATABLE") ? in.parenthesised(Cursor::wholeNumber) : null;
        double fraction;
        if (size.accept("BUCKET")) {
            double bucket = size.smallNumber();
            size.expect("OUT", "OF");
            fraction = bucket / size.smallNumber();
        } else {
            Expression amount = ExpressionParser.parse(size);
            if (size.accept("ROWS")) {
                size.expectEnd();
                return new Query.Limit(input, amount, null);
            }
            size.expect("PERCENT");
            fraction = amount instanceof Expression.Constant constant && constant.value() instanceof Number percent
                    ? percent.doubleValue() / 100
                    : -1;
        }
        size.expectEnd();
        if (!(fraction >= 0 && fraction <= 1)) {
            throw at.error(ErrorCode.PARSE_SYNTAX_ERROR, "A sample has from 0 to 100 percent of the rows.");
        }
        return new Query.Sample(at, input, fraction, seed);
    }

    private static Query pivot(Cursor in, Position at, Query input) {
        return in.parenthesised(inner -> {
            List<Expression> aggregates = inner.separated(ExpressionParser::named);
            inner.expect("FOR");
            List<Expression> columns = inner.list(FromParser::column);
            inner.expect("IN");
            return new Query.Pivot(at, input, aggregates, columns, inner.listInParentheses(ExpressionParser::named));
        });
    }

    private static Query unpivot(Cursor in, Position at, Query input) {
        boolean includeNulls = !in.accept("EXCLUDE", "NULLS") && in.accept("INCLUDE", "NULLS");
        return in.parenthesised(inner -> {
            List<String> values = inner.list(Identifiers::name);
            inner.expect("FOR");
            String name = Identifiers.name(inner);
            inner.expect("IN");
            return new Query.Unpivot(
                    at, input, includeNulls, values, name, inner.listInParentheses(FromParser::unpivotGroup));
        });
    }

    private static Query.UnpivotGroup unpivotGroup(Cursor in) {
        List<Expression.Name> columns =
                in.peek().isParentheses() ? in.listInParentheses(FromParser::column) : List.of(column(in));
        return new Query.UnpivotGroup(columns, in.accept("AS") || in.peek().isName() ? Identifiers.name(in) : null);
    }

    private static Expression.Name column(Cursor in) {
        return new Expression.Name(Position.of(in), Identifiers.dottedName(in));
    }
}
