package dev.serac.spark.internal.host;

import static java.util.Objects.requireNonNull;

import dev.serac.spark.internal.bridge.Cluster;
import dev.serac.spark.internal.bridge.SeracEntryPoint;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Keeps chunks in Spark's shuffle files, which it makes again when their executor is lost. */
final class SparkShuffle implements Cluster.Shuffle {
    private final SparkCluster cluster;
    private final Broadcast<byte[]> context;
    private final int parts;
    private @Nullable JavaPairRDD<Integer, byte[]> chunks;

    SparkShuffle(SparkCluster cluster, Broadcast<byte[]> context, int parts) {
        this.cluster = cluster;
        this.context = context;
        this.parts = parts;
    }

    @Override
    public CompletableFuture<?> add(String label, List<byte[]> sources) {
        JavaPairRDD<Integer, byte[]> more = Isolation.callHost(() -> cluster.spark()
                .parallelize(new ArrayList<>(sources), sources.size())
                .flatMapToPair(emitting(TaskResources.of(cluster.spark().sc()), context, parts))
                .partitionBy(new HashPartitioner(parts)));
        chunks = chunks == null ? more : chunks.union(more);
        // Asking for any part runs all the sources.
        return cluster.submit(
                label, () -> more.mapPartitions(part -> List.of(new byte[0]).iterator()), 0, 1, (none, part) -> {});
    }

    @Override
    public CompletableFuture<?> read(
            String label, byte[] task, int fromPart, int toPart, ObjIntConsumer<byte[]> results) {
        JavaPairRDD<Integer, byte[]> all = requireNonNull(chunks);
        if (all.getNumPartitions() != parts) {
            throw new IllegalStateException("Spark did not join the parts of two shuffles.");
        }
        return cluster.submit(
                label,
                () -> all.mapPartitions(reading(TaskResources.of(cluster.spark().sc()), context, task)),
                fromPart,
                toPart,
                results);
    }

    private static PairFlatMapFunction<byte[], Integer, byte[]> emitting(
            TaskResources allowance, Broadcast<byte[]> context, int parts) {
        return source -> {
            SeracEntryPoint.Attempt attempt = allowance.attempt(context);
            ChunkSpool spool = new ChunkSpool(attempt.tempFolder());
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> spool.close());
            Isolation.call(serac -> {
                serac.emit(attempt, source, parts, spool::add);
                return spool;
            });
            return spool.chunks();
        };
    }

    private static FlatMapFunction<Iterator<Tuple2<Integer, byte[]>>, byte[]> reading(
            TaskResources allowance, Broadcast<byte[]> context, byte[] task) {
        return part -> {
            SeracEntryPoint.Attempt attempt = allowance.attempt(context);
            Iterator<byte[]> values = new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return Isolation.callHost(part::hasNext);
                }

                @Override
                public byte[] next() {
                    return Isolation.callHost(part::next)._2();
                }
            };
            byte[] reply = Isolation.call(serac -> serac.run(attempt, task, values));
            return List.of(reply).iterator();
        };
    }
}
