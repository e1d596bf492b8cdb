package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** DuckDB's plan of a query over the stubs of a {@link FilterLearner}. Stubs go by their numbers. */
public final class StubPlan {
    /** Of a query that was not planned, or could not be. It says nothing of any stub. */
    public static final StubPlan NONE = new StubPlan(List.of(), List.of(), ZoneOffset.UTC);

    static final long FIRST_MARK = 4_000_000_000_000_000_000L;

    /** The rows of a stub that pass a filter, and no others. */
    record Rows(int stub, Expr filter) {}

    private final List<JsonObject> roots;
    private final List<List<Field>> stubs;
    private final ZoneId zone;
    private final Map<Integer, Expr> filters = new HashMap<>();
    /** A common table expression may be inlined in several places. */
    private final Set<Integer> repeated = new HashSet<>();

    private final List<JsonObject> operators = new ArrayList<>();

    StubPlan(List<JsonObject> roots, List<List<Field>> stubs, ZoneId zone) {
        this.roots = roots;
        this.stubs = stubs;
        this.zone = zone;
        roots.forEach(root -> visit(root, List.of(), 0));
    }

    /**
     * A filter that every row the query needs of a stub passes. It is the query's whole condition only for
     * {@code SELECT ... FROM stub WHERE condition}; otherwise it has an untranslated part.
     */
    public Expr filterOf(int stub) {
        return filters.getOrDefault(stub, Expr.OPAQUE);
    }

    List<JsonObject> roots() {
        return roots;
    }

    /** The query's own operators of one type. */
    Stream<JsonObject> operators(String type) {
        return operators.stream().filter(operator -> is(operator, type));
    }

    List<Field> columnsOf(int stub) {
        return stubs.get(stub);
    }

    boolean isReadOnce(int stub) {
        return !repeated.contains(stub);
    }

    /** Negative for any other operator. */
    int stubAt(JsonObject operator) {
        long stub = is(operator, "LOGICAL_LIMIT")
                ? requireNonNullElse(operator.object("limit_val").optionalLong("constant_integer"), 0L) - FIRST_MARK
                : -1;
        return stub >= 0 && stub < stubs.size() ? (int) stub : -1;
    }

    /** Empty unless the operator gives one row for each such row of a stub that nothing else reads. */
    Optional<Rows> rowsOf(JsonObject operator) {
        JsonObject below = operator;
        List<JsonObject> conditions = List.of();
        for (; is(below, "LOGICAL_PROJECTION") || is(below, "LOGICAL_FILTER"); below = inputOf(below)) {
            conditions = InputConditions.of(below, 0, conditions);
        }
        int stub = stubAt(below);
        return stub >= 0 && isReadOnce(stub)
                ? Optional.of(new Rows(stub, translate(stub, conditions)))
                : Optional.empty();
    }

    static boolean is(JsonObject node, String type) {
        return node.string("type").equals(type);
    }

    static JsonObject inputOf(JsonObject node) {
        return node.objects("children").get(0);
    }

    /** @param others how many operators other than filters lie above */
    private void visit(JsonObject node, List<JsonObject> conditions, int others) {
        int stub = stubAt(node);
        if (stub >= 0) {
            if (filters.containsKey(stub)) {
                repeated.add(stub);
            }
            filters.merge(stub, Expr.and(translate(stub, conditions), others > 1 ? Expr.OPAQUE : Expr.TRUE), Expr::or);
            return;
        }
        operators.add(node);
        int above = others
                + (is(node, "LOGICAL_FILTER") ? 0 : conditions.isEmpty() && is(node, "LOGICAL_PROJECTION") ? 1 : 2);
        List<JsonObject> inputs = node.optionalObjects("children");
        for (int i = 0; i < inputs.size(); i++) {
            visit(inputs.get(i), InputConditions.of(node, i, conditions), above);
        }
    }

    private Expr translate(int stub, List<JsonObject> conditions) {
        PlanConditions translator = new PlanConditions(stubs.get(stub), zone);
        return Expr.and(conditions.stream().map(translator::translate).toList());
    }
}
