package dev.serac.dialect.internal.analyse;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.WindowSpec;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can use.
 *
 * @param layers the first that has a name decides
 * @param inputs the columns of the rows in hand, which stars, aggregates and subqueries see
 * @param variables those of the lambdas around it, innermost first
 * @param outer the query around a subquery
 */
record Scope(
        List<List<Attribute>> layers,
        List<Attribute> inputs,
        List<List<Attribute>> variables,
        @Nullable Outer outer,
        Map<String, CommonTables.Entry> tables,
        Map<String, WindowSpec> windows) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), List.of(), null, Map.of(), Map.of());

    /** @param used gathers what the subquery uses of that query, as often as it names it */
    record Outer(Scope scope, List<Plan.Assignment> used, AtomicInteger usesOfInputs) {
        /** Analyses an operator. Its own uses go before those of its inputs, since a column's name shows them so. */
        Relation operator(Supplier<Relation> analysis) {
            int start = used.size();
            usesOfInputs.set(start);
            Relation rows = analysis.get();
            Collections.rotate(used.subList(start, used.size()), used.size() - usesOfInputs.getAndSet(used.size()));
            return rows;
        }

        void use(Attribute attribute) {
            if (attribute.value() instanceof Typed.Column column) {
                used.add(new Plan.Assignment(column, column));
            }
        }
    }

    /** An attribute, and the fields to take from it. */
    record Found(Attribute attribute, List<String> fields) {
        private boolean hasField() {
            return fields.isEmpty()
                    || attribute.value() instanceof Typed.Variable
                    || (attribute.type() instanceof DataType.Struct struct
                            ? struct.names().stream().anyMatch(fields.get(0)::equalsIgnoreCase)
                            : attribute.type().isNested());
        }
    }

    Scope over(List<Attribute> columns) {
        return new Scope(List.of(columns), columns, List.of(), outer, tables, Map.of());
    }

    Scope withLayers(List<List<Attribute>> others) {
        return new Scope(others, inputs, variables, outer, tables, windows);
    }

    /** Within an aggregate, an input column comes before an alias of the same name. */
    Scope inputsFirst() {
        return layers.isEmpty() || layers.get(0).equals(inputs)
                ? this
                : withLayers(Stream.concat(Stream.of(inputs), layers.stream()).toList());
    }

    Scope withVariables(List<Attribute> lambda) {
        return new Scope(
                layers,
                inputs,
                Stream.concat(Stream.of(lambda), variables.stream()).toList(),
                outer,
                tables,
                windows);
    }

    Scope withWindows(Map<String, WindowSpec> others) {
        return new Scope(layers, inputs, variables, outer, tables, others);
    }

    Scope withTable(String name, CommonTables.Entry table) {
        Map<String, CommonTables.Entry> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(tables);
        all.put(name, table);
        return new Scope(layers, inputs, variables, outer, all, windows);
    }

    /** For a place where a recursive table may not name itself. */
    Scope withoutRecursion() {
        Map<String, CommonTables.Entry> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        tables.forEach((name, table) -> all.put(name, table.withoutRecursion()));
        return new Scope(layers, inputs, variables, outer, all, windows);
    }

    /** The scope in which a subquery starts. */
    Scope inner(List<Plan.Assignment> used) {
        return new Scope(
                List.of(), List.of(), List.of(), new Outer(over(inputs), used, new AtomicInteger()), tables, Map.of());
    }

    /** Looks in this query alone. A value that lacks the name's first field gives way to a later one that has it. */
    Optional<Found> find(Expression.Name name) {
        Optional<Found> first = inEachLayer(name).findFirst();
        return first.isEmpty() || first.get().hasField()
                ? first
                : inEachLayer(name).filter(Found::hasField).findFirst().or(() -> first);
    }

    private Stream<Found> inEachLayer(Expression.Name name) {
        return Stream.concat(variables.stream(), layers.stream()).flatMap(layer -> find(name, layer).stream());
    }

    Optional<Found> findOuter(Expression.Name name) {
        if (outer == null) {
            return Optional.empty();
        }
        Optional<Found> found = outer.scope.find(name);
        found.ifPresent(column -> outer.use(column.attribute));
        return found.or(() -> outer.scope.findOuter(name));
    }

    boolean isInput(Typed column) {
        return inputs.stream().anyMatch(input -> input.value().equals(column));
    }

    List<String> names() {
        return Stream.concat(variables.stream(), layers.stream())
                .flatMap(List::stream)
                .map(Attribute::name)
                .distinct()
                .toList();
    }

    /** The longest qualifier that fits is taken. Of two names that differ by case, the exact one is. */
    static Optional<Found> find(Expression.Name name, List<Attribute> layer) {
        List<String> parts = name.parts();
        for (boolean hidden : new boolean[] {false, true}) {
            for (int length = parts.size() - 1; length >= 0; length--) {
                List<String> qualifier = parts.subList(0, length);
                String column = parts.get(length);
                List<Attribute> alike = layer.stream()
                        .filter(attribute -> attribute.name().equalsIgnoreCase(column)
                                && attribute.isQualifiedBy(qualifier)
                                && hidden
                                        == (attribute.visibility() == Attribute.Visibility.WHEN_NAMED
                                                || (attribute.visibility() == Attribute.Visibility.WHEN_QUALIFIED
                                                        && qualifier.isEmpty())))
                        .toList();
                if (!alike.isEmpty()) {
                    return Optional.of(new Found(only(name, column, alike), parts.subList(length + 1, parts.size())));
                }
            }
        }
        return Optional.empty();
    }

    private static Attribute only(Expression.Name name, String column, List<Attribute> alike) {
        List<Attribute> exact = alike.stream()
                .filter(attribute -> attribute.name().equals(column))
                .toList();
        boolean oneTable = alike.stream().map(Attribute::qualifier).distinct().count() == 1;
        List<Attribute> candidates = exact.isEmpty() || !oneTable ? alike : exact;
        if (candidates.stream().map(Attribute::value).distinct().count() > 1) {
            throw name.at()
                    .error(
                            ErrorCode.AMBIGUOUS_REFERENCE,
                            "The name '" + String.join(".", name.parts()) + "' could mean "
                                    + candidates.stream()
                                            .map(attribute -> Stream.concat(
                                                            attribute.qualifier().stream(), Stream.of(attribute.name()))
                                                    .collect(joining(".")))
                                            .collect(joining(" or "))
                                    + ".");
        }
        return candidates.get(0);
    }
}
