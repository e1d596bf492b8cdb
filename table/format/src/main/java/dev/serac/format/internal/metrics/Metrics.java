package dev.serac.format.internal.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import org.jspecify.annotations.Nullable;

/** The statistics of one file, by field id. What is missing is unknown. */
public record Metrics(
        SortedIdMap<Long> columnSizes,
        SortedIdMap<Long> valueCounts,
        SortedIdMap<Long> nullCounts,
        SortedIdMap<Long> nanCounts,
        SortedIdMap<Bytes> lowerBounds,
        SortedIdMap<Bytes> upperBounds) {
    public static final Metrics NONE = new Metrics(
            SortedIdMap.empty(),
            SortedIdMap.empty(),
            SortedIdMap.empty(),
            SortedIdMap.empty(),
            SortedIdMap.empty(),
            SortedIdMap.empty());

    public ValueRange range(Field field) {
        Bytes lower = lowerBounds.get(field.id());
        Bytes upper = upperBounds.get(field.id());
        return range(
                field.type(),
                requireNonNullElse(valueCounts.get(field.id()), -1L),
                requireNonNullElse(nullCounts.get(field.id()), -1L),
                requireNonNullElse(nanCounts.get(field.id()), -1L),
                lower == null ? null : lower.array(),
                upper == null ? null : upper.array());
    }

    /** A count below zero is unknown. */
    public static ValueRange range(
            Type type, long values, long nulls, long nans, byte @Nullable [] lower, byte @Nullable [] upper) {
        boolean allNull = values >= 0 && values == nulls;
        boolean others = lower != null || values < 0 || values > Math.max(nulls, 0) + Math.max(nans, 0);
        return ValueRange.stored(type, nulls != 0, nans < 0 ? !allNull : nans != 0, others, lower, upper);
    }
}
