package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows the columns of a plan's operators down to the stubs' columns whose values they have. */
record PlanColumns(StubPlan plan) {
    /** Joins that give the columns of their left side first, and fill none of them with NULL. */
    static final Set<String> KEEPING_LEFT = Set.of("INNER", "LEFT", "SEMI", "ANTI", "MARK");

    /** @param rowByRow whether leaving out a row of the stub takes away only rows that have its value here */
    record Origin(int stub, Field field, boolean rowByRow) {}

    /** @param complete false when further columns may follow, of which nothing is known */
    private record Outputs(List<Optional<Origin>> columns, boolean complete) {
        static final Outputs UNKNOWN = new Outputs(List.of(), false);

        Outputs then(Outputs right) {
            return complete
                    ? new Outputs(
                            Stream.concat(columns.stream(), right.columns.stream())
                                    .toList(),
                            right.complete)
                    : this;
        }

        /** The same values, in rows that depend on each other. */
        Outputs mingled() {
            return new Outputs(
                    columns.stream()
                            .map(column -> column.map(origin -> new Origin(origin.stub, origin.field, false)))
                            .toList(),
                    complete);
        }
    }

    /** @param input the operator on whose rows the expression is evaluated */
    Optional<Origin> originOf(JsonObject expression, JsonObject input) {
        return originOf(expression, outputsOf(input));
    }

    private static Optional<Origin> originOf(JsonObject expression, Outputs input) {
        JsonObject value = isWidening(expression) ? StubPlan.inputOf(expression) : expression;
        if (!StubPlan.is(value, "BOUND_REF") || hasCollation(value)) {
            return Optional.empty();
        }
        int index = requireNonNullElse(value.optionalInt("index"), 0);
        return index < input.columns.size() ? input.columns.get(index) : Optional.empty();
    }

    private Outputs outputsOf(JsonObject operator) {
        int stub = plan.stubAt(operator);
        if (stub >= 0) {
            return new Outputs(
                    plan.columnsOf(stub).stream()
                            .map(field -> Optional.of(new Origin(stub, field, true))
                                    .filter(origin -> plan.isReadOnce(stub) && !ReservedFields.isReserved(field.id())))
                            .toList(),
                    true);
        }
        if (reorders(operator)) {
            return Outputs.UNKNOWN;
        }
        List<JsonObject> inputs = operator.optionalObjects("children");
        return switch (operator.string("type")) {
            case "LOGICAL_FILTER" -> outputsOf(inputs.get(0));
            case "LOGICAL_PROJECTION" -> evaluated(operator.optionalObjects("expressions"), inputs.get(0), true);
            case "LOGICAL_DISTINCT" -> outputsOf(inputs.get(0)).mingled();
            case "LOGICAL_AGGREGATE_AND_GROUP_BY" ->
                evaluated(operator.optionalObjects("groups"), inputs.get(0), false)
                        .mingled();
            case "LOGICAL_CROSS_PRODUCT" -> joined("INNER", inputs);
            case "LOGICAL_COMPARISON_JOIN" -> joined(operator.string("join_type"), inputs);
            default -> Outputs.UNKNOWN;
        };
    }

    /** Whether it gives only some of its inputs' columns, or in another order. */
    static boolean reorders(JsonObject operator) {
        return operator.names().stream()
                .anyMatch(name -> name.endsWith("projection_map") || name.equals("projections"));
    }

    private Outputs evaluated(List<JsonObject> expressions, JsonObject input, boolean complete) {
        Outputs below = outputsOf(input);
        return new Outputs(
                expressions.stream().map(value -> originOf(value, below)).toList(), complete);
    }

    private Outputs joined(String type, List<JsonObject> sides) {
        Outputs left = KEEPING_LEFT.contains(type) ? outputsOf(sides.get(0)) : Outputs.UNKNOWN;
        return switch (type) {
            case "INNER" -> left.then(outputsOf(sides.get(1)));
            case "LEFT" -> left.then(outputsOf(sides.get(1)).mingled());
            case "SEMI", "ANTI" -> left;
            default -> left.then(Outputs.UNKNOWN);
        };
    }

    /** The one cast that is followed, since it keeps every value. */
    private static boolean isWidening(JsonObject expression) {
        return StubPlan.is(expression, "OPERATOR_CAST")
                && typeOf(expression).equals("BIGINT")
                && typeOf(StubPlan.inputOf(expression)).equals("INTEGER");
    }

    static String typeOf(JsonObject expression) {
        return expression.has("return_type") || StubPlan.is(expression, "VALUE_CONSTANT")
                ? fullTypeOf(expression).string("id")
                : "";
    }

    static JsonObject fullTypeOf(JsonObject expression) {
        return StubPlan.is(expression, "VALUE_CONSTANT")
                ? expression.object("value").object("type")
                : expression.object("return_type");
    }

    private static boolean hasCollation(JsonObject reference) {
        JsonObject type = reference.object("return_type");
        return type.has("type_info") && type.object("type_info").has("collation");
    }
}
