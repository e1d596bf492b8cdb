package dev.serac.format.internal.metadata;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table after one commit.
 *
 * @param manifestList null only in old version 1 tables, which list {@code manifests} in place
 * @param summary holds the operation too
 * @param rowIds null before version 3
 * @param unknownFields what a newer writer added, kept for it
 */
public record Snapshot(
        long id,
        @Nullable Long parentId,
        long sequenceNumber,
        long timestampMs,
        @Nullable String manifestList,
        List<String> manifests,
        Map<String, String> summary,
        @Nullable Integer schemaId,
        @Nullable RowIds rowIds,
        Map<String, @Nullable Object> unknownFields) {

    /** The row ids that a snapshot took from the table. */
    public record RowIds(long first, long count) {}

    /** What a snapshot did to the table. */
    public enum Operation {
        APPEND,
        REPLACE,
        OVERWRITE,
        DELETE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public @Nullable String operation() {
        return summary.get("operation");
    }

    public boolean is(Operation operation) {
        return operation.toString().equals(operation());
    }

    /** A count from the summary, where the writer left one. */
    public @Nullable Long count(String name) {
        try {
            return Long.valueOf(summary.getOrDefault(name, ""));
        } catch (NumberFormatException absent) {
            return null;
        }
    }
}
