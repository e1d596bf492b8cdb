package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNullElse;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.ColumnAssignment;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.PlanText;
import dev.serac.sql.internal.query.QueryText;
import dev.serac.sql.internal.query.RelationSource;
import dev.serac.sql.internal.query.TablePlanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query of a change's target, its source or both, which never runs. The tables in it learn from it what to read. */
final class ChangedRowsQuery {
    private final Execution execution;
    private final Analyser analyser;
    private final List<Plan> sides = new ArrayList<>();
    private final List<Attribute> columns = new ArrayList<>();
    private final Map<Typed.Column, String> names = new HashMap<>();

    ChangedRowsQuery(Execution execution) {
        this.execution = execution;
        this.analyser = execution.queries().analyser();
    }

    /**
     * @param alias that of the side where the change runs
     * @param qualifiers by which the user may name each of its columns
     */
    void add(RelationSource side, String alias, IntFunction<List<String>> qualifiers) {
        Relation rows = analyser.scan(side);
        List<Field> fields = side.fields();
        for (int i = 0; i < rows.attributes().size(); i++) {
            Attribute column = rows.attributes().get(i);
            columns.add(column.qualified(qualifiers.apply(i)));
            names.put(
                    (Typed.Column) column.value(),
                    alias + "." + Sql.name(fields.get(i).name()));
        }
        sides.add(rows.plan());
    }

    Typed condition(Expression condition) {
        return analyser.condition(condition, columns);
    }

    Typed value(Expression value, FieldPath field) {
        return new ColumnAssignment(false, execution.script().hasPlaceholders(), execution.clock())
                .convert(
                        NewRows.value(analyser, value, field.leaf(), columns),
                        field.leaf().withName(field.dotted()));
    }

    /** What a condition tells of the first side. Nothing is planned. */
    Expr filterOf(Typed condition) {
        return planner(List.of(), condition).firstFilter();
    }

    /**
     * The SQL of the values, and then of the condition that picks or joins the rows.
     *
     * @param tests whether the values are conditions too
     */
    List<String> print(List<Typed> values, boolean tests, @Nullable Typed condition) {
        QueryText.Gaps gaps = planner(values, condition).plan();
        PlanText text = execution.queries().text();
        return Stream.concat(
                        values.stream().map(value -> text.of(value, names, tests)),
                        Stream.ofNullable(condition).map(value -> text.of(value, names, true)))
                .map(part -> part.write(gaps))
                .toList();
    }

    private TablePlanner planner(List<Typed> values, @Nullable Typed condition) {
        Plan rows = sides.size() == 2
                ? new Plan.Join(
                        Query.JoinType.INNER,
                        sides.get(0),
                        sides.get(1),
                        requireNonNullElse(condition, Typed.Literal.of(true)),
                        false)
                : condition == null ? sides.get(0) : new Plan.Filter(sides.get(0), condition);
        Plan plan = analyser.projected(
                        rows,
                        values.stream().map(value -> new Attribute("", value)).toList())
                .plan();
        return new TablePlanner(execution, execution.queries().text().of(plan));
    }
}
