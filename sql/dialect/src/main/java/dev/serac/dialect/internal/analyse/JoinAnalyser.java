package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One join. */
final class JoinAnalyser {
    private final Analyser analyser;
    private final Query.Join join;
    private final Scope scope;

    JoinAnalyser(Analyser analyser, Query.Join join, Scope scope) {
        this.analyser = analyser;
        this.join = join;
        this.scope = scope;
    }

    Relation analyse() {
        Query.JoinType type = join.type();
        Relation left = analyser.query(
                join.left(),
                type == Query.JoinType.RIGHT || type == Query.JoinType.FULL ? scope.withoutRecursion() : scope);
        List<Plan.Assignment> used = new ArrayList<>();
        Scope second = type == Query.JoinType.INNER || type == Query.JoinType.RIGHT ? scope : scope.withoutRecursion();
        Relation right = analyser.query(
                join.right(), join.lateral() ? second.over(left.attributes()).inner(used) : second);
        if (used.stream().anyMatch(value -> value.value().isGroupAggregate())) {
            throw join.at().unsupported("an aggregate of the left side's columns in a LATERAL subquery");
        } else if (join.lateral() && join.type() != Query.JoinType.INNER && join.type() != Query.JoinType.LEFT) {
            throw join.at().unsupported("LATERAL in a " + join.type() + " JOIN");
        }
        if (join.using() != null) {
            return using(left, right, join.using(), !used.isEmpty());
        }
        List<Attribute> both = Stream.concat(left.attributes().stream(), right.attributes().stream())
                .toList();
        Typed condition = join.on() == null
                ? Typed.Literal.of(true)
                : analyser.expressions.condition(join.on(), scope.over(both));
        ExpressionAnalyser.requirePerRow(condition, join.at(), "in the condition of a join");
        if (join.type() != Query.JoinType.INNER) {
            condition = Guards.withinOuterJoin(condition, left, right);
        }
        return new Relation(
                new Plan.Join(join.type(), left.plan(), right.plan(), condition, !used.isEmpty()),
                givesBothSides() ? both : left.attributes());
    }

    private boolean givesBothSides() {
        return join.type() != Query.JoinType.SEMI && join.type() != Query.JoinType.ANTI;
    }

    /** The keys come first, once each. */
    private Relation using(Relation left, Relation right, List<String> given, boolean lateral) {
        List<String> names = !given.isEmpty()
                ? given
                : left.shown().stream()
                        .map(Attribute::name)
                        .filter(name -> right.shown().stream()
                                .anyMatch(other -> other.name().equalsIgnoreCase(name)))
                        .toList();
        List<Attribute> columns = new ArrayList<>();
        List<Attribute> keys = new ArrayList<>();
        List<Typed> conditions = new ArrayList<>(List.of(Typed.Literal.of(true)));
        Map<Typed, Typed.Column> merged = new LinkedHashMap<>();
        for (String name : names) {
            Attribute a = key(left, name, "left");
            Attribute b = key(right, name, "right");
            conditions.add(CallAnalyser.apply(analyser, join.at(), "=", a.value(), b.value()));
            keys.addAll(givesBothSides() ? List.of(a, b) : List.of(a));
            columns.add(
                    join.type() == Query.JoinType.RIGHT
                            ? b
                            : join.type() != Query.JoinType.FULL
                                    ? a
                                    : new Attribute(
                                            a.name(),
                                            merged.computeIfAbsent(
                                                    CallAnalyser.apply(
                                                            analyser, join.at(), "coalesce", a.value(), b.value()),
                                                    value -> analyser.newColumn(value.type()))));
        }
        List<Attribute> first = List.copyOf(columns);
        Stream.concat(left.attributes().stream(), givesBothSides() ? right.attributes().stream() : Stream.empty())
                .filter(column -> !first.contains(column))
                .forEach(column ->
                        columns.add(keys.contains(column) ? column.with(Attribute.Visibility.WHEN_QUALIFIED) : column));
        Typed condition = CallAnalyser.apply(
                analyser,
                join.at(),
                "and",
                conditions.subList(names.isEmpty() ? 0 : 1, conditions.size()).toArray(Typed[]::new));
        return new Relation(
                SelectAnalyser.extended(
                        new Plan.Join(join.type(), left.plan(), right.plan(), condition, lateral), merged),
                columns);
    }

    private Attribute key(Relation side, String name, String which) {
        return Scope.find(new Expression.Name(join.at(), List.of(name)), side.shown())
                .orElseThrow(() -> join.at()
                        .error(
                                ErrorCode.UNRESOLVED_USING_COLUMN_FOR_JOIN,
                                "The " + which + " side of the join has no column '" + name + "'."
                                        + Names.suggestion(
                                                name,
                                                side.shown().stream()
                                                        .map(Attribute::name)
                                                        .toList())))
                .attribute();
    }
}
