package dev.serac.interop.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.spark.internal.bridge.Cluster;
import dev.serac.spark.internal.isolated.ClusterRunner;
import dev.serac.tasks.internal.NumberedTask;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SparkRunnerTest extends TaskRunnerContract {
    private static final Semaphore MAY_GO_ON = new Semaphore(0);

    @Override
    TaskRunner.Factory runners(ConfiguredCatalogs catalogs) {
        return ClusterRunner.factory(EmbeddedSpark.cluster(), catalogs);
    }

    /** Its first two attempts end after their write with no chance to clean up, as in an executor that dies. */
    record Doomed(Write write) implements Task<String> {
        @Override
        public String run(Engine engine, Progress progress) {
            String file = write.run(engine, progress);
            if (STARTED.get() <= 2) {
                throw new AssertionError("lost");
            }
            return file;
        }

        @Override
        public Optional<TableMetadata> writesFor() {
            return write.writesFor();
        }
    }

    /** Gives the number of the attempt that succeeded. */
    record Unlucky(int failures) implements Task<Integer> {
        @Override
        public Integer run(Engine engine, Progress progress) {
            if (STARTED.incrementAndGet() <= failures) {
                throw new StorageException("The disk is full.", null);
            }
            return STARTED.get();
        }
    }

    /** It writes only when the test lets it, whatever has become of its run. */
    record Straggler(Write write) implements Task<String> {
        @Override
        public String run(Engine engine, Progress progress) {
            STARTED.incrementAndGet();
            MAY_GO_ON.acquireUninterruptibly();
            return write.run(engine, progress);
        }

        @Override
        public Optional<TableMetadata> writesFor() {
            return write.writesFor();
        }
    }

    @Test
    void whatLostAttemptsWroteIsRemoved() {
        List<String> results = new ArrayList<>();

        runner.run(List.of(new Doomed(new Write(table, ""))), 1, Progress.silent(), results::add);

        assertThat(STARTED).hasValue(3);
        assertThat(written()).hasSize(1).isEqualTo(results);
    }

    @Test
    void aTaskThatSucceedsTwiceCountsOnce() {
        Cluster twice = withRun((spark, label, context, tasks, replies) -> spark.run(
                label,
                context,
                tasks.stream().flatMap(task -> Stream.of(task, task)).toList(),
                (reply, index) -> replies.accept(reply, index / 2)));
        List<String> results = new ArrayList<>();

        runnerOf(ClusterRunner.factory(twice, warehouse.catalogs()))
                .run(Collections.nCopies(5, new Write(table, "")), Integer.MAX_VALUE, Progress.silent(), results::add);

        assertThat(STARTED.get()).isGreaterThanOrEqualTo(9);
        assertThat(results).hasSize(5);
        awaitWritten(results);
    }

    @Test
    void anAttemptThatOutlastsItsRunRemovesItsOwnFiles() {
        Progress progress = Progress.silent();
        CompletableFuture<Void> run = CompletableFuture.runAsync(
                () -> runner.run(List.of(new Straggler(new Write(table, ""))), 1, progress, file -> {}),
                Environment.ownThread("caller"));
        await(() -> STARTED.get() == 1);
        progress.cancel();
        assertThatThrownBy(() -> Environment.await(run)).isInstanceOf(CancelledException.class);

        new ScratchFolder(dataFolder()).close();
        MAY_GO_ON.release();
        await(() -> Files.exists(dataFolder()));

        awaitWritten(List.of());
    }

    @Test
    void noTaskHoldsACredential() {
        List<String> descriptions = new ArrayList<>();
        Cluster watched = withRun((spark, label, context, tasks, replies) -> {
            tasks.forEach(task -> descriptions.add(label + new String(task, UTF_8)));
            return spark.run(label, context, tasks, replies);
        });

        runnerOf(ClusterRunner.factory(watched, warehouse.catalogs()))
                .run(List.of(new Write(table, "")), 1, Progress.silent(), file -> {});

        assertThat(descriptions).singleElement().asString().contains("Write").doesNotContain("secret");
    }

    @Test
    void aTaskKeepsToItsCoreAndItsShareOfTheOverhead() {
        List<String> settings = new ArrayList<>();

        runner.run(
                List.of(new Query("SELECT current_setting('threads') || ', ' || current_setting('memory_limit')")),
                1,
                Progress.silent(),
                settings::add);

        // 70% of what the JVM leaves of 1,280 MB, for each of two slots.
        assertThat(settings).singleElement().asString().startsWith("1, 358.");
    }

    @Test
    void anExecutorThatLacksTheTablesFolderRefuses() {
        runner.run(List.of(new Square(1)), 1, Progress.silent(), result -> {});
        new ScratchFolder(new LocalStorage().localPath(table.location())).close();

        assertThatThrownBy(() -> runner.run(List.of(new Square(1)), 1, Progress.silent(), result -> {}))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("a folder that all machines share");
    }

    @Test
    void soDoesOneThatLacksOnlyTheDataFolder() {
        Cluster unshared = withRun((spark, label, context, tasks, replies) -> {
            new ScratchFolder(dataFolder()).close();
            return spark.run(label, context, tasks, replies);
        });

        assertThatThrownBy(() -> runnerOf(ClusterRunner.factory(unshared, warehouse.catalogs()))
                        .run(List.of(new Write(table, "")), 1, Progress.silent(), file -> {}))
                .hasMessageContaining("a folder that all machines share");
        assertThat(STARTED).hasValue(0);
    }

    @Test
    void aTaskThatMayFailIsStillRetriedAfterAStorageFailure() {
        List<NumberedTask.Done<Integer>> results = new ArrayList<>();

        for (int failures : List.of(1, 100)) {
            STARTED.set(0);
            runner.run(NumberedTask.all(List.of(new Unlucky(failures)), true), 1, Progress.silent(), results::add);
        }

        assertThat(results)
                .containsExactly(
                        new NumberedTask.Done<>(0, 2, null), new NumberedTask.Done<>(0, null, "The disk is full."));
    }

    private Path dataFolder() {
        return new LocalStorage().localPath(table.location()).resolve("data");
    }

    private interface Run {
        CompletableFuture<?> run(
                Cluster spark,
                String label,
                Cluster.Shared context,
                List<byte[]> tasks,
                ObjIntConsumer<byte[]> replies);
    }

    private static Cluster withRun(Run run) {
        Cluster spark = EmbeddedSpark.cluster();
        return new Cluster() {
            @Override
            public Size size() {
                return spark.size();
            }

            @Override
            public Shared share(byte[] context) {
                return spark.share(context);
            }

            @Override
            public CompletableFuture<?> run(
                    String label, Shared context, List<byte[]> tasks, ObjIntConsumer<byte[]> results) {
                return run.run(spark, label, context, tasks, results);
            }

            @Override
            public Shuffle shuffle(Shared context, int parts) {
                return spark.shuffle(context, parts);
            }
        };
    }
}
