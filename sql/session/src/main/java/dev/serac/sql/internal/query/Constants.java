package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that need no table. Literals, and lists and maps of them, are read without starting the engine. */
public final class Constants {
    private Constants() {}

    /** An internal value of the type. */
    public static @Nullable Object evaluate(Execution execution, Cursor expression, Field target) {
        return evaluate(execution, Queries.parseExpression(expression), target);
    }

    public static @Nullable Object evaluate(Execution execution, Expression expression, Field target) {
        Type.Kind kind = target.type().kind();
        if (expression instanceof Expression.FunctionCall call
                && (kind == Type.Kind.LIST || kind == Type.Kind.MAP)
                && String.join(".", call.name()).equalsIgnoreCase(kind == Type.Kind.LIST ? "array" : "map")) {
            // The fields take turns, as a map's keys and values do.
            List<Field> fields = target.type().children();
            List<@Nullable Object> items = new ArrayList<>();
            call.arguments()
                    .forEach(item -> items.add(evaluate(execution, item, fields.get(items.size() % fields.size()))));
            Object value = kind == Type.Kind.LIST ? items : pairs(items);
            if (value != null) {
                return value;
            }
        }
        return execution.queries().evaluate(expression, target);
    }

    /** Null if they make no map. */
    private static @Nullable Map<?, ?> pairs(List<@Nullable Object> items) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i + 1 < items.size(); i += 2) {
            map.put(items.get(i), items.get(i + 1));
        }
        return map.size() * 2 == items.size() && !map.containsKey(null) ? map : null;
    }
}
