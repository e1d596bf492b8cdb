package dev.serac.format.internal.metrics;

import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How much a manifest keeps of a column's statistics.
 *
 * @param boundLength the code points or bytes of a text or binary bound; 0 for no bounds
 */
public record MetricsMode(boolean counts, int boundLength) {
    public static final MetricsMode NONE = new MetricsMode(false, 0);
    public static final MetricsMode COUNTS = new MetricsMode(true, 0);
    public static final MetricsMode DEFAULT = new MetricsMode(true, 16);
    public static final MetricsMode FULL = new MetricsMode(true, Integer.MAX_VALUE);

    public static MetricsMode parse(String text) {
        String mode = text.toLowerCase(Locale.ROOT);
        if (mode.startsWith("truncate(") && mode.endsWith(")")) {
            int length = Integer.parseInt(mode.substring("truncate(".length(), mode.length() - 1));
            if (length > 0) {
                return new MetricsMode(true, length);
            }
        }
        return switch (mode) {
            case "none" -> NONE;
            case "counts" -> COUNTS;
            case "full" -> FULL;
            default -> throw new IllegalArgumentException(text);
        };
    }

    public Object lowerBound(Object least) {
        if (least instanceof String text) {
            return Values.prefix(text, boundLength);
        }
        return least instanceof Bytes bytes ? bytes.prefix(boundLength) : least;
    }

    /** A cut bound is raised to stay above every value. Null when there is nothing left to raise. */
    public @Nullable Object upperBound(Object greatest) {
        Object cut = lowerBound(greatest);
        if (cut.equals(greatest)) {
            return greatest;
        }
        return cut instanceof String text ? raise(text) : raise(((Bytes) cut).array());
    }

    private static @Nullable String raise(String text) {
        int[] points = text.codePoints().toArray();
        for (int i = points.length - 1; i >= 0; i--) {
            if (points[i] < Character.MAX_CODE_POINT) {
                points[i] = points[i] == Character.MIN_SURROGATE - 1 ? Character.MAX_SURROGATE + 1 : points[i] + 1;
                return new String(points, 0, i + 1);
            }
        }
        return null;
    }

    private static @Nullable Bytes raise(byte[] bytes) {
        for (int i = bytes.length - 1; i >= 0; i--) {
            if (bytes[i] != (byte) 0xFF) {
                byte[] raised = Arrays.copyOf(bytes, i + 1);
                raised[i]++;
                return Bytes.wrap(raised);
            }
        }
        return null;
    }
}
