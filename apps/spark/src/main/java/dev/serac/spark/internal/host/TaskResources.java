package dev.serac.spark.internal.host;

import dev.serac.spark.internal.bridge.SeracEntryPoint;
import java.io.Serializable;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * What Spark's settings grant a task.
 *
 * @param overheadBytes an executor's memory beyond its heap
 * @param cores an executor's; 0 when it takes all of its machine's
 * @param retries how often an attempt that meets an error of storage is made again
 */
record TaskResources(long overheadBytes, int cores, int threads, int retries) implements Serializable {
    private static final int MOST_RETRIES = 2;

    static TaskResources of(SparkContext spark) {
        SparkConf conf = spark.getConf();
        long overheadMb = conf.contains("spark.executor.memoryOverhead")
                ? conf.getSizeAsMb("spark.executor.memoryOverhead")
                : Math.max(conf.getSizeAsMb("spark.executor.minMemoryOverhead", "384m"), (long)
                        (conf.getSizeAsMb("spark.executor.memory", "1g")
                                * conf.getDouble("spark.executor.memoryOverheadFactor", 0.1)));
        int cores = spark.isLocal()
                ? spark.defaultParallelism()
                : conf.getInt("spark.executor.cores", spark.master().startsWith("spark:") ? 0 : 1);
        // A local master ignores the setting, and takes the number only as in local[2,4].
        int failures = spark.isLocal()
                ? Integer.parseInt(spark.master().contains(",") ? spark.master().replaceAll(".*,|\\D", "") : "1")
                : conf.getInt("spark.task.maxFailures", 4);
        int retries = Math.min(MOST_RETRIES, failures - 1);
        return new TaskResources(overheadMb << 20, cores, conf.getInt("spark.task.cpus", 1), retries);
    }

    /** On an executor, for the calling thread's task. */
    SeracEntryPoint.Attempt attempt(Broadcast<byte[]> context) {
        TaskContext task = TaskContext.get();
        return new SeracEntryPoint.Attempt(
                context.value(),
                overheadBytes,
                Math.max(1, (cores > 0 ? cores : Runtime.getRuntime().availableProcessors()) / threads),
                threads,
                LocalFolders.pick(task.taskAttemptId()),
                task.attemptNumber() < retries,
                task::isInterrupted);
    }
}
