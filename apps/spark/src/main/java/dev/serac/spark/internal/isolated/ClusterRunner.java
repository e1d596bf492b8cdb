package dev.serac.spark.internal.isolated;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.engine.internal.Engine;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Bytes;
import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.spark.internal.bridge.Cluster;
import dev.serac.spark.internal.bridge.SetUpFailure;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import dev.serac.tasks.internal.UnusedFileJoin;
import dev.serac.tasks.internal.json.Wire;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one table's tasks on a cluster. It commits nothing, and takes one result for each task however often that ran. */
public final class ClusterRunner implements TaskRunner {
    private static final long FILES_IN_A_PART = 200_000;
    private static final int MOST_PARTS = 2000;

    private final Cluster cluster;
    private final ConfiguredCatalogs catalogs;
    private final Catalog catalog;
    private final TableName name;
    private final Engine engine;
    private final Set<String> noticesGiven;
    private @Nullable TableMetadata stored;

    private ClusterRunner(
            Cluster cluster,
            ConfiguredCatalogs catalogs,
            Catalog catalog,
            TableName name,
            Engine engine,
            Set<String> noticesGiven) {
        this.cluster = cluster;
        this.catalogs = catalogs;
        this.catalog = catalog;
        this.name = name;
        this.engine = engine;
        this.noticesGiven = noticesGiven;
    }

    public static TaskRunner.Factory factory(Cluster cluster, ConfiguredCatalogs catalogs) {
        Set<String> noticesGiven = ConcurrentHashMap.newKeySet();
        return (catalog, name, engine) -> new ClusterRunner(cluster, catalogs, catalog, name, engine, noticesGiven);
    }

    @Override
    public Capacity capacity() {
        try {
            Cluster.Size size = cluster.size();
            return new Capacity(size.slots(), size.threadsEach(), size.bytesEach());
        } catch (SetUpFailure e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results) {
        if (tasks.isEmpty()) {
            return;
        }
        TableMetadata target = tasks.stream()
                .flatMap(task -> task.writesFor().stream())
                .findFirst()
                .orElse(null);
        AttemptFileLog journal = target == null ? null : AttemptFileLog.open(target, engine);
        Set<String> winners = new HashSet<>();
        Wire wire = new Wire();
        // By the number of tables that each has. Nearly always there is one.
        Map<Integer, Cluster.Shared> contexts = new HashMap<>();
        try (Jobs jobs = jobs(progress)) {
            jobs.run(
                    tasks.size(),
                    mostAtOnce,
                    (from, to, replies) -> {
                        List<byte[]> written = tasks.subList(from, to).stream()
                                .map(wire::write)
                                .toList();
                        Cluster.Shared context =
                                contexts.computeIfAbsent(wire.tableCount(), count -> share(target, journal, wire));
                        return cluster.run(progress.step(), context, written, replies);
                    },
                    reply -> {
                        winners.add(reply.attempt());
                        results.accept(resultOf(reply));
                    });
        } finally {
            if (journal != null) {
                journal.close(engine, winners);
            }
            contexts.values().forEach(Cluster.Shared::close);
        }
    }

    @Override
    public UnusedFileJoin unusedFileJoin(
            Stream<? extends UnusedFileJoin.Source> candidates, long expected, Progress progress) {
        int parts = (int) Math.min(MOST_PARTS, Math.max(capacity().slots(), expected / FILES_IN_A_PART));
        ShuffledJoin unusedFileJoin = new ShuffledJoin(share(null, null, new Wire()), parts, progress);
        try {
            unusedFileJoin.add(candidates.toList());
            return unusedFileJoin;
        } catch (RuntimeException e) {
            unusedFileJoin.close();
            throw e;
        }
    }

    private Jobs jobs(Progress progress) {
        return new Jobs(() -> capacity().slots(), progress, notice -> {
            if (noticesGiven.add(notice)) {
                engine.environment().notices().accept(notice);
            }
        });
    }

    private Cluster.Shared share(@Nullable TableMetadata target, @Nullable AttemptFileLog journal, Wire wire) {
        if (stored == null) {
            stored = catalog.findTable(name).orElse(null);
        }
        String witness = Optional.ofNullable(stored)
                .map(TableMetadata::fileLocation)
                .filter(engine.storage()::isLocal)
                .map(file -> file.substring(
                        0, file.length() - Location.fileName(file).length()))
                .orElse(null);
        String location = Optional.ofNullable(stored != null ? stored : target)
                .map(TableMetadata::location)
                .orElse(null);
        return cluster.share(new Wire()
                .write(new Context(
                        catalogs.siteOf(catalog, name, location), witness, journal, Bytes.wrap(wire.tables()))));
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"
    }) // It is the result of a task or judge of that type.
    private static <R> R resultOf(AttemptResult reply) {
        return (R) requireNonNull(reply.result());
    }

    /** Spark brings the mentions of each key to one executor, which sorts and judges them. */
    private final class ShuffledJoin implements UnusedFileJoin {
        private final Cluster.Shared context;
        private final Cluster.Shuffle shuffle;
        private final int parts;
        private final Progress progress;
        private boolean isEmpty = true;

        ShuffledJoin(Cluster.Shared context, int parts, Progress progress) {
            this.context = context;
            this.shuffle = cluster.shuffle(context, parts);
            this.parts = parts;
            this.progress = progress;
        }

        @Override
        public void keep(List<? extends Source> kept) {
            add(kept);
        }

        @Override
        public <R> void judge(Judge<R> judge, int mostAtOnce, Consumer<R> verdicts) {
            byte[] task = new Wire().write(judge);
            try (Jobs jobs = jobs(progress)) {
                jobs.run(
                        isEmpty ? 0 : parts,
                        mostAtOnce,
                        (from, to, replies) -> shuffle.read(progress.step(), task, from, to, replies),
                        reply -> verdicts.accept(resultOf(reply)));
            }
        }

        @Override
        public void close() {
            context.close();
        }

        void add(List<? extends Source> sources) {
            if (!sources.isEmpty()) {
                isEmpty = false;
                try (Jobs jobs = jobs(progress)) {
                    jobs.await(shuffle.add(
                            progress.step(),
                            sources.stream().map(new Wire()::write).toList()));
                }
            }
        }
    }
}
