package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The one connection to a SQLite file, which threads take in turn. */
final class SqliteConnections implements Connections {
    /** A short-lived process leaves the journal as SQLite does. */
    private static final int TRANSACTIONS_BEFORE_KEEPING_JOURNAL = 16;

    private final Path file;
    private final boolean readOnly;
    private final Semaphore turn = new Semaphore(1);
    private @Nullable Connection connection;
    private long transactions;

    SqliteConnections(Path file, boolean readOnly) {
        this.file = file;
        this.readOnly = readOnly;
    }

    static void loadLibrary() {
        try (Connection unused =
                new SQLiteConfig().createConnection("jdbc:sqlite::memory:")) { // Opening it is all that is wanted.
        } catch (SQLException | LinkageError shownOnUse) { // Nothing has needed it yet.
        }
    }

    @Override
    public boolean databaseExists() {
        return Files.exists(file);
    }

    @Override
    public Connection borrow() throws SQLException {
        turn.acquireUninterruptibly();
        try {
            if (connection == null) {
                connection = connect();
            }
            return connection;
        } finally {
            if (connection == null) {
                turn.release();
            }
        }
    }

    @Override
    public void giveBack(Connection borrowed, boolean sound) {
        if (!sound) {
            disconnect();
        }
        turn.release();
    }

    @Override
    public String beginSql(boolean exclusive) {
        // Making and deleting the journal takes half of a commit's time. Clearing its header instead is as durable.
        if (++transactions == TRANSACTIONS_BEFORE_KEEPING_JOURNAL) {
            switchJournal("delete", "persist");
        }
        return "BEGIN IMMEDIATE";
    }

    @Override
    public String columnsSql() {
        return "SELECT name FROM pragma_table_info(?)";
    }

    @Override
    public boolean isLost(SQLException failure) {
        return false;
    }

    @Override
    public SeracException explain(SQLException failure) {
        return new StorageException(
                "Cannot use the catalog database " + file + ": " + failure.getMessage() + ".", failure);
    }

    @Override
    public void close() {
        turn.acquireUninterruptibly();
        disconnect();
        turn.release();
    }

    /** These two modes belong to the connection alone. A write-ahead log that the owner has chosen belongs to the file, and stays. */
    private void switchJournal(String from, String to) {
        try (Statement statement = requireNonNull(connection).createStatement()) {
            // The mode is known once the file has been read.
            statement.execute("PRAGMA schema_version");
            boolean applies;
            try (ResultSet mode = statement.executeQuery("PRAGMA journal_mode")) {
                applies = mode.next() && mode.getString(1).equals(from);
            }
            if (applies) {
                statement.execute("PRAGMA journal_mode = " + to);
            }
        } catch (SQLException eitherModeServes) { // A journal that stays has a cleared header, and is ignored.
        }
    }

    private void disconnect() {
        if (transactions >= TRANSACTIONS_BEFORE_KEEPING_JOURNAL) {
            switchJournal("persist", "delete");
        }
        transactions = 0;
        try (Connection unused = connection) {
            connection = null;
        } catch (
                SQLException
                        harmless) { // What was committed is on disk, and the rest is rolled back by the next reader.
        }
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
}
