package dev.serac.internal.config;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.catalog.rest.internal.RestCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.format.internal.value.Names;
import dev.serac.internal.config.CatalogSettings.Kind;
import dev.serac.sql.internal.Catalogs;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The catalogs that the configuration defines, and those in the warehouse's own database. Each is opened when it is first
 * named, so that a broken one does not stop the others.
 */
public final class ConfiguredCatalogs implements Catalogs, AutoCloseable {
    private static final int CONNECTIONS = 10;
    /** Apache Iceberg's own, among the driver's. Serac finds the layout by looking, and makes it on the first write. */
    private static final List<String> NOT_THE_DRIVERS = List.of("schema-version", "strict-mode", "init-catalog-tables");

    /**
     * What all catalogs of a warehouse share.
     *
     * @param routers makes the storage for a catalog's properties
     * @param storage gives what stands in for a catalog's own
     */
    public record Shared(
            Path folder,
            Function<Map<String, String>, StorageRouter> routers,
            boolean readOnly,
            UnaryOperator<Storage> storage,
            Environment environment) {}

    private final Configuration configuration;
    private final String defaultName;
    private final Map<String, String> overrides;
    private final Shared shared;
    private final Map<String, Catalog> opened = new ConcurrentHashMap<>();
    /** The catalogs whose storage serves tables that no catalog names. */
    private final Map<Storage, String> lenders = new ConcurrentHashMap<>();

    private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();
    private final boolean defaultIsDefined;
    private final CatalogSettings ownSettings;
    private final CatalogDatabase ownDatabase;
    private final Storage ownStorage;

    /** @param overrides properties of the default catalog. If nothing else defines it, they are the warehouse's own database's. */
    public ConfiguredCatalogs(
            Configuration configuration, String chosen, Map<String, String> overrides, Shared shared) {
        this.configuration = configuration;
        this.defaultName = Names.match(chosen, configuration.names()).orElse(chosen);
        this.overrides = new LinkedHashMap<>(overrides);
        this.shared = shared;
        CatalogSettings given = overrides.isEmpty() ? null : configuration.settings(defaultName, overrides);
        this.defaultIsDefined = configuration.names().contains(defaultName)
                || (given != null && (given.kind() == Kind.REST || overrides.containsKey(CatalogSettings.STORED_NAME)));
        this.ownSettings =
                given == null || defaultIsDefined ? new CatalogSettings(defaultName, Map.of(), Map.of()) : given;
        this.ownDatabase = database(ownSettings);
        this.ownStorage = storage(ownSettings);
    }

    @Override
    public String defaultName() {
        return defaultName;
    }

    @Override
    public List<String> names() {
        return Stream.of(List.of(defaultName), configuration.names(), ownDatabase.catalogNames())
                .flatMap(names -> names.stream())
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public boolean isDefined(String name) {
        return name.equals(defaultName)
                ? defaultIsDefined
                : configuration.names().contains(name);
    }

    @Override
    public Catalog get(String name) {
        return opened.computeIfAbsent(name, this::open);
    }

    @Override
    public Catalog byLocation(String storageOf) {
        Storage storage = get(storageOf).storage();
        lenders.putIfAbsent(storage, storageOf);
        return new LocationCatalog(storage, shared.environment());
    }

    /** They hold secrets. */
    public Map<String, String> properties(String name) {
        return settings(name).properties();
    }

    public TableStorageConfig siteOf(Catalog catalog, TableName table, @Nullable String location) {
        String name = catalog instanceof LocationCatalog
                ? lenders.getOrDefault(catalog.storage(), defaultName)
                : catalog.name();
        boolean rest = settings(name).kind() == Kind.REST;
        Map<String, String> properties = new LinkedHashMap<>(properties(name));
        properties.keySet().removeIf(key -> !rest && !StorageProperties.isKnown(key));
        return new TableStorageConfig(
                name, rest, properties, catalog instanceof LocationCatalog ? null : table, location);
    }

    /** The default catalog's database or, when it has none, the warehouse's own. */
    public CatalogDatabase defaultDatabase() {
        return get(defaultName) instanceof JdbcCatalog jdbc ? jdbc.database() : ownDatabase;
    }

    /** The local files that define the catalogs and hold {@link #defaultDatabase}, which need not exist. */
    public List<Path> ownFiles() {
        CatalogSettings holder = settings(defaultName).kind() == Kind.REST ? ownSettings : settings(defaultName);
        Stream<Path> database = holder.kind() != Kind.SQLITE
                ? Stream.empty()
                : Stream.of("", "-journal", "-wal", "-shm").map(suffix -> Path.of(sqliteFile(holder) + suffix));
        return Stream.concat(configuration.file().stream(), database).toList();
    }

    @Override
    public void close() {
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            closer.run();
        }
    }

    private CatalogSettings settings(String name) {
        return isDefined(name)
                ? configuration.settings(name, name.equals(defaultName) ? overrides : Map.of())
                : ownSettings;
    }

    private Catalog open(String name) {
        CatalogSettings settings = settings(name);
        if (settings.kind() == Kind.REST) {
            return new RestCatalog(name, settings.properties(), this::router, shared.environment());
        }
        boolean defined = isDefined(name);
        if (defined
                && settings.kind() == Kind.POSTGRES
                && settings.get("warehouse").isEmpty()) {
            throw settings.wrong("warehouse", "must say where new tables go, such as s3://BUCKET/FOLDER");
        }
        return new JdbcCatalog(
                name,
                settings.properties().getOrDefault(CatalogSettings.STORED_NAME, name),
                defined ? database(settings) : ownDatabase,
                settings.properties().containsKey("warehouse")
                        ? Location.fromUser(settings.get("warehouse"))
                        : Location.of(shared.folder()),
                defined ? storage(settings) : ownStorage,
                shared.environment());
    }

    private CatalogDatabase database(CatalogSettings settings) {
        CatalogDatabase database = settings.kind() == Kind.POSTGRES
                ? CatalogDatabase.postgres(
                        settings.get("uri"), driverSettings(settings), connections(settings), shared.readOnly())
                : new CatalogDatabase(sqliteFile(settings), shared.readOnly());
        closers.add(database::close);
        return database;
    }

    private Path sqliteFile(CatalogSettings settings) {
        if (settings.get("uri").isEmpty()) {
            return shared.folder().resolve("catalog.db");
        }
        String file = settings.get("uri").substring(CatalogSettings.SQLITE.length());
        if (file.isEmpty() || file.contains(":memory:")) {
            throw settings.wrong("uri", "must name a file");
        }
        return Path.of(Location.parse(file).path());
    }

    private Storage storage(CatalogSettings settings) {
        return shared.storage().apply(router(settings.properties()));
    }

    private StorageRouter router(Map<String, String> properties) {
        StorageRouter router = shared.routers().apply(properties);
        closers.add(router::close);
        return router;
    }

    private static Map<String, String> driverSettings(CatalogSettings settings) {
        Map<String, String> driver = new LinkedHashMap<>();
        settings.properties().forEach((key, value) -> {
            if (key.startsWith(CatalogSettings.DRIVER_PREFIX)) {
                driver.put(key.substring(CatalogSettings.DRIVER_PREFIX.length()), value);
            }
        });
        NOT_THE_DRIVERS.forEach(driver::remove);
        return driver;
    }

    private static int connections(CatalogSettings settings) {
        String count = settings.get("clients");
        if (!count.matches("|[1-9]\\d{0,3}")) {
            throw settings.wrong("clients", "must be a number from 1 to 9999");
        }
        return count.isEmpty() ? CONNECTIONS : Integer.parseInt(count);
    }
}
