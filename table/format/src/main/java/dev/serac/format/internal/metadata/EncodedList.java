package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * The JSON of a list's immutable items, as they were last written. The versions of a table share one, so a commit encodes only the
 * items that it adds. Thread-safe.
 */
final class EncodedList<T> {
    private record Written<T>(List<T> items, List<Json.Encoded> json) {}

    private volatile Written<T> last = new Written<>(List.of(), List.of());

    /** @param treeOf must give the same for an item at each call */
    @SuppressWarnings("ReferenceEquality") // Comparing the contents would take as long as encoding them.
    List<Json.Encoded> encode(Collection<T> items, Function<T, Object> treeOf) {
        Written<T> before = last;
        List<T> current = new ArrayList<>(items);
        List<Json.Encoded> json = new ArrayList<>(current.size());
        int match = 0;
        for (T item : current) {
            // Commits remove items anywhere but add them only at the end, so one pass finds all that stay.
            while (match < before.items.size() && before.items.get(match) != item) {
                match++;
            }
            json.add(match < before.items.size() ? before.json.get(match) : new Json.Encoded(treeOf.apply(item)));
        }
        last = new Written<>(current, json);
        return json;
    }
}
