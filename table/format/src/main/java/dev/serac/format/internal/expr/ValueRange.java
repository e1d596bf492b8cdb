package dev.serac.format.internal.expr;

import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one field's values in some rows. Each flag says what may occur.
 *
 * @param others whether there may be values that are neither null nor NaN; the bounds, where known, cover those
 */
public record ValueRange(
        boolean nulls,
        boolean nans,
        boolean others,
        @Nullable Object lower,
        @Nullable Object upper) {
    public static ValueRange of(@Nullable Object value) {
        boolean plain = value != null && !Values.isNaN(value);
        return new ValueRange(value == null, Values.isNaN(value), plain, plain ? value : null, plain ? value : null);
    }

    /** From stored bounds, trusting only what every writer gets right. */
    public static ValueRange stored(
            Type type,
            boolean nulls,
            boolean nans,
            boolean others,
            byte @Nullable [] lowerBytes,
            byte @Nullable [] upperBytes) {
        if (Values.isShape(type)) {
            return new ValueRange(nulls, false, others, BoundingBox.decode(lowerBytes, upperBytes), null);
        }
        Object lower = lowerBytes == null ? null : ValueBytes.decode(type, lowerBytes);
        Object upper = upperBytes == null ? null : ValueBytes.decode(type, upperBytes);
        if (Values.isNaN(lower) || Values.isNaN(upper)) {
            return new ValueRange(nulls, true, others, null, null);
        }
        if (type.kind() == Type.Kind.UUID) {
            // Some writers order each half of a UUID as a signed number. The high halves agree with ours unless they
            // come out reversed.
            boolean both = lower != null && upper != null;
            lower = both && lower instanceof UUID id ? new UUID(id.getMostSignificantBits(), 0) : null;
            upper = both && upper instanceof UUID id ? new UUID(id.getMostSignificantBits(), -1) : null;
        }
        boolean reversed = lower != null && upper != null && Values.compare(lower, upper) > 0;
        return new ValueRange(
                nulls, nans && Values.isFloating(type), others, reversed ? null : lower, reversed ? null : upper);
    }

    public boolean mightMatch(Condition condition) {
        return switch (condition.op()) {
            case IS_NULL -> nulls;
            case NOT_NULL -> nans || others;
            default -> (others && boundsAllow(condition)) || (nans && nanPasses(condition));
        };
    }

    private static boolean nanPasses(Condition condition) {
        boolean listed = condition.values().stream().anyMatch(Values::isNaN);
        return switch (condition.op()) {
            case GE -> true;
            case LE, IN -> listed;
            case GT, NOT_IN -> !listed;
            default -> false;
        };
    }

    private boolean boundsAllow(Condition condition) {
        return switch (condition.op()) {
            case LT -> lower == null || Values.compare(lower, condition.value()) < 0;
            case LE -> lower == null || Values.compare(lower, condition.value()) <= 0;
            case GT -> upper == null || Values.compare(upper, condition.value()) > 0;
            case GE -> upper == null || Values.compare(upper, condition.value()) >= 0;
            case IN -> coversAny(condition.values());
            case NOT_IN ->
                lower == null || upper == null || Values.compare(lower, upper) != 0 || !coversAny(condition.values());
            case STARTS_WITH -> {
                String prefix = (String) condition.value();
                yield (lower == null || ((String) lower).startsWith(prefix) || Values.compare(lower, prefix) < 0)
                        && (upper == null || Values.compare(upper, prefix) >= 0);
            }
            case NOT_STARTS_WITH ->
                !(lower instanceof String low
                        && upper instanceof String high
                        && low.startsWith((String) condition.value())
                        && high.startsWith((String) condition.value()));
            case INTERSECTS -> !(lower instanceof BoundingBox box) || box.intersects((BoundingBox) condition.value());
            case TRANSFORMED ->
                ((TransformCondition) condition.value())
                        .allows(condition.field().type(), lower, upper);
            case IS_NULL, NOT_NULL -> true;
        };
    }

    private boolean coversAny(List<Object> values) {
        for (Object value : values) {
            if (!Values.isNaN(value)
                    && (lower == null || Values.compare(lower, value) <= 0)
                    && (upper == null || Values.compare(upper, value) >= 0)) {
                return true;
            }
        }
        return false;
    }
}
