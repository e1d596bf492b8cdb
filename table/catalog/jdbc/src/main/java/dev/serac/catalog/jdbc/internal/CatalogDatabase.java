package dev.serac.catalog.jdbc.internal;

import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The SQLite file or PostgreSQL database that holds catalogs. Its tables are made on the first write. Thread-safe: a statement
 * belongs to the transaction that its thread is in. Parameters are text, numbers or null.
 */
public final class CatalogDatabase implements AutoCloseable {
    private static final String TABLES = "iceberg_tables";
    private static final String TABLE_COLUMNS =
            "catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL, table_name VARCHAR(255) NOT NULL,"
                    + " metadata_location VARCHAR(1000), previous_metadata_location VARCHAR(1000), iceberg_type VARCHAR(5), PRIMARY KEY (catalog_name, table_namespace, table_name)";
    private static final String NAMESPACES = "iceberg_namespace_properties";
    private static final String NAMESPACE_COLUMNS =
            "catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,"
                    + " property_key VARCHAR(255), property_value VARCHAR(1000), PRIMARY KEY (catalog_name, namespace, property_key)";

    private final Connections connections;
    private final Statements statements;
    private final boolean readOnly;
    private final Set<String> knownTables = ConcurrentHashMap.newKeySet();
    private final @Nullable DatabaseLocation home;
    private volatile boolean hasTypes;

    /** A SQLite file. */
    public CatalogDatabase(Path file, boolean readOnly) {
        this(new SqliteConnections(file, readOnly), file, readOnly);
    }

    private CatalogDatabase(Connections connections, @Nullable Path file, boolean readOnly) {
        this.connections = connections;
        this.statements = new Statements(connections);
        this.readOnly = readOnly;
        this.home = file == null ? null : new DatabaseLocation(this, file);
    }

    /** @param settings the driver's, such as {@code user} and {@code password} */
    public static CatalogDatabase postgres(
            String uri, Map<String, String> settings, int connections, boolean readOnly) {
        return new CatalogDatabase(
                PostgresConnections.to(new PostgresAddress(uri, settings), connections), null, readOnly);
    }

    /** Loads SQLite's driver and its native library, if it can. A failure shows when a catalog is used. */
    public static void loadLibrary() {
        SqliteConnections.loadLibrary();
    }

    /** Empty for PostgreSQL, which is not copied with a folder. */
    public Optional<DatabaseLocation> home() {
        return Optional.ofNullable(home);
    }

    public List<String> catalogNames() {
        return query(
                        "SELECT catalog_name FROM iceberg_tables UNION SELECT catalog_name FROM iceberg_namespace_properties")
                .stream()
                .map(row -> row.get(0))
                .sorted()
                .toList();
    }

    /** Rows of text, where a null is empty. There are none before the database's first write. */
    public List<List<String>> query(String sql, @Nullable Object... parameters) {
        return hasTable(TABLES) && hasTable(NAMESPACES) ? statements.select(sql, parameters) : List.of();
    }

    /** Gives the number of rows changed. Outside a transaction it is a {@link #concurrentTransaction} of its own. */
    public int update(String sql, @Nullable Object... parameters) {
        AtomicInteger changed = new AtomicInteger();
        concurrentTransaction(() -> changed.set(statements.update(sql, parameters)));
        return changed.get();
    }

    /**
     * Runs work while no other such transaction runs, in any process, so that what it checks still holds when it writes. Within
     * another transaction it is a part of that one. Any failure rolls all of it back.
     *
     * @throws CommitUnknownException when the database did not answer the commit
     */
    public void transaction(Runnable work) {
        makeLayout();
        statements.within(true, work);
    }

    /** As {@link #transaction}, beside others. Each statement must hold its own condition, and rows be changed in a fixed order. */
    public void concurrentTransaction(Runnable work) {
        makeLayout();
        statements.within(false, work);
    }

    public boolean hasTable(String name) {
        if (!knownTables.contains(name) && !columnsOf(name).isEmpty()) {
            knownTables.add(name);
        }
        return knownTables.contains(name);
    }

    /** Makes a table unless it exists, also when other processes do so at once. Not within a transaction. */
    public void ensureTable(String name, String columns) {
        makeLayout();
        create(name, columns);
    }

    /** Whether {@code iceberg_tables} says what is a view. The older layout has no views, and no column for it. */
    boolean hasTypes() {
        if (!hasTypes && columnsOf(TABLES).contains("iceberg_type")) {
            hasTypes = true;
        }
        return hasTypes;
    }

    /** Only a view needs the newer layout, and only the table's owner may change it. */
    public void ensureTypes() {
        makeLayout();
        if (!hasTypes()) {
            changeLayout(() -> {
                if (!columnsOf(TABLES).contains("iceberg_type")) {
                    update("ALTER TABLE iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
                }
            });
        }
    }

    @Override
    public void close() {
        connections.close();
        knownTables.clear();
        hasTypes = false;
        home().ifPresent(DatabaseLocation::forget);
    }

    /** Whether every transaction waits for the one before, so that fewer and larger ones get more done. */
    public boolean hasOneWriter() {
        return connections instanceof SqliteConnections;
    }

    public void requireWritable() {
        if (readOnly) {
            throw new InvalidInputException(ErrorCode.READ_ONLY, "The catalog is open read-only.");
        }
    }

    private void makeLayout() {
        requireWritable();
        if (!statements.isInTransaction()) {
            create(TABLES, TABLE_COLUMNS);
            create(NAMESPACES, NAMESPACE_COLUMNS);
            if (home != null) {
                home.record(this::changeLayout);
            }
        }
    }

    private void create(String table, String columns) {
        if (!hasTable(table)) {
            try {
                changeLayout(() -> update("CREATE TABLE IF NOT EXISTS " + table + " (" + columns + ")"));
            } catch (AlreadyExistsException | StorageException e) {
                // Other engines make the tables without our lock.
                if (!hasTable(table)) {
                    throw e;
                }
            }
        }
    }

    private void changeLayout(Runnable work) {
        try {
            statements.within(true, work);
        } catch (CommitUnknownException e) {
            throw new StorageException(String.valueOf(e.getMessage()), e);
        }
    }

    private List<String> columnsOf(String table) {
        return connections.databaseExists()
                ? statements.select(connections.columnsSql(), table).stream()
                        .map(row -> row.get(0))
                        .toList()
                : List.of();
    }
}
