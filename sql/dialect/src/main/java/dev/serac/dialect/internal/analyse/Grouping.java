package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.SortKeys;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The keys and aggregates of one SELECT. A key that is a column keeps that column, so subqueries reach it after the grouping too. */
final class Grouping {
    private static final Set<String> COMMUTATIVE =
            Set.of("{0} + {1}", "{0} * {1}", "add({0}, {1})", "multiply({0}, {1})");

    private final Analyser analyser;
    private final Position at;
    private final Scope scope;
    private final Map<Typed, Typed.Column> keys = new LinkedHashMap<>();
    private final List<List<Typed.Column>> sets = new ArrayList<>();
    private final Map<Typed, Typed.Column> aggregates = new LinkedHashMap<>();

    Grouping(Analyser analyser, Position at, Scope scope, List<Attribute> keys) {
        this.analyser = analyser;
        this.at = at;
        this.scope = scope;
        keys.forEach(key -> addKey(key.value(), at));
    }

    /** @param aliases the items that have one */
    Grouping(Analyser analyser, Query.Select select, Scope scope, List<Attribute> items, List<Attribute> aliases) {
        this(analyser, select.at(), scope, List.of());
        Query.GroupBy groupBy = select.groupBy();
        if (groupBy == null) {
            return;
        }
        Scope withAliases = scope.withLayers(List.of(scope.inputs(), aliases));
        if (groupBy.keys().size() == 1 && isAll(groupBy.keys().get(0), withAliases)) {
            items.stream()
                    .map(Attribute::value)
                    .filter(value -> !value.contains(Typed::isGroupAggregate))
                    .forEach(value -> addKey(value, at));
            return;
        }
        List<Typed.Column> columns = groupBy.keys().stream()
                .map(key -> addKey(
                        byPosition(key, items, ErrorCode.GROUP_BY_POS_OUT_OF_RANGE)
                                .orElseGet(() -> analyser.expressions
                                        .analyse(key, withAliases)
                                        .value()),
                        key.at()))
                .toList();
        groupBy.sets()
                .forEach(set ->
                        sets.add(set.stream().map(columns::get).distinct().toList()));
    }

    /** Whether a key is the word ALL, and no column. */
    static boolean isAll(Expression key, Scope scope) {
        return key instanceof Expression.Name name
                && name.parts().size() == 1
                && name.parts().get(0).equalsIgnoreCase("all")
                && scope.find(name).isEmpty();
    }

    /** The item that a key such as {@code 2} stands for. */
    static Optional<Typed> byPosition(Expression key, List<Attribute> items, ErrorCode outOfRange) {
        if (!(key instanceof Expression.Constant constant
                && constant.type() == INT
                && constant.value() instanceof Long position)) {
            return Optional.empty();
        } else if (position < 1 || position > items.size()) {
            throw key.at()
                    .error(
                            outOfRange,
                            "The SELECT has no item " + position + ". Its items count from 1 to " + items.size() + ".");
        }
        return Optional.of(items.get(position.intValue() - 1).value());
    }

    /** The input columns that are keys. In HAVING they come before aliases. */
    List<Attribute> keyColumns() {
        return scope.inputs().stream()
                .filter(input -> keys.containsKey(input.value()))
                .toList();
    }

    /** An expression on the input's rows, as one on the groups. */
    Typed afterGrouping(Typed value) {
        return value.replace(part -> {
            if (part instanceof Typed.Aggregate aggregate && aggregate.isGroupAggregate()) {
                return aggregates.computeIfAbsent(checked(aggregate), unused -> analyser.newColumn(part.type()));
            } else if (keys.containsKey(asKey(part)) && (!(part instanceof Typed.Literal) || part == value)) {
                return keys.get(asKey(part));
            }
            Optional<Attribute> loose = part instanceof Typed.Column ? input(part) : Optional.empty();
            if (loose.isPresent()) {
                throw at.error(
                        ErrorCode.MISSING_AGGREGATION,
                        "The column '" + loose.get().name()
                                + "' is neither in GROUP BY nor inside an aggregate. Add it there, or use any_value.");
            }
            return null;
        });
    }

