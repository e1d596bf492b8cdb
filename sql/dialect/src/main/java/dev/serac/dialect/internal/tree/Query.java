package dev.serac.dialect.internal.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows as they were asked for, as a tree of relational operators. */
public sealed interface Query {
    /** What a SELECT without FROM reads. */
    record OneRow() implements Query {}

    /**
     * A table, a view or a common table expression.
     *
     * @param version of VERSION AS OF, and {@code timestamp} of TIMESTAMP AS OF
     * @param options of WITH (...)
     */
    record Table(
            Position at,
            List<String> name,
            @Nullable String version,
            @Nullable Expression timestamp,
            Map<String, String> options)
            implements Query {}

    /**
     * {@code IDENTIFIER(text)}, where the text is more than a literal.
     *
     * @param unnamed the {@link Table} or {@link TableFunction} whose name it gives
     */
    record Identifier(Expression text, Query unnamed) implements Query {}

    record TableFunction(Expression.FunctionCall call) implements Query {}

    record InlineTable(Position at, List<List<Expression>> rows) implements Query {}

    /** @param columns none to keep their names */
    record Aliased(Position at, Query input, @Nullable String alias, List<String> columns) implements Query {}

    /**
     * @param using null unless it is NATURAL, when it is empty, or has USING
     * @param lateral whether the right side sees the columns of the left
     */
    record Join(
            Position at,
            JoinType type,
            Query left,
            Query right,
            @Nullable Expression on,
            @Nullable List<String> using,
            boolean lateral)
            implements Query {}

    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    record Where(Query input, Expression condition) implements Query {}

    /** Projects rows, or aggregates them. */
    record Select(
            Position at,
            Query input,
            boolean distinct,
            List<Expression> items,
            @Nullable GroupBy groupBy,
            @Nullable Expression having,
            Map<String, WindowSpec> windows)
            implements Query {
        public Select(Position at, Query input, List<Expression> items) {
            this(at, input, false, items, null, null, Map.of());
        }
    }

    /** @param sets positions among the keys; none for a plain GROUP BY */
    record GroupBy(List<Expression> keys, List<List<Integer>> sets) {}

    record LateralView(
            Query input,
            Expression.FunctionCall generator,
            boolean outer,
            @Nullable String alias,
            List<String> columns) implements Query {}

    /** @param values each perhaps with an alias */
    record Pivot(
            Position at, Query input, List<Expression> aggregates, List<Expression> columns, List<Expression> values)
            implements Query {}

    record Unpivot(
            Position at,
            Query input,
            boolean includeNulls,
            List<String> valueColumns,
            String nameColumn,
            List<UnpivotGroup> groups)
            implements Query {}

    record UnpivotGroup(
            List<Expression.Name> columns, @Nullable String alias) {}

    /** @param distribution the keys of DISTRIBUTE BY, which are checked and change nothing */
    record Sort(Query input, List<Ordering> keys, List<Expression> distribution) implements Query {}

    record Limit(
            Query input,
            @Nullable Expression count,
            @Nullable Expression offset) implements Query {}

    record SetOperation(Position at, SetOperator operator, boolean all, Query left, Query right) implements Query {}

    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    record With(boolean recursive, List<CommonTable> tables, Query body) implements Query {}

    /** @param mostLevels of a recursion, when it is given */
    record CommonTable(
            Position at,
            String name,
            List<String> columns,
            @Nullable Integer mostLevels,
            Query query) {}

    /** SUMMARIZE, which gives a row of statistics for each column. */
    record Summary(Position at, Query input) implements Query {}

    /** Keeps each row with this chance. */
    record Sample(
            Position at,
            Query input,
            double fraction,
            @Nullable Long seed) implements Query {}
}
