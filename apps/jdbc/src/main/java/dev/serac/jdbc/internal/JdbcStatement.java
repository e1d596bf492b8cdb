package dev.serac.jdbc.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SessionSettings;
import dev.serac.sql.internal.StatementKind;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one statement at a time, and holds its result. */
public class JdbcStatement extends StatementOptions {
    /** Which statements a method of JDBC takes. */
    enum Expected {
        ROWS,
        COUNT,
        EITHER
    }

    final JdbcConnection connection;
    private final Warnings warnings = new Warnings();
    private final List<Cursor> batch = new ArrayList<>();
    private volatile @Nullable StatementRun run;
    private volatile @Nullable JdbcResultSet result;
    private volatile boolean closed;
    private long updateCount = -1;

    JdbcStatement(JdbcConnection connection) {
        this.connection = connection;
    }

    Cursor parse(String sql) throws SQLException {
        requireOpen();
        return Escapes.parse(sql, escapes());
    }

    /** Says whether it gave rows. A statement of the wrong kind is refused before it runs. */
    final boolean execute(Cursor statement, Expected expected) throws SQLException {
        StatementKind kind = StatementKind.of(statement);
        if (expected == Expected.ROWS && kind != StatementKind.QUERY && kind != StatementKind.REPORT) {
            throw SqlStates.error("This statement gives no rows. Run it with executeUpdate or execute.", "07005");
        }
        if (expected == Expected.COUNT && kind == StatementKind.QUERY) {
            throw SqlStates.error("This statement gives rows. Run it with executeQuery or execute.", "07003");
        }
        StatementRun current = start();
        try {
            JdbcResultSet rows = current.waitFor(() -> connection.call(warnings, session -> {
                current.progress().checkNotCancelled();
                if (!statement.at("BEGIN") && !statement.at("START")) {
                    connection.beginIfManual();
                }
                Outcome outcome = session.execute(statement, current.progress());
                updateCount = outcome.changedRows();
                return new JdbcResultSet(
                        this, outcome, current, session.settings().get(SessionSettings.TIME_ZONE));
            }));
            // The first row is read now, so that errors and time-outs come from this call.
            rows.isBeforeFirst();
            if (expected == Expected.COUNT || (expected == Expected.EITHER && rows.columnCount() == 0)) {
                while (rows.next()) {
                    // A procedure may do its work as its rows are read.
                }
                rows.release();
                return false;
            }
            updateCount = -1;
            result = rows;
            if (closed) {
                closeResult();
            }
            return true;
        } catch (SQLException e) {
            updateCount = -1;
            current.close();
            throw e;
        }
    }

    final long[] execute(Batch steps) throws SQLException {
        try (StatementRun current = start()) {
            return current.waitFor(() -> connection.call(warnings, session -> {
                connection.beginIfManual();
                return steps.run(session, current.progress());
            }));
        } catch (SQLTimeoutException e) {
            throw e;
        } catch (SQLException e) {
            throw new BatchUpdateException(e.getMessage(), e.getSQLState(), 0, steps.counts(), e);
        }
    }

    private StatementRun start() throws SQLException {
        requireOpen();
        closeResult();
        warnings.clear();
        updateCount = -1;
        StatementRun started = new StatementRun(getQueryTimeout());
        run = started;
        return started;
    }

    final void closeResult() {
        JdbcResultSet open = result;
        result = null;
        if (open != null) {
            open.release();
        }
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return execute(parse(sql), Expected.EITHER);
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        return query(parse(sql));
    }

    final ResultSet query(Cursor statement) throws SQLException {
        execute(statement, Expected.ROWS);
        ResultSet rows = getResultSet();
        if (rows == null) {
            throw SqlStates.closed("result");
        }
        return rows;
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        execute(parse(sql), Expected.COUNT);
        return updateCount;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        batch.add(parse(sql));
    }

    @Override
    public void clearBatch() throws SQLException {
        requireOpen();
        batch.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<Cursor> statements = List.copyOf(batch);
        clearBatch();
        return execute(Batch.ofStatements(statements));
    }

    @Override
    public @Nullable ResultSet getResultSet() throws SQLException {
        requireOpen();
        return result;
    }

    @Override
    public long getLargeUpdateCount() throws SQLException {
        requireOpen();
        return updateCount;
    }

    @Override
    public boolean getMoreResults() throws SQLException {
        requireOpen();
        closeResult();
        updateCount = -1;
        return false;
    }

    @Override
    public String enquoteLiteral(String text) {
        return SqlText.string(text);
    }

    @Override
    public String enquoteNCharLiteral(String text) {
        return enquoteLiteral(text);
    }

    /** A name that is in backticks already stays as it is. */
    @Override
    public String enquoteIdentifier(String name, boolean alwaysQuote) throws SQLException {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw SqlStates.error("A name cannot be empty or hold the character NUL.", "42602");
        }
        return name.matches("`([^`]|``)++`") ? name : alwaysQuote ? SqlText.backticked(name) : SqlText.name(name);
    }

    @Override
    public boolean isSimpleIdentifier(String name) {
        return SqlText.name(name).equals(name);
    }

    @Override
    public void cancel() throws SQLException {
        requireOpen();
        stop();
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
    public Connection getConnection() throws SQLException {
        requireOpen();
        return connection;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        stop();
        closeResult();
        connection.forget(this);
    }

    private void stop() {
        StatementRun current = run;
        if (current != null) {
            current.cancel();
        }
    }
}
