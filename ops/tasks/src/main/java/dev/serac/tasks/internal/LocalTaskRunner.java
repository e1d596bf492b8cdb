package dev.serac.tasks.internal;

import dev.serac.engine.internal.Engine;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs tasks on threads of its own, so that they may use the environment's executor. */
public record LocalTaskRunner(Engine engine) implements TaskRunner {
    @Override
    public Capacity capacity() {
        return new Capacity(engine.settings().threads(), 1, Long.MAX_VALUE);
    }

    @Override
    public UnusedFileJoin unusedFileJoin(
            Stream<? extends UnusedFileJoin.Source> candidates, long expected, Progress progress) {
        return LocalUnusedFileJoin.of(this, candidates, progress);
    }

    @Override
    public <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results) {
        int width = Math.max(1, Math.min(mostAtOnce, engine.settings().threads()));
        ExecutorService threads = Executors.newFixedThreadPool(width);
        ExecutorCompletionService<R> finished = new ExecutorCompletionService<>(threads);
        Iterator<? extends Task<R>> waiting = tasks.iterator();
        RuntimeException failure = null;
        try {
            for (int running = 0; running > 0 || (failure == null && waiting.hasNext()); running--) {
                for (; failure == null && running < width && waiting.hasNext(); running++) {
                    Task<R> task = waiting.next();
                    Future<R> unused = finished.submit(() -> {
                        progress.checkNotCancelled();
                        return task.run(engine, progress);
                    });
                }
                try {
                    results.accept(next(finished, progress));
                } catch (RuntimeException e) {
                    failure = failure == null ? e : failure;
                }
            }
        } finally {
            threads.shutdown();
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static <R> R next(ExecutorCompletionService<R> finished, Progress progress) {
        while (true) {
            try {
                return finished.take().get();
            } catch (InterruptedException e) {
                progress.cancel();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure
                        ? failure
                        : new IllegalStateException(e.getCause());
            }
        }
    }
}
