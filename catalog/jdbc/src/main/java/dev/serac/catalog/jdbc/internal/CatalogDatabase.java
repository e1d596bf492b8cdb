package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The SQLite file that holds catalogs. It is made on the first write. Thread-safe: one statement runs at a time. */
public final class CatalogDatabase implements AutoCloseable {
    private static final int LOCK_WAIT_MS = 60_000;
    private static final String TABLES =
            "CREATE TABLE IF NOT EXISTS iceberg_tables (catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL, table_name VARCHAR(255) NOT NULL,"
                    + " metadata_location VARCHAR(1000), previous_metadata_location VARCHAR(1000), iceberg_type VARCHAR(5), PRIMARY KEY (catalog_name, table_namespace, table_name))";
    private static final String NAMESPACES =
            "CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,"
                    + " property_key VARCHAR(255), property_value VARCHAR(1000), PRIMARY KEY (catalog_name, namespace, property_key))";

    private final Path file;
    private final boolean readOnly;
    private @Nullable Connection connection;
    private boolean hasTables;
    private boolean hasTypes;

    public CatalogDatabase(Path file, boolean readOnly) {
        this.file = file;
        this.readOnly = readOnly;
    }

    /** Loads the driver and its native library, if it can. A failure shows when a catalog is used. */
    public static void loadLibrary() {
        try (Connection unused =
                new SQLiteConfig().createConnection("jdbc:sqlite::memory:")) { // Opening it is all that is wanted.
        } catch (SQLException | LinkageError shownOnUse) { // Nothing has needed it yet.
        }
    }

    public List<String> catalogNames() {
        return query(
                        "SELECT catalog_name FROM iceberg_tables UNION SELECT catalog_name FROM iceberg_namespace_properties ORDER BY 1")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    /** Rows of text, where a null is empty. */
    synchronized List<List<String>> query(String sql, String... parameters) {
        try {
            if (!isReadable()) {
                return List.of();
            }
            try (PreparedStatement statement = prepare(sql, parameters);
                    ResultSet result = statement.executeQuery()) {
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
                return rows;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The SQL for whether a row is a TABLE or a VIEW. The older layout has no views, and no column for it. */
    synchronized String typeExpression() {
        try {
            return isReadable() && (hasTypes || inspect()) ? "COALESCE(iceberg_type, 'TABLE')" : "'TABLE'";
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs within {@link #transaction}, and gives the number of rows changed. */
    synchronized int update(String sql, String... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs work under the file's write lock, so that what it checks still holds when it writes. */
    synchronized void transaction(Runnable work) {
        if (readOnly) {
            throw new InvalidInputException("The catalog is open read-only.");
        }
        update("BEGIN IMMEDIATE");
        try {
            if (!hasTypes) {
                update(TABLES);
                update(NAMESPACES);
                if (!inspect()) {
                    update("ALTER TABLE iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
                }
            }
            work.run();
        } catch (SQLException e) {
            throw abandon(failure(e));
        } catch (RuntimeException e) {
            throw abandon(e);
        }
        try {
            update("COMMIT");
        } catch (StorageException e) {
            throw abandon(new CommitUnknownException(String.valueOf(e.getMessage()), e));
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            connection = null;
            hasTables = false;
            hasTypes = false;
        }
    }

    /** Closing rolls back, and forgets a layout that the transaction may have made. */
    private RuntimeException abandon(RuntimeException cause) {
        try {
            close();
        } catch (StorageException e) {
            cause.addSuppressed(e);
        }
        return cause;
    }

    private boolean isReadable() throws SQLException {
        if (!hasTables && (connection != null || Files.exists(file))) {
            inspect();
        }
        return hasTables;
    }

    /** Looks at the layout, and says whether it has the column of types. */
    private boolean inspect() throws SQLException {
        try (PreparedStatement statement = prepare(
                        "SELECT count(*), count(*) FILTER (WHERE sql LIKE '%iceberg_type%') FROM sqlite_master WHERE name IN ('iceberg_tables', 'iceberg_namespace_properties')");
                ResultSet result = statement.executeQuery()) {
            hasTables = result.next() && result.getInt(1) == 2;
            hasTypes = hasTables && result.getInt(2) > 0;
            return hasTypes;
        }
    }

    private PreparedStatement prepare(String sql, String... parameters) throws SQLException {
        if (connection == null) {
            connection = connect();
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
        }
        return statement;
    }

    private Connection connect() throws SQLException {
        try {
            Path folder = requireNonNull(file.toAbsolutePath().getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot make the folder of " + file + ". Choose a warehouse folder that you can write to.", e);
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(LOCK_WAIT_MS);
        // EXTRA also syncs the folder once the journal is gone, without which a power cut could undo a commit.
        config.setPragma(SQLiteConfig.Pragma.SYNCHRONOUS, "EXTRA");
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    private StorageException failure(SQLException e) {
        return new StorageException("Cannot use the catalog database " + file + ": " + e.getMessage() + ".", e);
    }
}
