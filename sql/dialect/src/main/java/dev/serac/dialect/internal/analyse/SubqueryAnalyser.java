package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A subquery in an expression. */
final class SubqueryAnalyser {
    record Analysed(Query query, Relation rows, List<Plan.Assignment> used) {}

    private final Analyser analyser;
    private final Position at;
    private final Scope scope;

    SubqueryAnalyser(Analyser analyser, Position at, Scope scope) {
        this.analyser = analyser;
        this.at = at;
        this.scope = scope;
    }

    Argument analyse(Typed.SubqueryKind kind, Query query, List<Argument> sought) {
        if (!scope.variables().isEmpty()) {
            throw at.unsupported("a subquery in a lambda");
        }
        Analysed analysed = once(query);
        List<Plan.Assignment> used = analysed.used;
        Relation rows = analysed.rows;
        String outer = "("
                + used.stream()
                        .flatMap(column -> scope.inputs().stream()
                                .filter(input -> input.value().equals(column.column()))
                                .limit(1))
                        .map(Attribute::name)
                        .collect(joining(", "))
                + ")";
        List<DataType> types = new ArrayList<>(SetOperations.typesOf(rows));
        int wanted = kind == Typed.SubqueryKind.IN ? sought.size() : 1;
        if (kind != Typed.SubqueryKind.EXISTS && types.size() != wanted) {
            throw at.error(
                    ErrorCode.INVALID_SUBQUERY_EXPRESSION,
                    "This subquery must give " + wanted + (wanted == 1 ? " column" : " columns") + ", and gives "
                            + types.size() + ".");
        }
        List<Typed> values = new ArrayList<>();
        for (Argument value : sought) {
            DataType given = types.get(values.size());
            DataType common = SetOperations.commonType(given, value.type())
                    .orElseThrow(() -> at.error(
                            ErrorCode.DATATYPE_MISMATCH,
                            value.text() + " is " + value.type() + ", and the subquery gives " + given + "."));
            ExpressionAnalyser.requireOrderable(common, at, "IN");
            types.set(values.size(), common);
            values.add(analyser.cast(value.value(), common));
        }
        Typed subquery = new Typed.Subquery(
                kind == Typed.SubqueryKind.SCALAR ? types.get(0) : BOOLEAN,
                kind,
                (types.equals(SetOperations.typesOf(rows)) ? rows : analyser.converted(rows, types)).plan(),
                values,
                used.stream().distinct().toList());
        boolean mayBeNull = kind != Typed.SubqueryKind.IN
                || (values.size() == 1 && values.get(0) instanceof Typed.Literal literal && literal.value() == null);
        return new Argument(
                mayBeNull ? subquery : Memberships.falseIfUnknown(subquery),
                switch (kind) {
                    case SCALAR -> "scalarsubquery" + outer;
                    case EXISTS -> "exists" + outer;
                    case IN ->
                        "("
                                + (sought.size() == 1
                                        ? sought.get(0).text()
                                        : sought.stream()
                                                .map(value -> "'" + value.text() + "', " + value.text())
                                                .collect(joining(", ", "named_struct(", ")")))
                                + " IN (listquery" + outer + "))";
                });
    }

    /** A key of GROUP BY must equal the item that repeats it, so both get the same plan. */
    private Analysed once(Query query) {
        List<Analysed> earlier = analyser.groupedSubqueries.getOrDefault(scope.inputs(), new ArrayList<>());
        List<Plan.Assignment> used = new ArrayList<>();
        // This comes first, since it finds out how much stack the comparison needs.
        Relation rows = analyser.projected(
                analyser.query(query, scope.withoutRecursion().inner(used)), UnaryOperator.identity());
        earlier.add(new Analysed(query, rows, used));
        return earlier.stream()
                .filter(other -> other.query.equals(query))
                .findFirst()
                .orElseThrow();
    }
}
