package dev.serac.server.internal.rest.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.server.internal.reply.HttpError;
import java.nio.file.FileAlreadyExistsException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One served catalog. Thread-safe. */
public final class Store {
    private static final int MAX_TRIES = 50;
    private static final int MAX_RECENT = 10_000;
    private static final Duration RECENT = Duration.ofMillis(250);
    // The widths of the database's columns.
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_LOCATION_LENGTH = 1000;

    private final JdbcCatalog catalog;
    private final Cache<Stores.FileKey, StoredTable> files;
    private final Environment environment;
    private final RequestKeys keys;
    private final Cache<TableName, String> recentPointers = Caffeine.newBuilder()
            .maximumSize(MAX_RECENT)
            .expireAfterWrite(RECENT)
            .executor(Runnable::run)
            .build();

    Store(JdbcCatalog catalog, Cache<Stores.FileKey, StoredTable> files, Environment environment) {
        this.catalog = catalog;
        this.files = files;
        this.environment = environment;
        this.keys = new RequestKeys(catalog.database(), environment);
    }

    public JdbcCatalog catalog() {
        return catalog;
    }

    public CatalogDatabase database() {
        return catalog.database();
    }

    public Environment environment() {
        return environment;
    }

    public RequestKeys keys() {
        return keys;
    }

    public Optional<StoredTable> findTable(TableName name) {
        for (int tries = 1; ; tries++) {
            Optional<String> location = catalog.tablePointers().find(name);
            String noted = recentPointers.getIfPresent(name);
            if (noted != null && !noted.equals(location.orElse(null))) {
                recentPointers.invalidate(name);
            }
            try {
                return location.map(this::tableAt);
            } catch (NotFoundException e) {
                // Later commits may have removed the file since the pointer was read.
                if (tries == MAX_TRIES || catalog.tablePointers().find(name).equals(location)) {
                    throw RestErrors.noFile(name, location.orElseThrow());
                }
            }
        }
    }

    /** The version that this server committed a moment ago, which a swap must still confirm. It spares a query. */
    public Optional<StoredTable> justCommitted(TableName name) {
        return Optional.ofNullable(recentPointers.getIfPresent(name))
                .map(location -> files.getIfPresent(keyOf(location)));
    }

    public void noteCommit(TableName name, StoredTable table) {
        recentPointers.put(name, table.location());
    }

    public StoredTable table(TableName name) {
        return findTable(name).orElseThrow(() -> RestErrors.noTable(name));
    }

    public StoredTable tableAt(String location) {
        Stores.FileKey key = keyOf(location);
        StoredTable cached = files.getIfPresent(key);
        // Where it costs nothing, a lost file shows at once and not after the next restart.
        if (cached != null
                && catalog.storage().isLocal(location)
                && !catalog.storage().exists(location)) {
            files.invalidate(key);
            cached = null;
        }
        return cached != null ? cached : files.get(key, missing -> readTable(location));
    }

    /** Reads past the cache: a file that is not ours yet may have been written anew under an old name. */
    public StoredTable readTable(String location) {
        byte[] json = Compression.gunzipIfNeeded(catalog.storage().read(location), location);
        return new StoredTable(MetadataReader.read(json, location), json);
    }

    /** A place that cannot hold a file is the client's mistake, and no outage. */
    public void createFile(String location, byte[] content) {
        boolean longPart = catalog.storage().isLocal(location)
                && Stream.of(location.split("/")).anyMatch(part -> part.getBytes(UTF_8).length > MAX_NAME_LENGTH);
        if (longPart || location.length() > MAX_LOCATION_LENGTH) {
            throw HttpError.badRequest("A metadata file's location can have at most " + MAX_LOCATION_LENGTH
                    + " characters, and a local folder's name " + MAX_NAME_LENGTH
                    + " bytes. Choose a shorter location.");
        }
        try {
            catalog.storage().create(location, content);
        } catch (StorageException e) {
            throw e.getCause() instanceof FileAlreadyExistsException
                    ? HttpError.badRequest(e.getMessage() + " Choose a location that is a folder.")
                    : e;
        }
    }

    public void remember(StoredTable table) {
        files.put(keyOf(table.location()), table);
    }

    public void forget(StoredTable table) {
        files.invalidate(keyOf(table.location()));
    }

    public boolean hasTable(TableName name) {
        return catalog.tablePointers().find(name).isPresent();
    }

    public boolean hasView(TableName name) {
        return catalog.viewPointers().find(name).isPresent();
    }

    public void requireNamespace(List<String> namespace) {
        if (!catalog.namespaceExists(namespace)) {
            throw RestErrors.noNamespace(namespace);
        }
    }

    /** Checks that a new table or view can have the name. */
    public void requireFree(TableName name, boolean forView) {
        checkName(name.name());
        requireNamespace(name.namespace());
        if (hasTable(name)) {
            throw RestErrors.exists("Table " + (forView ? "with same name " : "") + "already exists: " + name);
        }
        if (hasView(name)) {
            throw RestErrors.exists("View " + (forView ? "" : "with same name ") + "already exists: " + name);
        }
    }

    public static void checkName(TableName name) {
        name.namespace().forEach(Store::checkName);
        checkName(name.name());
    }

    /** A control character would break the paths that name it, or the database. */
    public static void checkName(String name) {
        if (name.isEmpty()
                || name.length() > MAX_NAME_LENGTH
                || name.codePoints()
                        .anyMatch(point ->
                                point < ' ' || point == 0xFFFD || Character.getType(point) == Character.SURROGATE)) {
            throw HttpError.badRequest(
                    "A name needs 1 to " + MAX_NAME_LENGTH + " characters of valid Unicode, and no control character.");
        }
    }

    /** Tries again while a swap finds that another server, or another engine, moved a pointer first. */
    public <T> T untilSwapped(Supplier<T> attempt) {
        for (int tries = 1; ; tries++) {
            try {
                return attempt.get();
            } catch (StaleCommitException lost) {
                if (tries == MAX_TRIES) {
                    throw RestErrors.conflict(
                            "Other commits came first " + tries + " times. Nothing was changed; try again.");
                }
                environment.sleeper().accept(Duration.ofMillis(environment.randomLong() % tries));
            }
        }
    }

    private Stores.FileKey keyOf(String location) {
        return new Stores.FileKey(catalog.name(), location);
    }
}
