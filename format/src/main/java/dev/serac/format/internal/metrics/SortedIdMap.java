package dev.serac.format.internal.metrics;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable map from field ids, in two arrays, since a plan holds millions of these. */
public final class SortedIdMap<V> {
    private static final SortedIdMap<?> EMPTY = new SortedIdMap<>(new int[0], List.of());

    private final int[] ids;
    private final List<V> values;

    private SortedIdMap(int[] ids, List<V> values) {
        this.ids = ids;
        this.values = values;
    }

    @SuppressWarnings("unchecked") // It holds no value of any type.
    public static <V> SortedIdMap<V> empty() {
        return (SortedIdMap<V>) EMPTY;
    }

    public static <V> SortedIdMap<V> of(Map<Integer, V> entries) {
        if (entries.isEmpty()) {
            return empty();
        }
        Map<Integer, V> sorted = entries instanceof TreeMap ? entries : new TreeMap<>(entries);
        int[] ids = new int[sorted.size()];
        int index = 0;
        for (int id : sorted.keySet()) {
            ids[index++] = id;
        }
        return new SortedIdMap<>(ids, List.copyOf(sorted.values()));
    }

    public @Nullable V get(int id) {
        int index = Arrays.binarySearch(ids, id);
        return index < 0 ? null : values.get(index);
    }

    public int size() {
        return ids.length;
    }

    public int idAt(int index) {
        return ids[index];
    }

    public V valueAt(int index) {
        return values.get(index);
    }

    public Map<Integer, V> toMap() {
        Map<Integer, V> map = new TreeMap<>();
        for (int i = 0; i < ids.length; i++) {
            map.put(ids[i], values.get(i));
        }
        return map;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SortedIdMap<?> map && Arrays.equals(ids, map.ids) && values.equals(map.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
