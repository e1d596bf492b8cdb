package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.Environment;
import dev.serac.error.CancelledException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/** Threads that wait on the network. They are apart from the engine's, whose tasks wait for these. */
final class NetworkThreads implements AutoCloseable {
    private static final int THREADS = 16;

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            THREADS, THREADS, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Environment.daemons("serac-storage"));

    NetworkThreads() {
        pool.allowCoreThreadTimeOut(true);
    }

    /** Runs the work for each index, the caller among the threads. After a failure none starts, and none is still running. */
    void forEach(int count, int mostAtOnce, IntConsumer work) {
        AtomicInteger next = new AtomicInteger();
        AtomicReference<RuntimeException> failure = new AtomicReference<>();
        Thread caller = Thread.currentThread();
        Runnable drain = () -> {
            try {
                for (int i = next.getAndIncrement(); i < count && failure.get() == null; i = next.getAndIncrement()) {
                    if (i > 0 && caller.isInterrupted()) {
                        throw new CancelledException();
                    }
                    work.accept(i);
                }
            } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
            }
        };
        List<CompletableFuture<Void>> helpers = new ArrayList<>();
        for (int i = 1; i < Math.min(count, mostAtOnce); i++) {
            helpers.add(CompletableFuture.runAsync(drain, pool));
        }
        drain.run();
        helpers.forEach(CompletableFuture::join);
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
