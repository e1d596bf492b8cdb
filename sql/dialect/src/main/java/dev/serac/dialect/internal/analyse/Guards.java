package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.print.Connectives;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Keeps what may fail from the rows that a condition drops, where DuckDB would evaluate it first. */
final class Guards {
    private Guards() {}

    /** The value of a call with FILTER, whose aggregates then evaluate their arguments only for the rows that pass. */
    static Typed withinFilter(Typed value, Typed filter) {
        UnaryOperator<Typed> guarded = argument -> argument.contains(Typed.Column.class::isInstance)
                        && argument.contains(Connectives::mayFail)
                        && filter.isRepeatable()
                ? when(filter, argument)
                : argument;
        return value.replace(part -> part instanceof Typed.Aggregate aggregate
                ? new Typed.Aggregate(
                        aggregate.type(),
                        aggregate.function(),
                        aggregate.arguments().stream().map(guarded).toList(),
                        aggregate
                                .options()
                                .withOrder(Typed.SortKey.map(aggregate.options().order(), guarded)))
                : null);
    }

    /**
     * The condition of an outer join, as in {@code a.n <> 0 AND b.m / a.n > 1}. A test of both sides waits for the earlier tests of
     * its columns on one side. An equality stays bare, since it is the key of the join.
     */
    static Typed withinOuterJoin(Typed condition, Relation left, Relation right) {
        if (!Connectives.wordOf(condition).equals(Optional.of("AND"))) {
            return condition;
        }
        List<Typed> ofOneSide = new ArrayList<>();
        List<Typed> tests = new ArrayList<>();
        for (Typed test : condition.children()) {
            Typed guarded = test;
            if (!uses(test, left) || !uses(test, right)) {
                ofOneSide.add(test);
            } else if (test.contains(Connectives::mayFail)
                    && !(test instanceof Typed.Template template
                            && template.sql().equals("{0} = {1}"))) {
                for (int i = ofOneSide.size() - 1; i >= 0; i--) {
                    Typed earlier = ofOneSide.get(i);
                    if (earlier.isRepeatable()
                            && earlier.contains(part -> part instanceof Typed.Column && test.contains(part::equals))) {
                        guarded = when(earlier, guarded);
                    }
                }
            }
            tests.add(guarded);
        }
        return condition.withChildren(tests);
    }

    private static boolean uses(Typed test, Relation side) {
        return test.contains(part -> part instanceof Typed.Column
                && side.attributes().stream().anyMatch(column -> column.value().contains(part::equals)));
    }

    private static Typed when(Typed condition, Typed value) {
        return Typed.sql(value.type(), "CASE WHEN {0} THEN {1} END", condition, value);
    }
}
