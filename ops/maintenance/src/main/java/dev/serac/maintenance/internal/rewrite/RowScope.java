package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.scan.Scan;
import dev.serac.data.Filter;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The filters that a procedure was given. They are bound when it runs, to the schema of that time. */
final class RowScope {
    private final List<Function<Schema, Expr>> filters = new ArrayList<>();

    void add(Filter filter) {
        filters.add(schema -> FilterBinding.bind(filter, schema));
    }

    void add(Expr bound) {
        filters.add(schema -> bound);
    }

    Scan narrow(Scan scan) {
        return scan.where(Expr.and(
                filters.stream().map(filter -> filter.apply(scan.schema())).toList()));
    }
}
