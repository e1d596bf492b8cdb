package dev.serac.jdbc.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.SeracException;
import dev.serac.format.internal.value.Names;
import dev.serac.sql.internal.SessionTransaction;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import java.nio.file.InvalidPathException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session behind JDBC. Threads take turns on it, and any may cancel or close. */
public final class JdbcConnection implements ConnectionVariants {
    private final SharedWarehouse shared;
    private final SqlSession session;
    private final Set<JdbcStatement> statements = ConcurrentHashMap.newKeySet();
    private final Warnings warnings = new Warnings();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean autoCommit = true;

    private JdbcConnection(SharedWarehouse shared) {
        this.shared = shared;
        this.session = shared.warehouse().sqlSession();
        session.countWholeFiles();
        session.transaction().adviseOnRefusal("End the transaction, and turn auto-commit on.");
    }

    public static Connection open(String url, @Nullable Properties info) throws SQLException {
        JdbcConnection connection;
        String schema;
        try {
            Map<String, String> values = ConnectionSettings.valuesOf(url, info);
            schema = values.remove(ConnectionSettings.SCHEMA);
            connection = new JdbcConnection(
                    SharedWarehouse.acquire(new ConnectionSettings(ConnectionSettings.folderOf(url), values)));
        } catch (SeracException e) {
            throw new SQLNonTransientConnectionException(e.messageWithCode(), "08001", e);
        } catch (InvalidPathException e) {
            throw new SQLNonTransientConnectionException(e.getMessage(), "08001", e);
        }
        try {
            if (schema != null) {
                connection.setSchema(schema);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Works on the session alone, with errors and notices in JDBC's forms. */
    synchronized <T> T call(Warnings listener, Function<SqlSession, T> work) throws SQLException {
        requireOpen();
        try {
            return SharedWarehouse.telling(listener::add, () -> work.apply(session));
        } catch (RuntimeException e) {
            throw SqlStates.of(e);
        }
    }

    <T> T call(Function<SqlSession, T> work) throws SQLException {
        return call(warnings, work);
    }

    private void run(Consumer<SqlSession> work) throws SQLException {
        call(current -> {
            work.accept(current);
            return true;
        });
    }

    /** Without auto-commit, a transaction starts with its first statement. Called within {@link #call}. */
    void beginIfManual() {
        if (!autoCommit && !session.transaction().isOpen()) {
            session.transaction().begin();
        }
    }

    void forget(JdbcStatement statement) {
        statements.remove(statement);
    }

    String url() {
        return shared.settings().toString();
    }

    @Override
    public void warn(String text) {
        warnings.add(text);
    }

    @Override
    public Statement createStatement() throws SQLException {
        return tracked(new JdbcStatement(this));
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return tracked(new JdbcPreparedStatement(this, Escapes.parse(sql, true)));
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        requireOpen();
        return MetaDataAnswers.of(this);
    }

    @Override
    public synchronized void setAutoCommit(boolean on) throws SQLException {
        if (on && !getAutoCommit()) {
            commit();
        }
        requireOpen();
        autoCommit = on;
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        requireOpen();
        return autoCommit;
    }

    @Override
    public void commit() throws SQLException {
        end(SessionTransaction::commit);
    }

    /** Open results may be reading files that a rollback deletes, so they close. */
    @Override
    public void rollback() throws SQLException {
        end(transaction -> {
            statements.forEach(JdbcStatement::closeResult);
            transaction.rollback();
        });
    }

    private synchronized void end(Consumer<SessionTransaction> ending) throws SQLException {
        if (call(current -> current.transaction().isOpen())) {
            run(current -> ending.accept(current.transaction()));
        } else if (autoCommit) {
            throw SqlStates.error("No transaction is open, since auto-commit is on.", "25000");
        }
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        run(current -> current.refuseWrites(readOnly));
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return call(SqlSession::isReadOnly);
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        run(current -> {
            String name = new NameResolver(current)
                    .catalogNamed(catalog)
                    .orElseThrow(() -> Names.unknown(
                            ErrorCode.CATALOG_NOT_FOUND,
                            "catalog",
                            catalog,
                            current.catalogs().names()));
            if (!name.equals(current.scope().catalog())) {
                current.use(NameScope.of(name));
            }
        });
    }

    @Override
    public String getCatalog() throws SQLException {
        return call(current -> current.scope().catalog());
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        run(current -> current.use(new NameResolver(current)
                .existingNamespace(List.of(current.scope().catalog(), schema))));
    }

    @Override
    public String getSchema() throws SQLException {
        return call(current -> String.join(".", current.scope().namespace()));
    }

    @Override
    public @Nullable SQLWarning getWarnings() throws SQLException {
        requireOpen();
        return warnings.first();
    }

    @Override
    public void clearWarnings() throws SQLException {
        requireOpen();
        warnings.clear();
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    /** Stops what is running, and rolls an open transaction back. */
    @Override
    public void close() throws SQLException {
        if (closed.compareAndSet(false, true)) {
            statements.forEach(JdbcStatement::close);
            synchronized (this) {
                try {
                    if (session.transaction().isOpen()) {
                        session.transaction().rollback();
                    }
                } catch (RuntimeException e) {
                    throw SqlStates.of(e);
                } finally {
                    shared.release();
                }
            }
        }
    }

    private <T extends JdbcStatement> T tracked(T statement) throws SQLException {
        requireOpen();
        statements.add(statement);
        return statement;
    }

    private void requireOpen() throws SQLException {
        if (closed.get()) {
            throw SqlStates.closed("connection");
        }
    }
}
