package dev.serac.schema;

import java.util.List;

/** One value of a partition. Only transforms that Serac does not know have more than one source. */
public record PartitionField(List<Integer> sourceIds, int id, String name, Transform transform) {
    public PartitionField {
        sourceIds = List.copyOf(sourceIds);
    }

    public int sourceId() {
        return sourceIds.get(0);
    }
}
