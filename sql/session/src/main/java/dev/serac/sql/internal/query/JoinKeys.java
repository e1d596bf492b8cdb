package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.learn.KeyMatch;
import dev.serac.engine.internal.learn.StubPlan;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Narrows each relation of a query by the keys of the smaller ones that it is joined to. The keys are read under the smaller
 * relation's translated filter, so none of the user's expressions is evaluated twice.
 */
final class JoinKeys {
    /** Up to this many keys are listed, which prunes buckets too. More are taken as a range. */
    private static final int MOST_LISTED = 200;

    /** Reading this many keys takes no longer than starting their query. */
    private static final long FEW_ROWS = 10_000;
    /** More are read only when the other side is so many times as large, so that little is lost where they prune nothing. */
    private static final int LEAST_RATIO = 16;

    private final Execution execution;
    private final List<QuerySource.Relation> relations;
    private final StubPlan plan;
    private final List<KeyMatch> matches;
    private final Map<Integer, Expr> filters = new HashMap<>();

    /** @param relations in the order of the plan's stubs */
    JoinKeys(Execution execution, List<QuerySource.Relation> relations, StubPlan plan) {
        this.execution = execution;
        this.relations = relations;
        this.plan = plan;
        this.matches = execution.isExplaining() || relations.size() < 2
                ? List.of()
                : KeyMatch.allIn(plan).stream().filter(this::mayPrune).toList();
    }

    /** The relation's own filter, and what its joins add. */
    Expr filterOf(int relation) {
        Expr filter = filters.get(relation);
        if (filter == null) {
            filter = plan.filterOf(relation);
            for (KeyMatch match : matches) {
                filter = match.target() == relation ? Expr.and(filter, filterFor(match)) : filter;
            }
            filters.put(relation, filter);
        }
        return filter;
    }

    /** Keys go only from smaller to larger, so never in a circle. */
    private boolean mayPrune(KeyMatch match) {
        QuerySource.Relation target = relations.get(match.target());
        Type type = match.targetKey().type();
        Type given = match.sourceKey().type();
        return target.gainsFromKeys()
                && relations.get(match.source()).size() < target.size()
                && Transforms.accepts(Transform.bucket(1), type)
                && (given.equals(type) || List.of(Types.INT, Types.LONG).containsAll(List.of(given, type)));
    }

    private Expr filterFor(KeyMatch match) {
        Field key = match.targetKey();
        long mostRows = Math.max(FEW_ROWS, relations.get(match.target()).size() / LEAST_RATIO);
        return relations
                .get(match.source())
                .keys(execution, match.sourceKey(), filterOf(match.source()), mostRows)
                .map(keys -> Expr.or(
                        filterFor(key, keys),
                        match.nullsMatch() ? Condition.of(key, Condition.Op.IS_NULL) : Expr.FALSE))
                .orElse(Expr.TRUE);
    }

    private Expr filterFor(Field key, String query) {
        // A long that is no int has no partner.
        String keys = " FROM (SELECT TRY_" + Sql.cast("given", key.type()) + " AS k FROM "
                + Sql.renamed(query, List.of("given")) + ") WHERE k IS NOT NULL";
        if ((key.type().equals(Types.DATE) || Values.isTimestamp(key.type()))
                && !values("SELECT 1" + keys + " AND isinf(k) LIMIT 1").isEmpty()) {
            return Expr.TRUE;
        }
        List<Object> summary = values("SELECT approx_count_distinct(k), min(k), max(k)" + keys);
        if (summary.size() == 1) {
            return Condition.of(key, Condition.Op.IN);
        }
        if (summary.get(1).equals(summary.get(2))) {
            return Condition.of(key, Condition.Op.IN, summary.get(1));
        }
        if ((Long) summary.get(0) <= 2 * MOST_LISTED) {
            List<Object> listed = values("SELECT DISTINCT k" + keys + " LIMIT " + (MOST_LISTED + 1));
            if (listed.size() <= MOST_LISTED) {
                return new Condition(key, Condition.Op.IN, listed);
            }
        }
        return Expr.and(
                Condition.of(key, Condition.Op.GE, summary.get(1)), Condition.of(key, Condition.Op.LE, summary.get(2)));
    }

    /** All that are not NULL, row after row. */
    private List<Object> values(String query) {
        return execution
                .workspace()
                .query(query)
                .rows()
                .flatMap(List::stream)
                .filter(Objects::nonNull)
                .map(value -> requireNonNull(value))
                .toList();
    }
}
