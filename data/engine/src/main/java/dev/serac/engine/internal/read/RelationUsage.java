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
 * @param asStored whether the rows only pass to a {@code TableWriter}, so that they may hold stand-ins for what DuckDB would change
 */
public record RelationUsage(Expr filter, @Nullable Set<Integer> columns, boolean mayStopEarly, boolean asStored) {
    public static final RelationUsage AS_STORED = new RelationUsage(Expr.OPAQUE, null, false, true);
    public static final RelationUsage ALL = of(Expr.OPAQUE);

    public RelationUsage(Expr filter, @Nullable Set<Integer> columns, boolean mayStopEarly) {
        this(filter, columns, mayStopEarly, false);
    }

    public static RelationUsage of(Expr filter) {
        return new RelationUsage(filter, null, false);
    }

    public RelationUsage where(Expr other) {
        return new RelationUsage(other, columns, mayStopEarly, asStored);
    }

    boolean takes(Field column) {
        return columns == null || columns.contains(column.id());
    }
}
