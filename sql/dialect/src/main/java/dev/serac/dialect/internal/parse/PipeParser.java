package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.INT;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What follows the operator {@code |>}. Each step becomes the query that means the same. */
final class PipeParser {
    private PipeParser() {}

    static Query parse(Cursor in, Position at, Query input) {
        Expression all = new Expression.Star(at, List.of(), List.of());
        if (in.at("SELECT")) {
            return QueryParser.select(in, input);
        } else if (in.accept("EXTEND")) {
            return new Query.Select(at, input, joined(List.of(all), in.separated(ExpressionParser::named)));
        } else if (in.accept("SET")) {
            Query query = input;
            for (Expression.Alias change : in.separated(PipeParser::assignment)) {
                query = new Query.Select(at, query, List.of(new Expression.Star(at, List.of(), List.of(), change)));
            }
            return query;
        } else if (in.accept("DROP")) {
            return new Query.Select(
                    at,
                    input,
                    List.of(new Expression.Star(at, List.of(), in.separated(name -> List.of(Identifiers.name(name))))));
        } else if (in.accept("AS")) {
            return new Query.Aliased(at, input, Identifiers.name(in), List.of());
        } else if (in.accept("WHERE")) {
            return new Query.Where(input, ExpressionParser.parse(in));
        } else if (in.accept("AGGREGATE")) {
            return aggregate(in, at, input);
        } else if (in.accept("TABLESAMPLE")) {
            return FromParser.sample(in, input);
        } else if (in.peek().isAny(Set.of("UNION", "INTERSECT", "EXCEPT", "MINUS"))) {
            return QueryParser.setOperation(in, at, input, QueryParser::term);
        } else if (in.peek().isAny(Set.of("ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET"))) {
            return QueryParser.ordered(in, input);
        }
        Query joined = FromParser.following(in, at, input);
        if (joined == null) {
            throw in.expected("an operator such as SELECT, WHERE, AGGREGATE or JOIN");
        }
        return joined;
    }

    private static Expression.Alias assignment(Cursor in) {
        Position at = Position.of(in);
        String column = Identifiers.name(in);
        in.expect("=");
        return new Expression.Alias(at, ExpressionParser.parse(in), List.of(column));
    }

    /** The keys come first among its columns. */
    private static Query aggregate(Cursor in, Position at, Query input) {
        List<Expression> aggregates = in.at("GROUP", "BY") ? List.of() : in.separated(ExpressionParser::named);
        List<Expression> keys = in.accept("GROUP", "BY") ? in.separated(PipeParser::key) : List.of();
        List<Expression> positions = IntStream.rangeClosed(1, keys.size())
                .<Expression>mapToObj(position -> new Expression.Constant(at, INT, (long) position))
                .toList();
        return new Query.Select(
                at, input, false, joined(keys, aggregates), new Query.GroupBy(positions, List.of()), null, Map.of());
    }

    private static Expression key(Cursor in) {
        Expression key = ExpressionParser.named(in);
        return key instanceof Expression.Constant constant
                        && constant.type() == INT
                        && constant.value() instanceof Long place
                ? new Expression.Ordinal(key.at(), place)
                : key;
    }

    private static List<Expression> joined(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
