package dev.serac.sql.internal.query;

import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.QueryText.Gaps;
import dev.serac.sql.internal.query.QueryText.PossibleTotals;
import dev.serac.sql.internal.query.QueryText.Scalar;
import dev.serac.sql.internal.query.QueryText.Use;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scalar subqueries of conditions first, and writes their values in their place, where they prune as literals do. Each runs
 * once, and what it reads counts as read by the statement.
 */
final class ScalarSubqueries {
    private final Execution execution;
    private final IdentityHashMap<Scalar, Optional<String>> literals = new IdentityHashMap<>();

    ScalarSubqueries(Execution execution) {
        this.execution = execution;
    }

    /** The same gaps, with the values. */
    Gaps fill(Gaps others) {
        return new Gaps() {
            @Override
            public String rows(Use use) {
                return others.rows(use);
            }

            @Override
            public String totals(PossibleTotals part, Supplier<String> query) {
                return others.totals(part, query);
            }

            @Override
            public String scalar(Scalar part, Supplier<String> query) {
                return literals.computeIfAbsent(part, ScalarSubqueries.this::evaluate)
                        .orElseGet(query);
            }

            @Override
            public boolean runs() {
                return others.runs();
            }
        };
    }

    private Optional<String> evaluate(Scalar part) {
        TablePlanner planner = new TablePlanner(execution, part.alone());
        Type type = part.type();
        boolean mayBeInfinite = type.equals(Types.DATE) || Values.isTimestamp(type);
        try {
            // This fails before any table is planned if the subquery needs a common table or a column from around it.
            execution.workspace().describe(planner.withStubs());
            List<@Nullable Object> row = execution
                    .workspace()
                    .query("SELECT v, " + (mayBeInfinite ? "isinf(v)" : "false") + " FROM (SELECT "
                            + Sql.cast("(" + planner.withRows() + ")", type) + " AS v)")
                    .rows()
                    .toList()
                    .get(0);
            return Boolean.TRUE.equals(row.get(1)) ? Optional.empty() : Optional.of(Sql.literal(type, row.get(0)));
        } catch (InvalidInputException shownIfNeeded) {
            return Optional.empty();
        }
    }
}
