package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import java.util.List;

/** Turns a condition in SQL into the filter that a query with it would choose files by. Nothing is read. */
public final class FilterText {
    private FilterText() {}

    /** {@link Expr#OPAQUE} stands for the parts that can choose no files. */
    public static Expr learn(Execution execution, String table, List<Field> columns, Cursor condition) {
        Analyser analyser = execution.queries().analyser();
        Relation rows =
                analyser.scan(new RelationSource(new Unplanned(columns))).qualified(List.of(table));
        Plan filter =
                new Plan.Filter(rows.plan(), analyser.condition(Queries.parseExpression(condition), rows.attributes()));
        TablePlanner planner =
                new TablePlanner(execution, execution.queries().text().of(new Plan.Project(filter, List.of())));
        // A constant that cannot be cast is an error only when a row gets to it.
        execution.workspace().execute(planner.withStubs());
        return planner.firstFilter();
    }

    private record Unplanned(List<Field> columns) implements QuerySource.Relation {
        @Override
        public boolean prunes() {
            return true;
        }

        @Override
        public String select(Execution execution, List<Field> wanted, RelationUsage demand) {
            throw new IllegalStateException("only planned, never run");
        }
    }
}
