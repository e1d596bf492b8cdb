package dev.serac.format.internal.metrics;

import org.jspecify.annotations.Nullable;

/**
 * What a writer or a footer knows of one column of a file, before the table's metrics mode applies. Null is unknown.
 *
 * @param least an internal value at or below every value that is not null or NaN; for shapes, their {@link BoundingBox}
 */
public record ColumnStats(
        @Nullable Long size,
        @Nullable Long values,
        @Nullable Long nulls,
        @Nullable Long nans,
        @Nullable Object least,
        @Nullable Object greatest) {}
