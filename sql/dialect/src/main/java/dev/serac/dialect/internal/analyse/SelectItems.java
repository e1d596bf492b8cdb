package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The items of one SELECT. An item may use the alias of an earlier one, whose value is then shared: it is evaluated once, as a column of its
 * own. Whatever comes before that column exists, such as an aggregate or a GROUP BY key, has the value written out.
 */
final class SelectItems {
    private static final int LONGEST_CHAIN = Limits.EXPRESSION_DEPTH;

    private final Analyser analyser;
    private final Query.Select select;
    private final List<Attribute> items = new ArrayList<>();
    private final List<Attribute> writtenOut = new ArrayList<>();
    private final List<Attribute> aliases = new ArrayList<>();
    /** The aliases as later items see them. */
    private final List<Attribute> lateral = new ArrayList<>();

    private final List<Plan.Assignment> generators = new ArrayList<>();
    private final Map<Typed, Shareable> shareable = new LinkedHashMap<>();
    private final Set<Typed> used = new HashSet<>();

    /** @param chain how many aliases lead to it, one using another */
    private record Shareable(Typed.Column column, int item, Typed value, int chain) {}

    SelectItems(Analyser analyser, Query.Select select, Scope scope) {
        this.analyser = analyser;
        this.select = select;
        select.items().forEach(item -> add(item, scope.withLayers(List.of(scope.inputs(), lateral))));
        shareable.values().stream()
                .filter(value -> used.contains(value.column))
                .forEach(value -> items.set(value.item, items.get(value.item).with(value.column)));
    }

    List<Attribute> items() {
        return items;
    }

    /** The items, with no shared column in them. Only a query that groups has them so. */
    List<Attribute> writtenOut() {
        return writtenOut;
    }

    /** Those of {@link #writtenOut} that have an alias, or a name of their own making. */
    List<Attribute> aliases() {
        return aliases;
    }

    List<Plan.Assignment> generators() {
        return generators;
    }

    /** Each may use those before it. */
    List<Plan.Assignment> shared() {
        return shareable.values().stream()
                .filter(value -> used.contains(value.column))
                .map(value -> new Plan.Assignment(value.column, value.value))
                .toList();
    }

    private void add(Expression item, Scope scope) {
        if (item instanceof Expression.Star star) {
            Stars.expand(analyser, star, scope).forEach(column -> add(column, false, item.at()));
            return;
        }
        List<String> names = item instanceof Expression.Alias alias ? alias.names() : List.of();
        Expression expression =
                analyser.expressions.withoutIdentifier(item instanceof Expression.Alias alias ? alias.value() : item);
        Argument value = analyser.expressions.analyse(expression, scope);
        if (value.value() instanceof Typed.Generator) {
            if (generators.size() >= LONGEST_CHAIN) {
                throw item.at().unsupported("more than " + LONGEST_CHAIN + " generators in one SELECT");
            }
            Typed.Column row = analyser.newColumn(value.type());
            generators.add(new Plan.Assignment(row, inFull(value.value(), item.at())));
            for (Attribute column : TableAnalyser.generated(row, names, item.at())) {
                add(column, false, item.at());
                lateral.add(column);
            }
        } else if (names.size() > 1 || value.value().contains(Typed.Generator.class::isInstance)) {
            throw item.at()
                    .error(
                            ErrorCode.UNSUPPORTED_GENERATOR,
                            "A generator must be a whole item of a SELECT, and only a generator has several aliases.");
        } else if (!names.isEmpty()) {
            add(new Attribute(names.get(0), value.value()), true, item.at());
        } else {
            Optional<Scope.Found> column = expression instanceof Expression.Name name
                    ? scope.find(name).filter(found -> found.fields().isEmpty())
                    : Optional.empty();
            boolean field = column.isEmpty()
                    && expression instanceof Expression.Name name
                    && scope.find(name).isPresent();
            add(
                    new Attribute(
                                    item instanceof Expression.Identifier && column.isEmpty()
                                            ? value.text()
                                            : nameOf(expression, value, scope),
                                    value.value())
                            .qualified(column.map(found -> found.attribute().qualifier())
                                    .orElse(List.of())),
                    field,
                    item.at());
            if (!(expression instanceof Expression.Name || expression instanceof Expression.DoubleQuoted)) {
                aliases.add(writtenOut.get(writtenOut.size() - 1));
            }
        }
    }

