package dev.serac.format.internal.metrics;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An immutable map from field ids, in two arrays, since a plan holds millions of these. */
public final class SortedIdMap<V> {
    private static final SortedIdMap<?> EMPTY = new SortedIdMap<>(new int[0], new Object[0]);

    private final int[] ids;
    private final Object[] values;

    private SortedIdMap(int[] ids, Object[] values) {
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
        return new SortedIdMap<>(ids, sorted.values().toArray());
    }

    /** Makes one map after another. Those with the same ids share them. */
    public static final class Builder<V> {
        private int[] ids = new int[8];
        private Object[] values = new Object[8];
        private int size;
        private int[] lastIds = new int[0];
        private boolean sorted = true;
        private boolean asLast = true;

        /** In any order. Of two values for an id, the later stays. */
        public void put(int id, V value) {
            if (size == ids.length) {
                ids = Arrays.copyOf(ids, 2 * size);
                values = Arrays.copyOf(values, 2 * size);
            }
            sorted &= size == 0 || ids[size - 1] < id;
            asLast &= size < lastIds.length && lastIds[size] == id;
            ids[size] = id;
            values[size++] = value;
        }

        /** Gives what was put, and starts again. */
        public SortedIdMap<V> drain() {
            if (size == 0) {
                return empty();
            }
            if (!asLast || size != lastIds.length) {
                lastIds = Arrays.copyOf(ids, size);
            }
            SortedIdMap<V> map = new SortedIdMap<>(lastIds, Arrays.copyOf(values, size));
            SortedIdMap<V> result = sorted ? map : of(map.toMap());
            size = 0;
            sorted = true;
            asLast = true;
            return result;
        }
    }

    public @Nullable V get(int id) {
        int index = Arrays.binarySearch(ids, id);
        return index < 0 ? null : valueAt(index);
    }

    public int size() {
        return ids.length;
    }

    public int idAt(int index) {
        return ids[index];
    }

    @SuppressWarnings("unchecked") // Only values of that type are put in.
    public V valueAt(int index) {
        return (V) values[index];
    }

    public Map<Integer, V> toMap() {
        Map<Integer, V> map = new TreeMap<>();
        for (int i = 0; i < ids.length; i++) {
            map.put(ids[i], valueAt(i));
        }
        return map;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SortedIdMap<?> map && Arrays.equals(ids, map.ids) && Arrays.equals(values, map.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
