package dev.serac.engine.internal.read;

import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a query takes of a relation. The rest need not be fetched.
 *
 * @param filter which every needed row passes; the query applies it again
 * @param columns the ids of the columns that the result can depend on; null for all
 * @param mayStopEarly whether a few rows may be enough
 */
public record RelationUsage(Expr filter, @Nullable Set<Integer> columns, boolean mayStopEarly) {
    public static final RelationUsage ALL = of(Expr.OPAQUE);

    public static RelationUsage of(Expr filter) {
        return new RelationUsage(filter, null, false);
    }

    public RelationUsage where(Expr other) {
        return new RelationUsage(other, columns, mayStopEarly);
    }

    boolean takes(Field column) {
        return columns == null || columns.contains(column.id());
    }
}
