package dev.serac.format.internal.expr;

import static java.util.Objects.requireNonNull;

import dev.serac.data.Filter;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds the public {@link Filter} to a schema, without its API naming an internal type. */
public final class FilterBinding {
    private static volatile @Nullable Function<Filter, Function<Schema, Expr>> binderOf;

    private FilterBinding() {}

    /** Called by {@link Filter} as it loads, and so before any filter exists. */
    public static void install(Function<Filter, Function<Schema, Expr>> accessor) {
        binderOf = accessor;
    }

    public static Expr bind(Filter filter, Schema schema) {
        return requireNonNull(binderOf).apply(filter).apply(schema);
    }

    public static Expr condition(Schema schema, String column, Condition.Op op, List<?> values) {
        FieldPath path = FieldPath.require(schema.columns(), column);
        Type type = path.leaf().type();
        boolean comparable = !type.isNested() && !Values.isShape(type) && type.kind() != Type.Kind.VARIANT;
        if (path.isRepeated()
                || (!values.isEmpty() && !comparable)
                || (op == Condition.Op.STARTS_WITH && type.kind() != Type.Kind.STRING)) {
            throw new InvalidInputException(
                    "This filter cannot test the column '" + path.dotted() + "' of type " + type + ". Use SQL for it.");
        }
        return new Condition(
                path.leaf().withName(path.dotted()),
                op,
                values.stream().map(value -> JavaValues.toInternal(type, value)).toList());
    }
}
