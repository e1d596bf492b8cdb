package dev.serac.engine.internal.write;

import java.util.List;

/**
 * An order that keeps rows near each other in several columns at once.
 *
 * @param valueBytes how much of a text or binary value counts
 * @param keyBytes the most bytes of a row's place on the curve
 */
public record Curve(Shape shape, List<Integer> fieldIds, int valueBytes, int keyBytes) {
    /** Each column needs a few bits of one 64-bit number. */
    public static final int MOST_COLUMNS = 16;

    /** How the curve walks through the cells. */
    public enum Shape {
        Z_ORDER,
        HILBERT
    }
}
