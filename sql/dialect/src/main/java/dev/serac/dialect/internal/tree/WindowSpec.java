package dev.serac.dialect.internal.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows OVER.
 *
 * @param name of a window of the WINDOW clause, which then gives all the rest
 */
public record WindowSpec(
        @Nullable String name,
        List<Expression> partitionBy,
        List<Ordering> orderBy,
        @Nullable Frame frame) {
    /** @param rows whether it counts rows, and not a range of values */
    public record Frame(boolean rows, Bound start, Bound end) {}

    /** @param offset null for UNBOUNDED, and for the current row */
    public record Bound(Side side, @Nullable Expression offset) {}

    public enum Side {
        PRECEDING,
        CURRENT,
        FOLLOWING
    }
}
