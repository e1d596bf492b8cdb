package dev.serac.format.internal.manifest;

import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Type;
import org.jspecify.annotations.Nullable;

/** The range of one partition field over a manifest's files. */
public record PartitionSummary(
        boolean containsNull,
        @Nullable Boolean containsNan,
        @Nullable Bytes lower,
        @Nullable Bytes upper) {
    public ValueRange range(Type type) {
        boolean nans = containsNan == null || containsNan;
        // No bounds mean that every value is null or NaN. Where that cannot be, the writer left them out.
        boolean others = lower != null || upper != null || !(containsNull || Boolean.TRUE.equals(containsNan));
        return ValueRange.stored(
                type,
                containsNull,
                nans,
                others,
                lower == null ? null : lower.array(),
                upper == null ? null : upper.array());
    }
}
