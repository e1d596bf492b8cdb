package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A query whose one row has only counts, minimums and maximums of one stub.
 *
 * @param filter the whole condition on the rows that it takes
 * @param columns in the order of the query's own
 */
public record Totals(Expr filter, List<Total> columns) {
    /** One column of the result. */
    public sealed interface Total {}

    /** {@code count(*)}. */
    public record Count() implements Total {}

    /** {@code max} of a column when {@code greatest}, and else {@code min}. */
    public record Extreme(Field field, boolean greatest) implements Total {}

    public static Optional<Totals> of(StubPlan plan) {
        return plan.roots().stream()
                .findFirst()
                .map(root -> StubPlan.is(root, "LOGICAL_LIMIT") ? StubPlan.inputOf(root) : root)
                .filter(top -> StubPlan.is(top, "LOGICAL_PROJECTION") && isUngrouped(StubPlan.inputOf(top)))
                .flatMap(projection -> of(plan, projection));
    }

    private static boolean isUngrouped(JsonObject operator) {
        return StubPlan.is(operator, "LOGICAL_AGGREGATE_AND_GROUP_BY")
                && Stream.of("groups", "grouping_sets").noneMatch(operator::has);
    }

    private static Optional<Totals> of(StubPlan plan, JsonObject projection) {
        JsonObject aggregate = StubPlan.inputOf(projection);
        JsonObject input = StubPlan.inputOf(aggregate);
        List<JsonObject> outputs = projection.objects("expressions");
        List<Total> columns = outputs.stream()
                .filter(output -> StubPlan.is(output, "BOUND_REF"))
                .map(output -> aggregate.objects("expressions").get(requireNonNullElse(output.optionalInt("index"), 0)))
                .flatMap(call -> totalOf(new PlanColumns(plan), call, input).stream())
                .toList();
        return plan.rowsOf(input)
                .filter(rows -> columns.size() == outputs.size())
                .map(rows -> new Totals(rows.filter(), columns));
    }

    private static Optional<Total> totalOf(PlanColumns columns, JsonObject call, JsonObject input) {
        if (call.has("filter")
                || !call.string("aggregate_type").equals("NON_DISTINCT")
                || !call.string("state_export").equals("NONE")) {
            return Optional.empty();
        }
        String function = PlanConditions.functionName(call);
        List<JsonObject> arguments = call.optionalObjects("children");
        if (function.equals("count_star")
                || (function.equals("count") && PlanConstants.valueOf(arguments.get(0)) != null)) {
            return Optional.of(new Count());
        }
        return (function.equals("min") || function.equals("max")) && arguments.size() == 1
                ? columns.originOf(arguments.get(0), input)
                        .map(origin -> new Extreme(origin.field(), function.equals("max")))
                : Optional.empty();
    }
}
