package dev.serac.engine.internal.learn;

import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.JsonObject;
import java.util.Optional;

/**
 * A LIMIT for which any so many rows of a stub will do.
 *
 * @param filter the whole condition on those rows
 * @param rows the limit and its offset together
 */
public record RowLimit(Expr filter, long rows) {
    public static Optional<RowLimit> on(StubPlan plan, int stub) {
        return plan.operators("LOGICAL_LIMIT")
                .flatMap(limit -> plan
                        .rowsOf(StubPlan.inputOf(limit))
                        .filter(rows -> rows.stub() == stub)
                        .flatMap(rows -> of(limit, rows.filter()))
                        .stream())
                .findFirst();
    }

    private static Optional<RowLimit> of(JsonObject limit, Expr filter) {
        long rows = constant(limit.object("limit_val"));
        long offset = StubPlan.is(limit.object("offset_val"), "UNSET") ? 0 : constant(limit.object("offset_val"));
        return rows < 0 || offset < 0 || rows + offset < 0
                ? Optional.empty()
                : Optional.of(new RowLimit(filter, rows + offset));
    }

    /** Negative for a percentage or an expression. */
    private static long constant(JsonObject amount) {
        return StubPlan.is(amount, "CONSTANT_VALUE") && amount.raw("constant_integer") instanceof Long number
                ? number
                : -1;
    }
}
