package dev.serac.data;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.Limits;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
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

    private final int depth;

    private Filter(Function<Schema, Expr> binder) {
        this(binder, 0);
    }

    private Filter(Function<Schema, Expr> binder, int depth) {
        if (depth > Limits.EXPRESSION_DEPTH) {
            throw new InvalidInputException("Filters nest more than " + Limits.EXPRESSION_DEPTH
                    + " deep. Join them in one chain of 'and' or of 'or'.");
        }
        this.binder = binder;
        this.depth = depth;
    }

    /** A filter joined with one more. A chain of one kind binds in a loop, so it may be of any length. */
    private record Chain(boolean all, Filter earlier, Filter last) implements Function<Schema, Expr> {
        Filter toFilter() {
            return new Filter(this, Math.max(earlier.depth + (continues(earlier) ? 0 : 1), last.depth + 1));
        }

        @Override
        public Expr apply(Schema schema) {
            List<Expr> parts = new ArrayList<>();
            Chain link = this;
            for (; continues(link.earlier); link = (Chain) link.earlier.binder) {
                parts.add(link.last.binder.apply(schema));
            }
            parts.add(link.last.binder.apply(schema));
            parts.add(link.earlier.binder.apply(schema));
            Collections.reverse(parts);
            return all ? Expr.and(parts) : Expr.or(parts);
        }

        private boolean continues(Filter filter) {
            return filter.binder instanceof Chain chain && chain.all == all;
        }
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
        return new Filter(schema -> filter.binder.apply(schema).negate(), filter.depth + 1);
    }

    public Filter and(Filter other) {
        return new Chain(true, this, other).toFilter();
    }

    public Filter or(Filter other) {
        return new Chain(false, this, other).toFilter();
    }

    private static Filter on(String column, Condition.Op op, List<?> values) {
        return new Filter(schema -> FilterBinding.condition(schema, column, op, values));
    }
}
