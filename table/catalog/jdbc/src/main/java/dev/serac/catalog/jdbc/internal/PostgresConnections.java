package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool of connections to PostgreSQL, which starts on first use. It keeps no session state, so a pooling proxy may stand between. */
final class PostgresConnections implements Connections {
    /** The advisory lock of exclusive transactions: "serac" in ASCII. Every release must take the same one. */
    private static final long LOCK_KEY = 0x7365726163L;

    private static final long POOL_WAIT_MS = 15_000;
    /** In seconds. A reply may take longer than a wait for a lock. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "connectTimeout", "5",
            "loginTimeout", "10",
            "socketTimeout", "90",
            "tcpKeepAlive", "true",
            "ApplicationName", "serac",
            // The detail of an error quotes values, and some rows hold secrets.
            "logServerErrorDetail", "false");

    private final PostgresAddress address;
    private final int size;
    private volatile @Nullable HikariDataSource pool;

    private PostgresConnections(PostgresAddress address, int size) {
        this.address = address;
        this.size = size;
    }

    /** Gives the interface, so that verifying the caller loads neither this class nor its libraries. */
    static Connections to(PostgresAddress address, int size) {
        return new PostgresConnections(address, size);
    }

    @Override
    public boolean databaseExists() {
        return true;
    }

    @Override
    public Connection borrow() throws SQLException {
        HikariDataSource started = pool;
        return (started != null ? started : start()).getConnection();
    }

    @Override
    public void giveBack(Connection connection, boolean sound) {
        try (connection) {
            HikariDataSource started = pool;
            if (!sound && started != null) {
                started.evictConnection(connection);
            }
        } catch (SQLException harmless) { // The pool drops a connection that it cannot reset.
        }
    }

    /** Each statement sees what was committed before it. A process that freezes while it holds locks is cut off. */
    @Override
    public String beginSql(boolean exclusive) {
        return "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = " + LOCK_WAIT_MS
                + "; SET LOCAL idle_in_transaction_session_timeout = " + LOCK_WAIT_MS / 2
                + (exclusive ? "; SELECT pg_advisory_xact_lock(" + LOCK_KEY + ")" : "");
    }

    /** By a plain join, since {@code to_regclass} may answer from a cache that predates the wait for the lock. */
    @Override
    public String columnsSql() {
        return "SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE relname = ? AND nspname = ANY (current_schemas(false)) AND attnum > 0 AND NOT attisdropped";
    }

    @Override
    public boolean isLost(SQLException failure) {
        return state(failure).startsWith("08") || state(failure).startsWith("57P");
    }

    @Override
    public SeracException explain(SQLException failure) {
        SQLException cause =
                failure instanceof SQLTransientConnectionException && failure.getCause() instanceof SQLException reason
                        ? reason
                        : failure;
        String state = state(cause);
        String said = String.valueOf(cause.getMessage())
                .replaceFirst("^(ERROR|FATAL): ", "")
                .replaceFirst("\\.$", "");
        if (state.equals("22001") || state.equals("22021") || state.equals("54000")) {
            return new InvalidInputException(
                    "The catalog database cannot store this: " + said
                            + ". Names and property keys hold 255 characters, locations and property values 1000, and none may hold a NUL.",
                    cause);
        }
        if (state.equals("23505")) {
            return new AlreadyExistsException("Another writer took that name at the same time.");
        }
        return new StorageException(
                "Cannot use the catalog database " + address.url() + ": " + said + "." + remedy(state, said), cause);
    }

    @Override
    public synchronized void close() {
        HikariDataSource started = pool;
        pool = null;
        if (started != null) {
            started.close();
        }
    }

    private synchronized HikariDataSource start() throws SQLException {
        if (pool == null) {
            HikariConfig config = new HikariConfig();
            config.setPoolName("serac-catalog");
            config.setDriverClassName("org.postgresql.Driver");
            config.setJdbcUrl(address.url());
            DEFAULTS.forEach(config::addDataSourceProperty);
            address.settings().forEach(config::addDataSourceProperty);
            config.setMinimumIdle(0);
            config.setMaximumPoolSize(size);
            config.setConnectionTimeout(POOL_WAIT_MS);
            try {
                pool = new HikariDataSource(config);
            } catch (HikariPool.PoolInitializationException e) {
                throw e.getCause() instanceof SQLException refusal ? refusal : new SQLException(e.getMessage(), e);
            }
        }
        return requireNonNull(pool);
    }

    private static String remedy(String state, String said) {
        if (state.startsWith("28") || said.contains("password")) {
            return " Check the catalog's 'jdbc.user' and 'jdbc.password'.";
        }
        if (state.equals("42501")) {
            return " Check the rights of the catalog's 'jdbc.user'.";
        }
        if (state.equals("53300") || state.isEmpty()) {
            return " The catalog's 'clients' sets how many connections Serac opens.";
        }
        return state.startsWith("08") || state.equals("3D000") || state.equals("3F000")
                ? " Check the catalog's 'uri'."
                : "";
    }

    private static String state(SQLException failure) {
        return requireNonNullElse(failure.getSQLState(), "");
    }
}
