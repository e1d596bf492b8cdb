package dev.serac.format.internal.metadata;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition of one spec: internal values in the order of the spec's fields. */
public record Partition(int specId, List<@Nullable Object> values) {
    public Partition {
        values = Collections.unmodifiableList(new ArrayList<>(values));
    }

    public @Nullable Object get(int position) {
        return values.get(position);
    }
}
