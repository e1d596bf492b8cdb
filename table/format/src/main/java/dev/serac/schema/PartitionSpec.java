package dev.serac.schema;

import java.util.List;

/** How a table's rows are divided among files. */
public record PartitionSpec(int id, List<PartitionField> fields) {
    public PartitionSpec {
        fields = List.copyOf(fields);
    }

    public boolean isUnpartitioned() {
        return fields.stream().allMatch(field -> field.transform().equals(Transform.VOID));
    }
}
