package dev.serac.core.internal;

import dev.serac.error.CancelledException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Time, chance and threads. They are passed in, so that a seeded simulation can replay a run.
 *
 * @param parallelism how many pieces of one job may be on the executor at once
 * @param notices takes what the user should know but that is no failure
 */
public record Environment(
        Clock clock,
        Supplier<UUID> ids,
        Consumer<Duration> sleeper,
        Executor executor,
        int parallelism,
        Consumer<String> notices) {

    public static Environment system(Executor executor, int parallelism, Consumer<String> notices) {
        return new Environment(Clock.systemUTC(), UUID::randomUUID, Environment::sleep, executor, parallelism, notices);
    }

    /** The same time and chance, with other threads. */
    public Environment on(Executor threads, int atOnce) {
        return new Environment(clock, ids, sleeper, threads, atOnce, notices);
    }

    /** For work that waits for the shared threads, and so must not run on one. */
    public static Executor ownThread(String name) {
        return work -> daemons(name).newThread(work).start();
    }

    /** Threads that do not keep the process alive. */
    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Waits for work on another thread, and fails as it did. */
    public static <R> R await(CompletableFuture<R> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    public long nowMs() {
        return clock.millis();
    }

    public UUID newId() {
        return ids.get();
    }

    /** A random number that is not negative. */
    public long randomLong() {
        UUID id = newId();
        return (id.getMostSignificantBits() ^ id.getLeastSignificantBits()) & Long.MAX_VALUE;
    }

    /** Maps in parallel, in order, and only a few items ahead of the consumer. The work must not itself wait for the executor. */
    public <T, R> Stream<R> map(List<T> items, Function<T, R> work) {
        if (items.size() < 2 || parallelism < 2) {
            return items.stream().map(work);
        }
        Iterator<R> results = new Iterator<>() {
            private final Iterator<T> waiting = items.iterator();
            private final Deque<CompletableFuture<R>> running = new ArrayDeque<>();

            @Override
            public boolean hasNext() {
                return waiting.hasNext() || !running.isEmpty();
            }

            @Override
            public R next() {
                while (waiting.hasNext() && running.size() < 2 * parallelism) {
                    T item = waiting.next();
                    running.add(CompletableFuture.supplyAsync(() -> work.apply(item), executor));
                }
                try {
                    return await(running.remove());
                } catch (RuntimeException | Error e) {
                    // Nothing may still be running when the caller cleans up after the failure.
                    running.forEach(
                            other -> other.handle((result, failure) -> true).join());
                    throw e;
                }
            }
        };
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(results, Spliterator.ORDERED), false);
    }

    /** Waits in real time. An interrupt cancels the work. */
    public static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }
}
