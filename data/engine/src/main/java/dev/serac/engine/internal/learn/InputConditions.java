package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Moves conditions from an operator's rows to those of its inputs. DuckDB does that itself only with conditions that cannot fail, and so
 * leaves one with arithmetic or a cast above a view.
 */
final class InputConditions {
    private static final String SOURCE = "DuckDB's plan";
    /** Stands for a column that is not the input's. Nothing is learned of it. */
    private static final JsonObject UNKNOWN = JsonObject.of(Map.of("type", "UNKNOWN"), SOURCE);

    private InputConditions() {}

    /** Conditions such that leaving out the input's rows that fail them changes no row of the operator that passes the given ones. */
    static List<JsonObject> of(JsonObject operator, int input, List<JsonObject> conditions) {
        List<JsonObject> own =
                StubPlan.is(operator, "LOGICAL_FILTER") ? operator.optionalObjects("expressions") : List.of();
        if (conditions.isEmpty()) {
            return own;
        }
        UnaryOperator<JsonObject> inInput =
                PlanColumns.reorders(operator) ? column -> UNKNOWN : columnsOf(operator, input);
        return Stream.concat(conditions.stream().map(condition -> substituted(condition, inInput)), own.stream())
                .toList();
    }

    /** From a reference to one of the operator's columns, to the same value in a row of the input. */
    private static UnaryOperator<JsonObject> columnsOf(JsonObject operator, int input) {
        // Those of VALUES are rows, so only the operators below may ask for them.
        Supplier<List<JsonObject>> expressions = () -> operator.optionalObjects("expressions");
        return switch (operator.string("type")) {
            case "LOGICAL_FILTER", "LOGICAL_ORDER_BY", "LOGICAL_UNION" -> column -> column;
            case "LOGICAL_DISTINCT" ->
                column -> operator.string("distinct_type").equals("DISTINCT") ? column : UNKNOWN;
            case "LOGICAL_PROJECTION" -> column -> expressions.get().get(indexOf(column));
            case "LOGICAL_AGGREGATE_AND_GROUP_BY" -> {
                List<JsonObject> keys = operator.raw("grouping_sets") instanceof List<?> sets && sets.size() == 1
                        ? operator.optionalObjects("groups")
                        : List.of();
                yield column -> indexOf(column) < keys.size() ? keys.get(indexOf(column)) : UNKNOWN;
            }
            case "LOGICAL_WINDOW" ->
                column -> expressions.get().stream()
                                .allMatch(window -> window.optionalObjects("partitions").stream()
                                        .anyMatch(key ->
                                                StubPlan.is(key, "BOUND_REF") && indexOf(key) == indexOf(column)))
                        ? column
                        : UNKNOWN;
            default -> joined(operator, input);
        };
    }

    private static UnaryOperator<JsonObject> joined(JsonObject operator, int input) {
        String type = joinTypeOf(operator);
        int left = PlanColumns.KEEPING_LEFT.contains(type) ? widthOf(StubPlan.inputOf(operator)) : -1;
        return column -> {
            int index = indexOf(column);
            if (input == 0) {
                return index < left ? column : UNKNOWN;
            }
            return left >= 0 && index >= left && type.equals("INNER")
                    ? JsonObject.of(column.with("index", (long) (index - left)), SOURCE)
                    : UNKNOWN;
        };
    }

    /** How many columns it gives; negative when that is not known. */
    private static int widthOf(JsonObject operator) {
        if (PlanColumns.reorders(operator)) {
            return -1;
        } else if (Set.of("INNER", "LEFT").contains(joinTypeOf(operator))) {
            int left = widthOf(StubPlan.inputOf(operator));
            int right = widthOf(operator.objects("children").get(1));
            return left < 0 || right < 0 ? -1 : left + right;
        }
        return switch (operator.string("type")) {
            case "LOGICAL_PROJECTION" -> operator.optionalObjects("expressions").size();
            case "LOGICAL_FILTER", "LOGICAL_LIMIT", "LOGICAL_DISTINCT" -> widthOf(StubPlan.inputOf(operator));
            default -> -1;
        };
    }

    private static String joinTypeOf(JsonObject operator) {
        return StubPlan.is(operator, "LOGICAL_CROSS_PRODUCT")
                ? "INNER"
                : StubPlan.is(operator, "LOGICAL_COMPARISON_JOIN") ? operator.string("join_type") : "";
    }

    /** References elsewhere than among children stay, in expressions that are not translated. */
    private static JsonObject substituted(JsonObject expression, UnaryOperator<JsonObject> columns) {
        if (StubPlan.is(expression, "BOUND_REF")) {
            return columns.apply(expression);
        }
        List<JsonObject> parts = expression.optionalObjects("children");
        return parts.isEmpty()
                ? expression
                : JsonObject.of(
                        expression.with(
                                "children",
                                parts.stream()
                                        .map(part -> substituted(part, columns).others(Set.of()))
                                        .toList()),
                        SOURCE);
    }

    private static int indexOf(JsonObject reference) {
        return requireNonNullElse(reference.optionalInt("index"), 0);
    }
}
