package dev.serac.maintenance.internal;

import java.util.List;
import java.util.function.Consumer;

/** The port to whatever runs tasks. */
public interface TaskRunner {
    /**
     * Runs the tasks, at most so many at once, and hands each result to the consumer on the calling thread. After a failure no
     * more tasks start; the results of those under way are still handed over, so that the caller can clean up, and then it is thrown.
     */
    <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results);
}
