package dev.serac.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.engine.internal.cache.CacheSettings;
import dev.serac.engine.internal.cache.FileCache;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.internal.config.Configuration;
import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.sql.internal.Catalogs;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.Place;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.TaskRunner;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The parts of a running Serac, put together. Each of its own calls has a session to itself. */
public final class Warehouse extends SessionCalls implements Serac {
    private final ExecutorService threads;
    private final ConfiguredCatalogs catalogs;
    private final Catalogs sessionCatalogs;
    private final Engine engine;
    private final boolean nativeEngine;
    private final boolean readOnly;
    private final Progress.Listener progress;
    private final TaskRunner.Factory runners;

    Warehouse(SeracBuilder settings) {
        // More threads than cores, since much of their time goes to waiting for storage.
        int parallelism = settings.threads == 1 ? 1 : settings.threads + 1;
        this.threads = Executors.newFixedThreadPool(parallelism, Environment.daemons("serac-worker"));
        Environment environment =
                requireNonNullElse(settings.environment, Environment.system(threads, parallelism, settings.notices));
        Configuration configuration =
                new Configuration(settings.configFile, settings.configFromEnvironment, settings.variables);
        CacheSettings cache = settings.cache;
        Path tempFolder = settings.tempFolder;
        Function<Map<String, String>, StorageRouter> routers = properties -> settings.routers
                .apply(properties, tempFolder)
                .onDeleted(locations -> FileCache.forget(cache, tempFolder, locations));
        this.catalogs = new ConfiguredCatalogs(
                configuration,
                settings.catalog != null ? settings.catalog : configuration.defaultName(),
                settings.properties,
                new ConfiguredCatalogs.Shared(
                        settings.folder, routers, settings.readOnly, settings.storage, environment));
        this.sessionCatalogs = settings.sessionCatalogs.apply(catalogs);
        this.engine = new Engine(
                new EngineSettings(settings.memoryLimit, settings.threads, settings.tempFolder, settings.cache),
                settings.storage.apply(new LocalStorage()),
                new RowFileConverter(),
                environment);
        this.nativeEngine = settings.nativeEngine;
        this.readOnly = settings.readOnly;
        this.progress = settings.progress;
        TaskRunner.Factory chosen = settings.runners.apply(catalogs);
        // Other machines reach storage without the catalog, which is what keeps work out of another warehouse.
        this.runners = (catalog, name, onStorage) -> (catalog instanceof JdbcCatalog jdbc
                                && !chosen.equals(TaskRunner.Factory.LOCAL)
                                && jdbc.isForeign(name)
                        ? TaskRunner.Factory.LOCAL
                        : chosen)
                .runnerFor(catalog, name, onStorage);
    }

    /** The caller closes it. */
    public SqlSession sqlSession() {
        return new SqlSession(sessionCatalogs, engine, readOnly, progress, runners);
    }

    public ConfiguredCatalogs catalogs() {
        return catalogs;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public Engine engine() {
        return engine;
    }

    @Override
    public Session session() {
        return new OpenSession(sqlSession(), this);
    }

    @Override
    DataEngine dataEngine(Place table) {
        return nativeEngine
                ? new DuckDbDataEngine(engine.over(table.storage()))
                : new RowsEngine(table.storage(), engine.environment());
    }

    @Override
    <T> T inSession(Function<SqlSession, T> work) {
        try (SqlSession session = sqlSession()) {
            return work.apply(session);
        }
    }

    @Override
    public void close() {
        try (catalogs;
                engine) {
            threads.shutdown();
        }
    }
}
