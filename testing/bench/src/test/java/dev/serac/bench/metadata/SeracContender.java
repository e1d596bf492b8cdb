package dev.serac.bench.metadata;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.data.Filter;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Term;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;

/** Serac's planner and committer, wired as a warehouse wires them. */
final class SeracContender implements Contender {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final Filter WANTED = Filter.atLeast("id", WideFiles.FIRST_WANTED_ID)
            .and(Filter.atMost("id", WideFiles.LAST_WANTED_ID))
            .and(Filter.atLeast("amount", WideFiles.LEAST_WANTED_AMOUNT));

    final StorageRouter storage;
    final Committer committer;

    private final Path folder;
    private final CatalogDatabase database;
    private final Environment environment =
            Environment.system(Executors.newFixedThreadPool(CORES), CORES, notice -> {});

    SeracContender(Path folder) {
        this.folder = folder;
        this.database = new CatalogDatabase(folder.resolve("catalog.db"), false);
        this.storage = new StorageRouter(Map.of(), folder);
        this.committer = newCommitter();
    }

    @Override
    public Plan plan(String table, boolean filtered, boolean cached) {
        Scan all = Scan.of(committer.load(nameOf(table)));
        Scan scan = filtered ? all.where(FilterBinding.bind(WANTED, all.schema())) : all;
        return files -> {
            // The cache is emptied and not turned off, so that filling it is a part of the time.
            if (!cached) {
                storage.cache().clear();
            }
            ScanPlanner.cached(scan, storage, environment)
                    .tasks()
                    .forEach(
                            task -> files.accept(task.file().path(), task.file().sizeInBytes()));
        };
    }

    @Override
    public void create(String table) {
        TableDefinition definition = new TableDefinition(
                WideFiles.COLUMNS, List.of(), List.of(Term.identity("day")), List.of(), Map.of(), null);
        committer.apply(
                nameOf(table),
                null,
                List.of(new TableCreation(committer.catalog(), nameOf(table), definition, null, environment)));
    }

    @Override
    public IntConsumer appender(String table) {
        return file -> committer.apply(nameOf(table), FileChange.append(Destination.MAIN, List.of(WideFiles.of(file))));
    }

    /** A new catalog remembers no table. */
    @Override
    public String load(String table) {
        TableMetadata metadata = newCommitter().load(nameOf(table));
        return metadata.snapshots().size() + " snapshots, times "
                + metadata.snapshots().stream().mapToLong(Snapshot::timestampMs).sum();
    }

    static TableName nameOf(String table) {
        return TableName.of("db", table);
    }

    private Committer newCommitter() {
        return new Committer(
                new JdbcCatalog("local", database, Location.of(folder), storage, environment), environment);
    }
}
