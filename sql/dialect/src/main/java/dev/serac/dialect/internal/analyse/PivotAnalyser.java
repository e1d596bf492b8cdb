package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** PIVOT, which is a grouping with a filter on each aggregate, and UNPIVOT, which is a generator. */
final class PivotAnalyser {
    private final Analyser analyser;
    private final Scope outside;

    PivotAnalyser(Analyser analyser, Scope outside) {
        this.analyser = analyser;
        this.outside = outside;
    }

    /** It groups by every column that it does not otherwise name. */
    Relation pivot(Query.Pivot pivot) {
        Relation input = analyser.query(pivot.input(), outside);
        Scope scope = outside.over(input.attributes());
        List<Typed> columns = pivot.columns().stream()
                .map(column -> analyser.expressions.analyse(column, scope).value())
                .toList();
        Typed subject =
                columns.size() == 1 ? columns.get(0) : Structs.of(Collections.nCopies(columns.size(), ""), columns);
        ExpressionAnalyser.requireOrderable(subject.type(), pivot.at(), "PIVOT");
        List<Argument> aggregates = pivot.aggregates().stream()
                .map(aggregate -> analyser.expressions.analyse(aggregate, scope))
                .toList();
        List<Attribute> outputs = new ArrayList<>(input.shown().stream()
                .filter(column -> !subject.contains(column.value()::equals)
                        && aggregates.stream()
                                .noneMatch(aggregate -> aggregate.value().contains(column.value()::equals)))
                .toList());
        Grouping grouping = new Grouping(analyser, pivot.at(), scope, outputs);
        Typed rows = CallAnalyser.apply(analyser, pivot.at(), "count", Typed.Literal.of(1));
        for (Expression written : pivot.values()) {
            Typed.Literal value = analyser.expressions.constant(written, "PIVOT's IN");
            if (!Casts.isAllowed(value.type(), subject.type())) {
                throw written.at()
                        .error(
                                ErrorCode.DATATYPE_MISMATCH,
                                "This value is " + value.type() + ", and PIVOT's column is " + subject.type() + ".");
            }
            Typed matches =
                    CallAnalyser.apply(analyser, pivot.at(), "<=>", subject, analyser.cast(value, subject.type()));
            String name = written instanceof Expression.Alias alias
                    ? alias.names().get(0)
                    : ValueCasts.text(value.value(), value.type(), analyser.context.clock());
            for (Argument aggregate : aggregates) {
                if (!aggregate.value().contains(Typed::isGroupAggregate)) {
                    throw pivot.at()
                            .error(
                                    ErrorCode.MISSING_AGGREGATION,
                                    "PIVOT takes aggregates, and " + aggregate.text() + " is none.");
                }
                Typed cell = filtered(aggregate.value(), matches);
                // Where every aggregate gives a number or a truth, Spark has NULL for a value that no row has, even for
                // a count.
                boolean nullWhenAbsent =
                        aggregates.stream().allMatch(each -> each.type().isNumeric() || each.type() == BOOLEAN);
                outputs.add(new Attribute(
                        aggregates.size() == 1
                                ? name
                                : name + "_" + Objects.requireNonNullElse(aggregate.name(), aggregate.text()),
                        nullWhenAbsent
                                ? Typed.sql(
                                        cell.type(), "CASE WHEN {0} > 0 THEN {1} END", filtered(rows, matches), cell)
                                : cell));
            }
        }
        List<Attribute> grouped = outputs.stream()
                .map(output -> output.with(grouping.afterGrouping(output.value())))
                .toList();
        return analyser.projected(grouping.plan(input.plan()), grouped);
    }

    Relation unpivot(Query.Unpivot unpivot) {
        Relation input = analyser.query(unpivot.input(), outside);
        Scope scope = outside.over(input.attributes());
        List<List<Argument>> groups = unpivot.groups().stream()
                .map(group -> group.columns().stream()
                        .map(column -> analyser.expressions.analyse(column, scope))
                        .toList())
                .toList();
        int width = unpivot.valueColumns().size();
        if (groups.stream().anyMatch(group -> group.size() != width)) {
            throw unpivot.at()
                    .error(
                            ErrorCode.NUM_COLUMNS_MISMATCH,
                            "Each item of UNPIVOT's IN must have " + width + " columns.");
        }
        List<DataType> types = IntStream.range(0, width)
                .mapToObj(i -> commonType(
                        groups.stream().map(group -> group.get(i).type()).toList(), unpivot.at()))
                .toList();
        List<String> names = Stream.concat(Stream.of(unpivot.nameColumn()), unpivot.valueColumns().stream())
                .toList();
        List<Typed> structs = new ArrayList<>();
        for (List<Argument> group : groups) {
            List<Typed> members = new ArrayList<>(List.of(Typed.Literal.of(Objects.requireNonNullElse(
                    unpivot.groups().get(structs.size()).alias(),
                    group.stream().map(Argument::name).collect(joining("_"))))));
            IntStream.range(0, width)
                    .forEach(i -> members.add(analyser.cast(group.get(i).value(), types.get(i))));
            structs.add(Structs.of(names, members));
        }
        Typed.Column row = analyser.newColumn(structs.get(0).type());
        Plan plan = new Plan.Extend(
                input.plan(),
                List.of(new Plan.Assignment(
                        row, new Typed.Generator(Typed.sql(new DataType.ArrayOf(row.type()), "[{*}]", structs)))));
        if (!unpivot.includeNulls()) {
            plan = new Plan.Filter(
                    plan,
                    CallAnalyser.apply(
                            analyser,
                            unpivot.at(),
                            "or",
                            Structs.members(row).stream()
                                    .skip(1)
                                    .map(value -> Typed.sql(BOOLEAN, "{0} IS NOT NULL", value))
                                    .toArray(Typed[]::new)));
        }
        Set<Typed> unpivoted = new HashSet<>();
        groups.forEach(group -> group.forEach(column -> unpivoted.add(column.value())));
        return analyser.projected(
                plan,
                Stream.concat(
                                input.shown().stream().filter(column -> !unpivoted.contains(column.value())),
                                TableAnalyser.generated(row, List.of(), unpivot.at()).stream())
                        .toList());
    }

    private static Typed filtered(Typed aggregates, Typed condition) {
        return aggregates.replace(part -> part instanceof Typed.Aggregate aggregate
                ? new Typed.Aggregate(
                        aggregate.type(),
                        aggregate.function(),
                        aggregate.arguments(),
                        aggregate.options().where(condition))
                : null);
    }

    private static DataType commonType(List<DataType> types, Position at) {
        return CommonTypes.of(types)
                .filter(common -> common == STRING || !types.contains(STRING))
                .orElseThrow(() -> at.error(
                        ErrorCode.INCOMPATIBLE_COLUMN_TYPE,
                        "UNPIVOT cannot put the types " + types + " in one column."));
    }
}
