package dev.serac.format.internal.value;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The extent of shapes. For geography, {@code west > east} means that it crosses the antimeridian. */
public record BoundingBox(double west, double south, double east, double north) {
    public static @Nullable BoundingBox decode(byte @Nullable [] lower, byte @Nullable [] upper) {
        if (lower == null || upper == null || lower.length < 16 || upper.length < 16) {
            return null;
        }
        ByteBuffer low = ByteBuffer.wrap(lower).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer high = ByteBuffer.wrap(upper).order(ByteOrder.LITTLE_ENDIAN);
        BoundingBox box = new BoundingBox(low.getDouble(), low.getDouble(), high.getDouble(), high.getDouble());
        return Double.isNaN(box.west + box.south + box.east + box.north) ? null : box;
    }

    public Bytes lowerBound() {
        return point(west, south);
    }

    public Bytes upperBound() {
        return point(east, north);
    }

    public boolean intersects(BoundingBox other) {
        if (south > other.north || north < other.south) {
            return false;
        }
        boolean wraps = west > east;
        boolean otherWraps = other.west > other.east;
        if (wraps && otherWraps) {
            return true;
        }
        return (wraps || otherWraps)
                ? (west <= other.east || east >= other.west)
                : (west <= other.east && east >= other.west);
    }

    private static Bytes point(double x, double y) {
        return Bytes.wrap(ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(x)
                .putDouble(y)
                .array());
    }
}
