package dev.serac.schema;

import java.util.List;

/** One key of a table's sort order. */
public record SortField(List<Integer> sourceIds, Transform transform, boolean ascending, boolean nullsFirst) {
    public SortField {
        sourceIds = List.copyOf(sourceIds);
    }

    public int sourceId() {
        return sourceIds.get(0);
    }
}
