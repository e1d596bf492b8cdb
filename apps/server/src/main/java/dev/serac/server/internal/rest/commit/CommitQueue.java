package dev.serac.server.internal.rest.commit;

import dev.serac.server.internal.rest.store.RestErrors;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commits that wait for one table, in order. The first one's thread takes those behind it along, so that a busy table needs one
 * metadata file and one swap for many commits.
 */
final class CommitQueue<T> {
    private static final int MAX_BATCH = 64;
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private static final class Place<T> {
        final @Nullable T item;
        final Condition changed;
        boolean taken;
        boolean done;

        Place(@Nullable T item, Condition changed) {
            this.item = item;
            this.changed = changed;
        }
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Place<T>> places = new ArrayDeque<>();

    /** Returns when the work has run on a batch that holds the item, on this thread or on another. */
    void together(T item, Consumer<List<T>> work) {
        run(new Place<>(item, lock.newCondition()), work);
    }

    void alone(Runnable work) {
        run(new Place<>(null, lock.newCondition()), none -> work.run());
    }

    private void run(Place<T> own, Consumer<List<T>> work) {
        List<Place<T>> batch = awaitBatch(own);
        if (batch.isEmpty()) {
            return;
        }
        try {
            work.accept(batch.stream()
                    .flatMap(place -> Stream.ofNullable(place.item))
                    .toList());
        } finally {
            finish(batch);
        }
    }

    /** Empty when another thread has done the work. */
    private List<Place<T>> awaitBatch(Place<T> own) {
        lock.lock();
        try {
            places.add(own);
            long left = MAX_WAIT.toNanos();
            while (!own.done && places.peek() != own) {
                if (own.taken) {
                    own.changed.awaitUninterruptibly();
                } else if (left > 0) {
                    left = await(own, left);
                } else {
                    places.remove(own);
                    throw RestErrors.conflict(
                            "The commit waited too long behind others. Nothing was changed; try again.");
                }
            }
            List<Place<T>> batch = own.done
                    ? List.of()
                    : own.item == null
                            ? List.of(own)
                            : places.stream()
                                    .takeWhile(place -> place.item != null)
                                    .limit(MAX_BATCH)
                                    .toList();
            batch.forEach(place -> place.taken = true);
            return batch;
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private static long await(Place<?> own, long nanos) {
        try {
            return own.changed.awaitNanos(nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 0;
        }
    }

    private void finish(List<Place<T>> batch) {
        lock.lock();
        try {
            for (Place<T> place : batch) {
                places.remove();
                place.done = true;
                place.changed.signal();
            }
            if (!places.isEmpty()) {
                places.element().changed.signal();
            }
        } finally {
            lock.unlock();
        }
    }
}
