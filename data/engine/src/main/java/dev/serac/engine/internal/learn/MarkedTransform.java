package dev.serac.engine.internal.learn;

import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.TransformCondition;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression of a plan that {@link TransformSql#marked} wrote. */
record MarkedTransform(Transform transform, JsonObject argument) {
    static @Nullable MarkedTransform of(JsonObject node) {
        List<JsonObject> parts = node.optionalObjects("children");
        if (!StubPlan.is(node, "OPERATOR_COALESCE")
                || parts.size() != 2
                || !List.of("array_extract", "list_extract").contains(PlanConditions.functionName(parts.get(1)))) {
            return null;
        }
        JsonObject mark = parts.get(1).objects("children").get(1);
        while (!PlanConditions.functionName(mark).equals("hash") && mark.has("children")) {
            mark = StubPlan.inputOf(mark);
        }
        List<JsonObject> hashed = mark.optionalObjects("children");
        return hashed.size() == 2
                        && PlanConstants.valueOf(hashed.get(0)) instanceof String name
                        && name.startsWith(TransformSql.MARK)
                ? new MarkedTransform(Transforms.parse(name.substring(TransformSql.MARK.length())), hashed.get(1))
                : null;
    }

    /** @param constant of the transform's result type */
    Expr condition(Field field, Condition.Op op, JsonObject constant) {
        Type result = Transforms.resultType(transform, field.type());
        Object value = PlanConstants.valueFor(result, constant);
        // A decimal that is truncated below its type's range is NULL in SQL, so no row is sure to pass.
        return value == null
                ? Expr.OPAQUE
                : Expr.and(
                        TransformCondition.of(transform, field, op, value),
                        result.kind() == Type.Kind.DECIMAL ? Expr.OPAQUE : Expr.TRUE);
    }
}
