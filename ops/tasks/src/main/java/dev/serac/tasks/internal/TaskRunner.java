package dev.serac.tasks.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.engine.internal.Engine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The port to whatever runs tasks. */
public interface TaskRunner {
    /** Gives the runner for the work on one table. */
    interface Factory {
        Factory LOCAL = (catalog, table, engine) -> new LocalTaskRunner(engine);

        /** @param engine this machine's, on the table's storage */
        TaskRunner runnerFor(Catalog catalog, TableName table, Engine engine);
    }

    /**
     * How work should be cut.
     *
     * @param slots about how many tasks run at once
     * @param bytesEach the most data that one task should read
     */
    record Capacity(int slots, int threadsEach, long bytesEach) {
        /** Whether tasks run on other machines. On one, nothing is gained by cutting work that has its own threads. */
        public boolean isCluster() {
            return bytesEach < Long.MAX_VALUE;
        }
    }

    Capacity capacity();

    /**
     * Runs the tasks, at most so many at once, and hands each one's result to the consumer, once and on the calling thread. After a
     * failure no more tasks start, and it is thrown. The files that a task wrote are gone unless its result was handed over.
     */
    <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results);

    /**
     * Finds files that may be unused. The caller closes the join.
     *
     * @param expected about how many files the table has
     */
    UnusedFileJoin unusedFileJoin(Stream<? extends UnusedFileJoin.Source> candidates, long expected, Progress progress);

    /** The results in the order of the tasks, which must write nothing. */
    default <R> void runInOrder(List<? extends Task<R>> tasks, Progress progress, Consumer<R> results) {
        Map<Integer, R> early = new HashMap<>();
        int[] next = {0};
        run(NumberedTask.all(tasks, false), Integer.MAX_VALUE, progress, done -> {
            early.put(done.number(), done.require());
            for (R result = early.remove(next[0]); result != null; result = early.remove(++next[0])) {
                results.accept(result);
            }
        });
    }
}
