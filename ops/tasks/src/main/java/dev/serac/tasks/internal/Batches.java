package dev.serac.tasks.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Divides work, in order, into pieces of about one size. */
public final class Batches {
    private Batches() {}

    public static <T> List<List<T>> of(Collection<T> items, int size) {
        return of(items, item -> 1, size);
    }

    /** Takes from the stream only as the batches are asked for. */
    public static <T> Stream<List<T>> stream(Stream<? extends T> items, int size) {
        Iterator<? extends T> rest = items.iterator();
        return Stream.<List<T>>generate(() -> {
                    List<T> batch = new ArrayList<>();
                    while (batch.size() < size && rest.hasNext()) {
                        batch.add(rest.next());
                    }
                    return batch;
                })
                .takeWhile(batch -> !batch.isEmpty());
    }

    /** A batch ends with the item that makes it reach the weight. */
    public static <T> List<List<T>> of(Collection<T> items, ToLongFunction<T> weightOf, long weight) {
        List<List<T>> batches = new ArrayList<>();
        long filled = weight;
        for (T item : items) {
            if (filled >= weight) {
                batches.add(new ArrayList<>());
                filled = 0;
            }
            batches.get(batches.size() - 1).add(item);
            filled += weightOf.applyAsLong(item);
        }
        return batches;
    }
}
