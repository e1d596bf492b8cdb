package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.syntax.Cursor;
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
        QueryBuilder query = execution
                .query()
                .text("SELECT 1 FROM ")
                .relation(new Unplanned(columns), List.of(), table)
                .text(" WHERE (")
                .expression(condition)
                .text(")");
        query.describe();
        return query.learnFirst();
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
