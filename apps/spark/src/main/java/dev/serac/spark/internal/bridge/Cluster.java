package dev.serac.spark.internal.bridge;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;

/** What the driver asks of Spark. Cancelling a future stops its job. One thread uses it. */
public interface Cluster {
    /** @param bytesEach the most data that one task should read */
    record Size(int slots, int threadsEach, long bytesEach) {}

    /** Bytes that reach each executor once, apart from any task's description. */
    interface Shared extends AutoCloseable {
        @Override
        void close();
    }

    /** Chunks of bytes, gathered by part on the executors. Spark deletes them when nothing refers to this any more. */
    interface Shuffle {
        /** Has {@link SeracEntryPoint#emit} run on each source, and keeps what it gives. */
        CompletableFuture<?> add(String label, List<byte[]> sources);

        /** Has {@link SeracEntryPoint#run} run on the chunks of each of these parts. Results are numbered from 0. */
        CompletableFuture<?> read(String label, byte[] task, int fromPart, int toPart, ObjIntConsumer<byte[]> results);
    }

    /** @throws SetUpFailure on the first call, which starts Spark */
    Size size();

    Shared share(byte[] context);

    /** Has {@link SeracEntryPoint#run} run on each task. Results come on any thread, with the task's place in the list. */
    CompletableFuture<?> run(String label, Shared context, List<byte[]> tasks, ObjIntConsumer<byte[]> results);

    Shuffle shuffle(Shared context, int parts);
}
