package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Ordering;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One SELECT with its ORDER BY. Its plan groups, filters by HAVING, generates rows, adds windows, projects, and sorts, in that order. */
final class SelectAnalyser {
    private final Analyser analyser;
    private final Query.Select select;
    private final List<Ordering> orderings;
    private final List<Expression> distribution;
    private final Scope outside;

    SelectAnalyser(
            Analyser analyser,
            Query.Select select,
            List<Ordering> orderings,
            List<Expression> distribution,
            Scope outside) {
        this.distribution = distribution;
        this.analyser = analyser;
        this.select = select;
        this.orderings = orderings;
        this.outside = outside;
    }

    Relation analyse() {
        Relation input = TimeWindows.added(analyser, select, analyser.query(select.input(), outside), outside);
        Scope scope = outside.over(new ArrayList<>(input.attributes())).withWindows(select.windows());
        if (select.groupBy() != null) {
            analyser.groupedSubqueries.put(scope.inputs(), new ArrayList<>());
        }
        SelectItems list = new SelectItems(analyser, select, scope);
        List<Attribute> items = list.items();
        List<Attribute> aliases = list.aliases();
        Grouping grouping = new Grouping(analyser, select, scope, list.writtenOut(), aliases);
        Typed having = select.having() == null
                ? null
                : having(select.having(), scope.withLayers(List.of(grouping.keyColumns(), aliases, scope.inputs())));

        // Items that are the same column stay one, so that their name is not ambiguous.
        Map<Typed, Typed.Column> copies = new HashMap<>();
        List<Attribute> outputs = items.stream()
                .map(item -> item.with(
                        item.value() instanceof Typed.Column
                                ? copies.computeIfAbsent(item.value(), unused -> analyser.newColumn(item.type()))
                                : analyser.newColumn(item.type())))
                .toList();
        List<Typed.SortKey> keys =
                sortKeys(scope.withLayers(List.of(unambiguous(outputs), scope.inputs(), outputs)), outputs);
        List<Typed> values = items.stream().map(Attribute::value).toList();
        List<Plan.Assignment> generators = list.generators();
        List<Plan.Assignment> shared = list.shared();

        Plan plan = input.plan();
        if (select.groupBy() != null
                || having != null
                || Stream.concat(
                                values.stream(),
                                Stream.concat(generators.stream(), shared.stream())
                                        .map(Plan.Assignment::value))
                        .anyMatch(value -> value.contains(Typed::isGroupAggregate))) {
            values = values.stream().map(grouping::afterGrouping).toList();
            keys = Typed.SortKey.map(keys, grouping::afterGrouping);
            having = having == null ? null : grouping.afterGrouping(having);
            generators = changed(generators, grouping::afterGrouping);
            shared = changed(shared, grouping::afterGrouping);
            plan = grouping.plan(plan);
        }
        if (having != null) {
            ExpressionAnalyser.requirePerRow(
                    having, requireNonNull(select.having()).at(), "in HAVING, unless it is a plain aggregate");
            plan = new Plan.Filter(plan, having);
        }
        for (Plan.Assignment generator : generators) {
            ExpressionAnalyser.requirePerRow(generator.value().children().get(0), select.at(), "in a generator");
            plan = new Plan.Extend(plan, List.of(generator));
        }
        Map<Typed, Typed.Column> windows = new LinkedHashMap<>();
        values = values.stream().map(value -> afterWindows(value, windows)).toList();
        shared = changed(shared, value -> afterWindows(value, windows));
        plan = withShared(withShared(plan, assignments(windows)), shared);
        List<Plan.Assignment> columns = new ArrayList<>();
        Set<Typed> assigned = new HashSet<>();
        for (int i = 0; i < outputs.size(); i++) {
            if (assigned.add(outputs.get(i).value())) {
                columns.add(new Plan.Assignment((Typed.Column) outputs.get(i).value(), values.get(i)));
            }
        }
        return new Relation(sorted(plan, columns, keys), outputs);
    }

    /** Unlike WHERE, it takes whatever can be cast to a truth. */
    private Typed having(Expression condition, Scope scope) {
        Argument given = analyser.expressions.analyse(condition, scope);
        return analyser.expressions.condition(
                Casts.isAllowed(given.type(), BOOLEAN) ? given.with(analyser.cast(given.value(), BOOLEAN)) : given,
                condition.at());
    }

    /** In ORDER BY, a name that several items have means the input's column. */
    private static List<Attribute> unambiguous(List<Attribute> outputs) {
        Map<String, Set<Typed>> byName = new HashMap<>();
        outputs.forEach(output ->
                byName.computeIfAbsent(output.name(), name -> new HashSet<>()).add(output.value()));
        return outputs.stream()
                .filter(output -> requireNonNull(byName.get(output.name())).size() == 1)
                .toList();
    }

