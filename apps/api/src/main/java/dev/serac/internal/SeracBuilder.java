package dev.serac.internal;

import dev.serac.Serac;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.engine.internal.cache.CacheSettings;
import dev.serac.error.InvalidInputException;
import dev.serac.internal.config.ConfiguredCatalogs;
import dev.serac.sql.internal.Catalogs;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.TaskRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers the settings of a {@link Warehouse}. */
public final class SeracBuilder implements Serac.Builder {
    private static final long LEAST_MEMORY = 32L << 20;
    private static final long LEAST_CACHE = 1L << 20;

    final Path folder;
    final Map<String, String> properties = new LinkedHashMap<>();

    @Nullable
    String catalog;

    @Nullable
    Path configFile;

    boolean configFromEnvironment;
    Map<String, String> variables = System.getenv();

    @Nullable
    Long memoryLimit;

    int threads = Runtime.getRuntime().availableProcessors();
    Path tempFolder = Path.of(System.getProperty("java.io.tmpdir"));
    CacheSettings cache = CacheSettings.DEFAULT;
    boolean readOnly;
    boolean nativeEngine = true;
    Consumer<String> notices = notice -> System.getLogger("dev.serac").log(System.Logger.Level.INFO, notice);
    Progress.Listener progress = (step, done, total) -> {};
    BiFunction<Map<String, String>, Path, StorageRouter> routers = StorageRouter::new;
    UnaryOperator<Storage> storage = UnaryOperator.identity();

    UnaryOperator<Catalogs> sessionCatalogs = UnaryOperator.identity();
    Function<ConfiguredCatalogs, TaskRunner.Factory> runners = catalogs -> TaskRunner.Factory.LOCAL;

    @Nullable
    Environment environment;

    public SeracBuilder(Path folder) {
        refuseUrl(folder.toString());
        this.folder = folder.toAbsolutePath().normalize();
        if (Files.isRegularFile(this.folder)) {
            throw new InvalidInputException(
                    "The warehouse " + this.folder + " is a file. Name the folder that holds catalog.db.");
        }
    }

    @Override
    public SeracBuilder catalog(String name) {
        if (name.isEmpty()) {
            throw new InvalidInputException("A catalog needs a name.");
        }
        catalog = name;
        return this;
    }

    @Override
    public SeracBuilder property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    @Override
    public SeracBuilder configFile(Path file) {
        configFile = file;
        return this;
    }

    @Override
    public SeracBuilder configFromEnvironment() {
        configFromEnvironment = true;
        return this;
    }

    /** Stands in for the process's environment. */
    public SeracBuilder variables(Map<String, String> environment) {
        variables = environment;
        return this;
    }

    @Override
    public SeracBuilder memoryLimit(long bytes) {
        if (bytes < LEAST_MEMORY) {
            throw new InvalidInputException("The memory limit must be at least 32 MB, not " + bytes + " bytes.");
        }
        memoryLimit = bytes;
        return this;
    }

    @Override
    public SeracBuilder threads(int count) {
        if (count < 1) {
            throw new InvalidInputException("There must be at least 1 thread, not " + count + ".");
        }
        threads = count;
        return this;
    }

    @Override
    public SeracBuilder tempFolder(Path temp) {
        tempFolder = temp.toAbsolutePath();
        return this;
    }

    @Override
    public SeracBuilder cacheFolder(Path path) {
        cache = new CacheSettings(path.toAbsolutePath(), cache.bytes());
        return this;
    }

    @Override
    public SeracBuilder cacheSize(long bytes) {
        if (bytes < LEAST_CACHE) {
            throw new InvalidInputException("The cache must hold at least 1 MB, not " + bytes + " bytes.");
        }
        cache = new CacheSettings(cache.folder(), bytes);
        return this;
    }

    @Override
    public SeracBuilder readOnly(boolean value) {
        readOnly = value;
        return this;
    }

    @Override
    public SeracBuilder nativeEngine(boolean enabled) {
        nativeEngine = enabled;
        return this;
    }

    @Override
    public SeracBuilder notices(Consumer<String> consumer) {
        notices = consumer;
        return this;
    }

    public SeracBuilder progress(Progress.Listener listener) {
        progress = listener;
        return this;
    }

    public SeracBuilder storage(Storage other) {
        storage = own -> other;
        return this;
    }

    /** In the place of the clouds' modules on the class path. */
    public SeracBuilder stores(List<ObjectStore.Provider> providers) {
        routers = (properties, temp) -> new StorageRouter(properties, temp, providers, Environment::sleep);
        return this;
    }

    /** In the place of the machine's time, chance and threads. */
    public SeracBuilder environment(Environment other) {
        environment = other;
        return this;
    }

    /** Stands between sessions and their catalogs. */
    public SeracBuilder sessionCatalogs(UnaryOperator<Catalogs> between) {
        sessionCatalogs = between;
        return this;
    }

    /** In the place of this machine's threads, for the tasks of maintenance and imports. */
    public SeracBuilder runners(Function<ConfiguredCatalogs, TaskRunner.Factory> others) {
        runners = others;
        return this;
    }

    @Override
    public Warehouse open() {
        return new Warehouse(this);
    }

    /** As a path, a URL would be a local folder with a name such as "s3:". Its rest may hold a password. */
    private static void refuseUrl(String folder) {
        int colon = folder.indexOf(':');
        if (colon < 2 || !folder.matches("(?s)(jdbc:.*|[a-zA-Z0-9+]+:([/\\\\].*)?)")) {
            return;
        }
        String scheme = folder.substring(0, colon);
        String remedy = switch (scheme) {
            case "file" -> "Give a plain path.";
            case "http", "https" -> "For a REST catalog, set the property uri: --conf uri=" + scheme + "://HOST/PATH";
            case "jdbc", "postgres", "postgresql" ->
                "For a catalog in a database, set the property uri: --conf uri=jdbc:postgresql://HOST/DATABASE";
            default ->
                "To keep tables there, set the catalog property warehouse: --conf warehouse=" + scheme
                        + "://BUCKET/FOLDER. To read a table that no catalog names: SELECT * FROM iceberg.`" + scheme
                        + "://BUCKET/TABLE`";
        };
        throw new InvalidInputException("The warehouse is the local folder that holds catalog.db, and cannot be a '"
                + scheme + ":' URL. " + remedy);
    }
}