    /** Call it once all expressions have been through {@link #afterGrouping}. */
    Plan plan(Plan input) {
        if (keys.isEmpty() && aggregates.isEmpty() && sets.isEmpty()) {
            // With nothing to work out, DuckDB would not evaluate the input, which may fail.
            Typed rows = afterGrouping(CallAnalyser.apply(analyser, at, "count", Typed.Literal.of(1)));
            return new Plan.Filter(plan(input), Typed.sql(BOOLEAN, "{0} >= 0", rows));
        }
        Map<Typed, Typed.Column> computed = new LinkedHashMap<>();
        keys.forEach((key, column) -> {
            if (!key.equals(column)) {
                computed.put(SortKeys.withEntriesSorted(key), column);
            }
        });
        List<Typed.Column> all = new ArrayList<>(keys.values());
        List<List<Typed.Column>> different = new ArrayList<>();
        Set<Set<Typed.Column>> seen = new HashSet<>();
        for (List<Typed.Column> set : sets) {
            List<Typed.Column> own = new ArrayList<>(set);
            // A set that is given twice gives its rows twice, but DuckDB would drop it.
            if (!seen.add(Set.copyOf(set))) {
                own.add(analyser.newColumn(INT));
                all.add(own.get(set.size()));
                computed.put(Typed.sql(INT, "{0}", Typed.Literal.of(different.size())), own.get(set.size()));
            }
            different.add(own);
        }
        List<Typed.Column> inNoSet = new ArrayList<>(sets.isEmpty() ? List.of() : all);
        different.forEach(inNoSet::removeAll);
        Plan extended = SelectAnalyser.extended(input, computed);
        if (inNoSet.isEmpty()) {
            return new Plan.Group(extended, all, different, SelectAnalyser.assignments(aggregates));
        }
        // DuckDB knows a key only from a set. So those get one, whose rows are dropped.
        different.add(inNoSet);
        Typed.Column absent = aggregates.computeIfAbsent(
                new Typed.Aggregate(BIGINT, "grouping", List.of(inNoSet.get(0)), Typed.Options.NONE),
                unused -> analyser.newColumn(BIGINT));
        return new Plan.Filter(
                new Plan.Group(extended, all, different, SelectAnalyser.assignments(aggregates)),
                Typed.sql(BOOLEAN, "{0} = 1", absent));
    }

    private Typed.Column addKey(Typed key, Position written) {
        ExpressionAnalyser.requirePerRow(key, written, "in GROUP BY");
        if (key.type().contains(type -> type == VARIANT)) {
            throw written.error(
                    ErrorCode.DATATYPE_MISMATCH, "GROUP BY cannot compare values of the type " + key.type() + ".");
        }
        return keys.computeIfAbsent(
                asKey(key),
                unused -> key instanceof Typed.Column column
                                && input(key).isPresent()
                                && !key.type().contains(DataType.MapOf.class::isInstance)
                        ? column
                        : analyser.newColumn(key.type()));
    }

    /** The key {@code a + b} also stands for {@code b + a}. */
    private Typed asKey(Typed value) {
        if (value instanceof Typed.Template template
                && COMMUTATIVE.contains(template.sql())
                && !keys.containsKey(value)) {
            Typed swapped = value.withChildren(
                    List.of(value.children().get(1), value.children().get(0)));
            return keys.containsKey(swapped) ? swapped : value;
        }
        return value;
    }

    private Optional<Attribute> input(Typed column) {
        return scope.inputs().stream()
                .filter(input -> input.value().equals(column))
                .findFirst();
    }

    private Typed checked(Typed.Aggregate aggregate) {
        if (aggregate.function().equals("grouping")) {
            if (sets.isEmpty() || !keys.keySet().containsAll(aggregate.arguments())) {
                throw at.error(
                        ErrorCode.UNSUPPORTED_GROUPING_EXPRESSION,
                        "grouping and grouping_id take keys of GROUPING SETS, ROLLUP or CUBE.");
            }
            return new Typed.Aggregate(
                    aggregate.type(),
                    "grouping",
                    (aggregate.arguments().isEmpty() ? keys.keySet() : aggregate.arguments())
                            .stream().<Typed>map(keys::get).toList(),
                    aggregate.options());
        } else if (aggregate.contains(Typed.Column.class::isInstance)
                && !aggregate.contains(
                        part -> part instanceof Typed.Column && input(part).isPresent())) {
            throw at.unsupported("an aggregate of columns that are not of the query's own input");
        }
        return aggregate;
    }
}
