package dev.serac.spark.internal.host;

import dev.serac.spark.internal.bridge.Cluster;
import dev.serac.spark.internal.bridge.SeracEntryPoint;
import dev.serac.spark.internal.bridge.SetUpFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The cluster behind a Spark session, which is asked for only when there is work for it. */
public final class SparkCluster implements Cluster {
    private static final String TASK_BYTES = "spark.serac.task.maxBytes";
    private static final String DESCRIPTION = "spark.job.description";

    private record Context(Broadcast<byte[]> broadcast) implements Shared {
        @Override
        public void close() {
            if (broadcast.isValid() && SparkEnv.get() != null && !SparkEnv.get().isStopped()) {
                broadcast.destroy();
            }
        }
    }

    private final Supplier<SparkSession> starter;
    private @Nullable SparkSession session;

    public SparkCluster(Supplier<SparkSession> starter) {
        this.starter = starter;
    }

    /** Starts the session. Null where the cluster manager counts no attempts. */
    public @Nullable String attemptId() {
        Option<String> id = spark().sc().applicationAttemptId();
        return id.isDefined() ? id.get() : null;
    }

    @Override
    public Size size() {
        int threads = spark().getConf().getInt("spark.task.cpus", 1);
        return new Size(Math.max(1, spark().defaultParallelism() / threads), threads, taskBytes());
    }

    @Override
    public Shared share(byte[] context) {
        return new Context(Isolation.callHost(() -> spark().broadcast(context)));
    }

    @Override
    public CompletableFuture<?> run(String label, Shared context, List<byte[]> tasks, ObjIntConsumer<byte[]> results) {
        Broadcast<byte[]> shared = ((Context) context).broadcast;
        TaskResources allowance = TaskResources.of(spark().sc());
        return submit(
                label,
                () -> spark().parallelize(new ArrayList<>(tasks), tasks.size()).map(task -> {
                    SeracEntryPoint.Attempt attempt = allowance.attempt(shared);
                    return Isolation.call(serac -> serac.run(attempt, task, Collections.emptyIterator()));
                }),
                0,
                tasks.size(),
                results);
    }

    @Override
    public Shuffle shuffle(Shared context, int parts) {
        return new SparkShuffle(this, ((Context) context).broadcast, parts);
    }

    JavaSparkContext spark() {
        return JavaSparkContext.fromSparkContext(session().sparkContext());
    }

    /** Computes some partitions, which have one element each. Unlike a collect, it hands each over as it is done. */
    CompletableFuture<?> submit(
            String label, Supplier<JavaRDD<byte[]>> rdd, int from, int to, ObjIntConsumer<byte[]> results) {
        SparkContext spark = spark().sc();
        String description = spark.getLocalProperty(DESCRIPTION);
        spark.setJobDescription("Serac: " + label);
        try {
            SimpleFutureAction<Boolean> job = Isolation.callHost(() -> spark.submitJob(
                    rdd.get().rdd(),
                    new First(),
                    CollectionConverters.asScala(IntStream.range(from, to)
                                    .<Object>mapToObj(i -> i)
                                    .toList())
                            .toSeq(),
                    (index, result) -> {
                        results.accept(result, (Integer) index);
                        return BoxedUnit.UNIT;
                    },
                    () -> true));
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            job.onComplete(
                    outcome -> outcome.isSuccess()
                            ? ended.complete(true)
                            : ended.completeExceptionally(outcome.failed().get()),
                    ExecutionContext.fromExecutor(Runnable::run));
            CompletableFuture<?> unused = ended.whenComplete((done, failure) -> {
                if (ended.isCancelled()) {
                    job.cancel();
                }
            });
            return ended;
        } finally {
            spark.setJobDescription(description);
        }
    }

    private long taskBytes() {
        String size = Isolation.callHost(() -> session().conf().get(TASK_BYTES, "4g"));
        try {
            long bytes = JavaUtils.byteStringAsBytes(size);
            if (bytes > 0 && bytes < Long.MAX_VALUE) {
                return bytes;
            }
        } catch (IllegalArgumentException noSize) {
            // It is refused below.
        }
        throw new SetUpFailure(TASK_BYTES + " must be a size above 0, such as 4g, and not '" + size + "'.", null);
    }

    private SparkSession session() {
        try {
            session = session != null ? session : Isolation.callHost(starter);
            return session;
        } catch (Exception e) {
            // Scala throws checked exceptions without declaring them.
            throw new SetUpFailure(
                    "Spark did not start: " + e.getMessage() + ". Check --master and Spark's settings.", e);
        }
    }

    private static final class First extends AbstractFunction1<scala.collection.Iterator<byte[]>, byte[]>
            implements Serializable {
        private static final long serialVersionUID = 1L;

        @Override
        public byte[] apply(scala.collection.Iterator<byte[]> partition) {
            return partition.next();
        }
    }
}
