package dev.serac.explorer.internal.view;

import dev.serac.format.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of a long list that one answer holds. */
public record ListPage(int offset, int size) {
    /** The page that holds a position. */
    public static ListPage around(int position, int size) {
        return new ListPage(Math.max(0, position) / size * size, size);
    }

    public boolean holds(long position) {
        return position >= offset && position - offset < size;
    }

    /** @param item gives the JSON of the item at a position */
    public Map<String, @Nullable Object> of(int total, IntFunction<?> item) {
        return page(
                total,
                IntStream.range(offset, (int) Math.min(total, (long) offset + size))
                        .mapToObj(item)
                        .toList());
    }

    public Map<String, @Nullable Object> page(long total, List<?> items) {
        return Json.object("total", total, "offset", offset, "size", size, "items", items);
    }
}