    /** A value that uses another of them starts a new layer. */
    private static Plan withShared(Plan input, List<Plan.Assignment> shared) {
        Plan plan = input;
        Map<Typed, Plan.Assignment> layer = new LinkedHashMap<>();
        for (Plan.Assignment value : shared) {
            if (value.value().contains(part -> part instanceof Typed.Column && layer.containsKey(part))) {
                plan = new Plan.Extend(plan, List.copyOf(layer.values()));
                layer.clear();
            }
            layer.put(value.column(), value);
        }
        return layer.isEmpty() ? plan : new Plan.Extend(plan, List.copyOf(layer.values()));
    }

    private static List<Plan.Assignment> changed(List<Plan.Assignment> columns, UnaryOperator<Typed> change) {
        return columns.stream()
                .map(column -> new Plan.Assignment(column.column(), change.apply(column.value())))
                .toList();
    }

    private List<Typed.SortKey> sortKeys(Scope scope, List<Attribute> outputs) {
        distribution.forEach(key -> analyser.expressions.analyse(key, scope));
        List<Typed.SortKey> keys = new ArrayList<>();
        for (Ordering ordering : orderings) {
            Expression key = ordering.key();
            List<Typed> values = orderings.size() == 1 && Grouping.isAll(key, scope)
                    ? outputs.stream().map(Attribute::value).toList()
                    : List.of(Grouping.byPosition(key, outputs, ErrorCode.ORDER_BY_POS_OUT_OF_RANGE)
                            .orElseGet(() ->
                                    analyser.expressions.analyse(key, scope).value()));
            for (Typed value : values) {
                ExpressionAnalyser.requireOrderable(value.type(), key.at(), "ORDER BY");
                keys.add(new Typed.SortKey(value, ordering.descending(), ordering.nullsFirst()));
            }
        }
        return keys;
    }

    private Plan sorted(Plan input, List<Plan.Assignment> columns, List<Typed.SortKey> keys) {
        Plan.Project projected = new Plan.Project(input, columns);
        if (select.distinct()) {
            columns.forEach(column -> Analyser.requireComparable(column.column().type(), select.at(), "DISTINCT"));
        }
        Plan plan = select.distinct() ? new Plan.Distinct(projected) : projected;
        if (keys.isEmpty()) {
            return plan;
        }
        Map<Typed, Typed> outputs = new HashMap<>();
        columns.forEach(column -> outputs.put(column.column(), column.column()));
        columns.stream()
                .filter(column -> column.value().isRepeatable())
                .forEach(column -> outputs.putIfAbsent(column.value(), column.column()));
        List<Typed.SortKey> onOutputs = Typed.SortKey.map(
                keys,
                // A function may need its constant argument to stay one.
                key -> key.replace(part -> part != key && part.isConstant() ? null : outputs.get(part)));
        if (onOutputs.stream().allMatch(key -> outputs.containsValue(key.value()))) {
            return new Plan.Sort(plan, onOutputs);
        }
        if (!select.distinct()) {
            plan = new Plan.Extend(input, columns);
        } else if (onOutputs.stream()
                .anyMatch(key ->
                        key.value().contains(part -> part instanceof Typed.Column && !outputs.containsValue(part)))) {
            throw orderings
                    .get(0)
                    .key()
                    .at()
                    .error(
                            ErrorCode.UNRESOLVED_COLUMN,
                            "After SELECT DISTINCT, ORDER BY can use only the selected columns.");
        }
        Map<Typed, Typed.Column> windows = new LinkedHashMap<>();
        Map<Typed, Typed.Column> computed = new LinkedHashMap<>();
        List<Typed.SortKey> onColumns = Typed.SortKey.map(onOutputs, key -> {
            Typed value = afterWindows(key, windows);
            ExpressionAnalyser.requirePerRow(
                    value, orderings.get(0).key().at(), "in the ORDER BY of a query that does not group");
            return value instanceof Typed.Column
                    ? value
                    : computed.computeIfAbsent(value, unused -> analyser.newColumn(value.type()));
        });
        return new Plan.Project(
                new Plan.Sort(extended(withShared(plan, assignments(windows)), computed), onColumns),
                columns.stream()
                        .map(column -> new Plan.Assignment(column.column(), column.column()))
                        .toList());
    }

    private Typed afterWindows(Typed value, Map<Typed, Typed.Column> windows) {
        return value.replace(part -> part.isWindowFunction()
                ? windows.computeIfAbsent(
                        part.withChildren(part.children().stream()
                                .map(child -> afterWindows(child, windows))
                                .toList()),
                        unused -> analyser.newColumn(part.type()))
                : null);
    }

    static Plan extended(Plan input, Map<Typed, Typed.Column> columns) {
        return columns.isEmpty() ? input : new Plan.Extend(input, assignments(columns));
    }

    static List<Plan.Assignment> assignments(Map<Typed, Typed.Column> columns) {
        return columns.entrySet().stream()
                .map(entry -> new Plan.Assignment(entry.getValue(), entry.getKey()))
                .toList();
    }
}
