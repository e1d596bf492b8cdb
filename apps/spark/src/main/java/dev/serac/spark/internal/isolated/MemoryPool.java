package dev.serac.spark.internal.isolated;

import dev.serac.error.CancelledException;
import dev.serac.spark.internal.bridge.SeracEntryPoint;

/** Shares an executor's memory overhead among its tasks. Where that is too small for all of them, some wait. Thread-safe. */
final class MemoryPool {
    /** The JVM's own classes, threads and network buffers. */
    private static final long FOR_THE_JVM = 256L << 20;

    /** The engine takes somewhat more than its limit. */
    private static final double ENGINE_SHARE = 0.7;

    private static final long ENOUGH = 256L << 20;
    private static final long LEAST = 64L << 20;
    private static final int POLL_MILLIS = 100;

    private int running;

    static int tasksAtOnce(SeracEntryPoint.Attempt attempt) {
        return (int) Math.max(1, Math.min(attempt.slots(), budget(attempt) / ENOUGH));
    }

    static long bytesEach(SeracEntryPoint.Attempt attempt) {
        return budget(attempt) / tasksAtOnce(attempt);
    }

    synchronized void enter(SeracEntryPoint.Attempt attempt) {
        while (running >= tasksAtOnce(attempt)) {
            if (attempt.killed().getAsBoolean()) {
                throw new CancelledException();
            }
            try {
                wait(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException();
            }
        }
        running++;
    }

    synchronized void leave() {
        running--;
        notifyAll();
    }

    private static long budget(SeracEntryPoint.Attempt attempt) {
        return Math.max(LEAST, (long) ((attempt.memoryBytes() - FOR_THE_JVM) * ENGINE_SHARE));
    }
}
