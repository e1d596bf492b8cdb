package dev.serac.format.internal.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;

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
        Long values = valueCounts.get(field.id());
        Long nulls = nullCounts.get(field.id());
        Long nans = nanCounts.get(field.id());
        Bytes lower = lowerBounds.get(field.id());
        Bytes upper = upperBounds.get(field.id());
        boolean allNull = values != null && values.equals(nulls);
        boolean others = lower != null
                || values == null
                || values > requireNonNullElse(nulls, 0L) + requireNonNullElse(nans, 0L);
        return ValueRange.stored(
                field.type(),
                nulls == null || nulls != 0,
                nans == null ? !allNull : nans != 0,
                others,
                lower == null ? null : lower.array(),
                upper == null ? null : upper.array());
    }
}
