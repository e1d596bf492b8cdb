package dev.serac.spark.internal.bridge;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;

/** Serac, as Spark's side of the bridge sees it. Thread-safe. */
public interface SeracEntryPoint {
    /**
     * One attempt at a task, and what it may use of its executor.
     *
     * @param memoryBytes the executor's, beyond its heap
     * @param slots how many tasks the executor runs at once
     * @param mayRetry whether Spark tries again when this attempt throws
     */
    @SuppressWarnings("ArrayRecordComponent") // The array's identity tells the runs apart.
    record Attempt(
            byte[] context,
            long memoryBytes,
            int slots,
            int threads,
            Path tempFolder,
            boolean mayRetry,
            BooleanSupplier killed) {}

    /** Runs the command line on the process's own streams, and gives the exit status. */
    int command(Cluster cluster, List<String> arguments);

    int command(Cluster cluster, List<String> arguments, OutputStream out, OutputStream err);

    /** @throws AttemptFailure when another attempt may do better */
    byte[] run(Attempt attempt, byte[] task, Iterator<byte[]> chunks);

    /** @param sink takes chunks, each with its part */
    void emit(Attempt attempt, byte[] source, int parts, ObjIntConsumer<byte[]> sink);
}
