package dev.serac.transfer.internal.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The named values of a row, or of an object within it. */
public record NamedValues(List<String> keys, List<@Nullable Object> values) {
    /** With further cells. Empty text is null. */
    public NamedValues with(Map<String, String> constants) {
        if (constants.isEmpty()) {
            return this;
        }
        NamedValues all = new NamedValues(new ArrayList<>(keys), new ArrayList<>(values));
        constants.forEach((key, text) -> {
            all.keys.add(key);
            all.values.add(text.isEmpty() ? null : new Cell(text));
        });
        return all;
    }
}
