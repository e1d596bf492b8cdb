package dev.serac.transfer.internal.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The named values of a row, or of an object within it. */
public record Members(List<String> keys, List<@Nullable Object> values) {
    /** With further cells. Empty text is null. */
    public Members with(Map<String, String> constants) {
        if (constants.isEmpty()) {
            return this;
        }
        Members all = new Members(new ArrayList<>(keys), new ArrayList<>(values));
        constants.forEach((key, text) -> {
            all.keys.add(key);
            all.values.add(text.isEmpty() ? null : new Cell(text));
        });
        return all;
    }
}
