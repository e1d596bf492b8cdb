package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An equality in a join, by which a query needs only those rows of the target stub whose key occurs in the source stub.
 *
 * @param nullsMatch whether it also needs those whose key is NULL
 */
public record KeyMatch(int target, Field targetKey, int source, Field sourceKey, boolean nullsMatch) {
    /** The joins in which a row of that side counts only when it has a partner. NOT IN is none: it minds NULLs and emptiness. */
    private static final Set<String> DROPPING_LEFT = Set.of("INNER", "SEMI", "RIGHT");

    private static final Set<String> DROPPING_RIGHT = Set.of("INNER", "SEMI", "LEFT", "ANTI");

    public static List<KeyMatch> allIn(StubPlan plan) {
        PlanColumns columns = new PlanColumns(plan);
        return plan.operators("LOGICAL_COMPARISON_JOIN")
                .flatMap(join ->
                        join.optionalObjects("conditions").stream().flatMap(condition -> of(columns, join, condition)))
                .toList();
    }

    private static Stream<KeyMatch> of(PlanColumns columns, JsonObject join, JsonObject condition) {
        String comparison = requireNonNullElse(condition.optionalString("comparison"), "");
        boolean nullsMatch = comparison.equals("COMPARE_NOT_DISTINCT_FROM");
        if (!nullsMatch && !comparison.equals("COMPARE_EQUAL")) {
            return Stream.empty();
        }
        List<JsonObject> sides = join.objects("children");
        PlanColumns.Origin left =
                columns.originOf(condition.object("left"), sides.get(0)).orElse(null);
        PlanColumns.Origin right =
                columns.originOf(condition.object("right"), sides.get(1)).orElse(null);
        if (left == null || right == null) {
            return Stream.empty();
        }
        String type = join.string("join_type");
        return Stream.concat(
                DROPPING_LEFT.contains(type) ? of(left, right, nullsMatch) : Stream.empty(),
                DROPPING_RIGHT.contains(type) ? of(right, left, nullsMatch) : Stream.empty());
    }

    private static Stream<KeyMatch> of(PlanColumns.Origin target, PlanColumns.Origin source, boolean nullsMatch) {
        return target.rowByRow()
                ? Stream.of(new KeyMatch(target.stub(), target.field(), source.stub(), source.field(), nullsMatch))
                : Stream.empty();
    }
}
