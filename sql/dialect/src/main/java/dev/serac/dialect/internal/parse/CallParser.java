package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Expression.FunctionCall;
import dev.serac.dialect.internal.tree.Ordering;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.tree.WindowSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function's brackets and the clauses after them, with the functions that have a grammar of their own. */
final class CallParser {
    private static final Set<String> TAKE_A_UNIT =
            Set.of("timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff");

    private CallParser() {}

    /** @param name has been read, and the cursor is at the brackets */
    static Expression parse(Cursor in, Position at, List<String> name) {
        String function = name.size() == 1 ? name.get(0).toLowerCase(Locale.ROOT) : "";
        Optional<Query> subquery = function.equals("exists") ? QueryParser.subquery(in) : Optional.empty();
        if (subquery.isPresent()) {
            return new Expression.Exists(at, subquery.get());
        }
        Cursor inner = in.inside(in.next());
        Expression special = special(inner, at, function);
        if (special != null) {
            inner.expectEnd();
            return special;
        }
        boolean distinct = inner.accept("DISTINCT");
        if (inner.at("ALL") && inner.remaining().size() > 1 && !inner.peek(1).is(",")) {
            inner.next();
        }
        List<Expression> arguments = inner.atEnd()
                ? List.of()
                : inner.separated(function.equals("struct") ? ExpressionParser::named : CallParser::argument);
        Boolean ignoreNulls = nullTreatment(inner, null);
        inner.expectEnd();
        List<Ordering> withinGroup = in.accept("WITHIN", "GROUP") ? in.parenthesised(CallParser::orderBy) : List.of();
        Expression filter = in.at("FILTER") && in.peek(1).isParentheses() && in.accept("FILTER")
                ? in.parenthesised(CallParser::where)
                : null;
        ignoreNulls = nullTreatment(in, ignoreNulls);
        WindowSpec over = in.accept("OVER") ? window(in) : null;
        return new FunctionCall(
                at, name, arguments, new Expression.Clauses(distinct, withinGroup, filter, ignoreNulls, over));
    }

    static Expression argument(Cursor in) {
        if (!in.peek().isName() || !in.peek(1).is("=") || !in.peek(2).is(">")) {
            return ExpressionParser.parse(in);
        }
        Position at = Position.of(in);
        String name = Identifiers.name(in);
        in.expect("=", ">");
        return new Expression.NamedArgument(at, name, ExpressionParser.parse(in));
    }

    static WindowSpec window(Cursor in) {
        if (!in.peek().isParentheses()) {
            return new WindowSpec(Identifiers.name(in), List.of(), List.of(), null);
        }
        return in.parenthesised(spec -> {
            if (spec.remaining().size() == 1) {
                return window(spec);
            }
            boolean divided =
                    spec.accept("PARTITION", "BY") || spec.accept("DISTRIBUTE", "BY") || spec.accept("CLUSTER", "BY");
            List<Expression> partition = divided ? spec.separated(ExpressionParser::parse) : List.of();
            List<Ordering> order = spec.accept("ORDER", "BY") || spec.accept("SORT", "BY")
                    ? spec.separated(ExpressionParser::ordering)
                    : List.of();
            return new WindowSpec(null, partition, order, spec.at("ROWS") || spec.at("RANGE") ? frame(spec) : null);
        });
    }

    private static WindowSpec.Frame frame(Cursor in) {
        boolean rows = in.next().is("ROWS");
        if (!in.accept("BETWEEN")) {
            return new WindowSpec.Frame(rows, bound(in), new WindowSpec.Bound(WindowSpec.Side.CURRENT, null));
        }
        WindowSpec.Bound start = bound(in);
        in.expect("AND");
        return new WindowSpec.Frame(rows, start, bound(in));
    }

    private static WindowSpec.Bound bound(Cursor in) {
        if (in.accept("CURRENT", "ROW")) {
            return new WindowSpec.Bound(WindowSpec.Side.CURRENT, null);
        }
        Expression offset = in.accept("UNBOUNDED") ? null : ExpressionParser.value(in);
        if (in.accept("PRECEDING")) {
            return new WindowSpec.Bound(WindowSpec.Side.PRECEDING, offset);
        }
        in.expect("FOLLOWING");
        return new WindowSpec.Bound(WindowSpec.Side.FOLLOWING, offset);
    }

    private static @Nullable Boolean nullTreatment(Cursor in, @Nullable Boolean before) {
        return in.accept("IGNORE", "NULLS") ? Boolean.TRUE : in.accept("RESPECT", "NULLS") ? Boolean.FALSE : before;
    }

    private static List<Ordering> orderBy(Cursor in) {
        in.expect("ORDER", "BY");
        return in.separated(ExpressionParser::ordering);
    }

    private static Expression where(Cursor in) {
        in.expect("WHERE");
        return ExpressionParser.parse(in);
    }

    /** Null when the arguments are an ordinary list. */
    private static @Nullable Expression special(Cursor in, Position at, String function) {
        if (TAKE_A_UNIT.contains(function)
                && Token.split(in.remaining(), ",").size() == 3
                && in.peek().kind() == Token.Kind.WORD) {
            List<Expression> arguments =
                    new ArrayList<>(List.of(new Expression.Constant(at, STRING, Identifiers.name(in))));
            in.expect(",");
            arguments.addAll(in.separated(ExpressionParser::parse));
            return new FunctionCall(at, function.endsWith("add") ? "timestampadd" : "timestampdiff", arguments);
        }
        return switch (function) {
            case "cast", "try_cast" -> {
                Expression value = ExpressionParser.parse(in);
                in.expect("AS");
                yield new Expression.Cast(at, value, TypeParser.parse(in), function.equals("try_cast"));
            }
            case "extract" -> {
                if (!has(in, "FROM")) {
                    yield null;
                }
                Expression field = new Expression.Constant(at, STRING, in.next().text());
                in.expect("FROM");
                yield Expression.call(at, function, field, ExpressionParser.parse(in));
            }
            case "position" -> has(in, "IN") ? separatedByWords(in, at, "locate", "IN") : null;
            case "substring", "substr" -> has(in, "FROM") ? separatedByWords(in, at, "substring", "FROM", "FOR") : null;
            case "overlay" -> has(in, "PLACING") ? separatedByWords(in, at, function, "PLACING", "FROM", "FOR") : null;
            case "trim" -> has(in, "FROM") ? trim(in, at) : null;
            default -> null;
        };
    }

    private static boolean has(Cursor in, String word) {
        return in.remaining().stream().anyMatch(token -> token.is(word));
    }

    private static Expression separatedByWords(Cursor in, Position at, String function, String... words) {
        List<Expression> arguments = new ArrayList<>(List.of(ExpressionParser.value(in)));
        for (int i = 0; i < words.length && in.accept(words[i]); i++) {
            arguments.add(ExpressionParser.value(in));
        }
        return new FunctionCall(at, function, arguments);
    }

    /** As in Spark's own functions of two arguments, the characters come first. */
    private static Expression trim(Cursor in, Position at) {
        String function = in.at("LEADING") ? "ltrim" : in.at("TRAILING") ? "rtrim" : "trim";
        in.acceptAny("BOTH", "LEADING", "TRAILING");
        return in.accept("FROM")
                ? Expression.call(at, function, ExpressionParser.value(in))
                : separatedByWords(in, at, function, "FROM");
    }
}