    private void add(Attribute item, boolean aliased, Position at) {
        Typed value = item.value().replace(part -> part instanceof Typed.Aggregate ? inFull(part, at) : null);
        int chain = markUsed(value) + 1;
        if (chain > LONGEST_CHAIN) {
            throw at.error(ErrorCode.PARSE_SYNTAX_ERROR, "More than " + LONGEST_CHAIN + " aliases use one another.");
        }
        boolean groups = select.groupBy() != null || select.having() != null;
        Attribute whole = item.with(groups ? withValues(value, at) : value);
        items.add(item.with(value));
        writtenOut.add(whole);
        if (!aliased) {
            return;
        }
        aliases.add(whole);
        Typed seen = value;
        // What may be part of a key must stay in sight.
        if (!(value instanceof Typed.Column || value instanceof Typed.Literal)
                && (select.groupBy() == null
                        || !value.isRepeatable()
                        || whole.value().contains(Typed.Aggregate.class::isInstance))) {
            Typed.Column column = analyser.newColumn(value.type());
            shareable.put(column, new Shareable(column, items.size() - 1, value, chain));
            seen = column;
        }
        lateral.add(item.with(seen).with(Attribute.Visibility.LATERAL_ALIAS));
    }

    /** Gives the longest chain among the shared values that it uses. */
    private int markUsed(Typed value) {
        Shareable alias = value instanceof Typed.Column ? shareable.get(value) : null;
        if (alias != null) {
            used.add(value);
            return alias.chain;
        }
        int longest = 0;
        for (Typed child : value.children()) {
            longest = Math.max(longest, markUsed(child));
        }
        return longest;
    }

    /** For an aggregate or a generator, which would get another random number than the alias shows. */
    private Typed inFull(Typed value, Position at) {
        if (value.contains(part -> part instanceof Typed.Column
                && shareable.containsKey(part)
                && !withValues(part, at).isRepeatable())) {
            throw at.unsupported(
                    "the alias of a random value in an aggregate, a window or a generator of the same SELECT");
        }
        Typed full = withValues(value, at);
        if (full.children().stream()
                .anyMatch(child -> child.contains(part -> part.isWindowFunction()
                        ? !full.isWindowFunction()
                        : part.isGroupAggregate() && full.isGroupAggregate()))) {
            throw at.error(
                    ErrorCode.NESTED_AGGREGATE_FUNCTION,
                    "This takes the result of an aggregate or window function of the same query. Use a subquery.");
        }
        return full;
    }

    private Typed withValues(Typed value, Position at) {
        Typed full = value.replace(part -> {
            Shareable alias = part instanceof Typed.Column ? shareable.get(part) : null;
            return alias == null ? null : withValues(alias.value, at);
        });
        analyser.complexity.check(full, at);
        return full;
    }

    /** A cast of a column keeps its name. */
    private String nameOf(Expression expression, Argument value, Scope scope) {
        if (expression instanceof Expression.Cast cast && cast.value() instanceof Expression.Alias alias) {
            return alias.names().get(0);
        } else if (expression instanceof Expression.Cast cast && cast.value() instanceof Expression.Name column) {
            boolean whole = scope.find(column)
                    .or(() -> Optional.ofNullable(scope.outer())
                            .flatMap(outer -> outer.scope().find(column)))
                    .filter(found -> found.fields().isEmpty())
                    .isPresent();
            return whole ? column.parts().get(column.parts().size() - 1) : value.text();
        }
        return expression instanceof Expression.Name
                ? Objects.requireNonNullElse(value.name(), value.text())
                : value.text();
    }
}
