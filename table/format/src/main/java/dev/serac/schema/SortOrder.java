package dev.serac.schema;

import java.util.List;

/** The order of rows within a table's files. */
public record SortOrder(int id, List<SortField> fields) {
    public static final SortOrder UNSORTED = new SortOrder(0, List.of());

    public SortOrder {
        fields = List.copyOf(fields);
    }

    public boolean isUnsorted() {
        return fields.isEmpty();
    }
}
