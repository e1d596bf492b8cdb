package dev.serac.data;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.schema.Schema;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A condition on rows, with columns given by name and values as {@link Row} holds them. It follows SQL: a comparison with
 * a null value is neither true nor false, NaN is greater than every number, and only rows where it is true match.
 */
public final class Filter {
    private static final Filter ALL = new Filter(schema -> Expr.TRUE);

    static {
        FilterBinding.install(filter -> filter.binder);
    }

    private final Function<Schema, Expr> binder;

    private Filter(Function<Schema, Expr> binder) {
        this.binder = binder;
    }

    public static Filter all() {
        return ALL;
    }

    public static Filter isNull(String column) {
        return on(column, Condition.Op.IS_NULL, List.of());
    }

    public static Filter notNull(String column) {
        return on(column, Condition.Op.NOT_NULL, List.of());
    }

    public static Filter equal(String column, Object value) {
        return in(column, List.of(value));
    }

    public static Filter notEqual(String column, Object value) {
        return not(equal(column, value));
    }

    public static Filter in(String column, Collection<?> values) {
        return on(column, Condition.Op.IN, List.copyOf(values));
    }

    public static Filter lessThan(String column, Object value) {
        return on(column, Condition.Op.LT, List.of(value));
    }

    public static Filter atMost(String column, Object value) {
        return on(column, Condition.Op.LE, List.of(value));
    }

    public static Filter greaterThan(String column, Object value) {
        return on(column, Condition.Op.GT, List.of(value));
    }

    public static Filter atLeast(String column, Object value) {
        return on(column, Condition.Op.GE, List.of(value));
    }

    public static Filter startsWith(String column, String prefix) {
        return on(column, Condition.Op.STARTS_WITH, List.of(prefix));
    }

    public static Filter not(Filter filter) {
        return new Filter(schema -> filter.binder.apply(schema).negate());
    }

    public Filter and(Filter other) {
        return new Filter(schema -> Expr.and(binder.apply(schema), other.binder.apply(schema)));
    }

    public Filter or(Filter other) {
        return new Filter(schema -> Expr.or(binder.apply(schema), other.binder.apply(schema)));
    }

    private static Filter on(String column, Condition.Op op, List<?> values) {
        return new Filter(schema -> FilterBinding.condition(schema, column, op, values));
    }
}
