package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.Failures;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import java.util.List;
import java.util.stream.Stream;

/** Turns a condition in SQL into the filter that a query with it would choose files by. Nothing is read. */
public final class FilterText {
    private FilterText() {}

    /** {@link Expr#OPAQUE} stands for the parts that can choose no files. */
    public static Expr learn(Execution execution, List<String> table, List<Field> columns, Cursor condition) {
        Analyser analyser = execution.queries().analyser();
        Relation rows =
                analyser.scan(new RelationSource(new Unplanned(columns))).qualified(table);
        Typed test = analyser.condition(Queries.parseExpression(condition), rows.attributes());
        failOnConstants(execution, test);
        Plan filtered = new Plan.Project(new Plan.Filter(rows.plan(), test), List.of());
        return new TablePlanner(execution, execution.queries().text().of(filtered)).firstFilter();
    }

    /** A constant that cannot be cast is an error only when a row gets to it, and here none does. Those in branches may never be reached. */
    private static void failOnConstants(Execution execution, Typed part) {
        if (!(part instanceof Typed.Template template)
                || !part.contains(inner ->
                        inner instanceof Typed.Template failing && failing.sql().contains(Failures.MARK))) {
            return;
        }
        if (part.isConstant()) {
            execution.queries().evaluate(part);
        } else if (Stream.of("CASE", "coalesce", "TRY").noneMatch(template.sql()::contains)) {
            part.children().forEach(child -> failOnConstants(execution, child));
        }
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
