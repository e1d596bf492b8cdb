package dev.serac.jdbc.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Outcome;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rows as they stream from the engine. Its resources go at the last row, at an error, or when it is closed. */
public final class JdbcResultSet implements RowGetters, ForwardOnlyRows, ReadOnlyRows, Unwrappable {
    private final @Nullable JdbcStatement statement;
    private final Outcome outcome;
    private final StatementRun run;
    private final JdbcValues values;
    private final Iterator<List<@Nullable Object>> rows;
    private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> names;
    private @Nullable List<@Nullable Object> row;
    private @Nullable SQLException failure;
    private long number;
    private int fetchSize;
    private boolean drained;
    private boolean wasNull;
    private volatile boolean closed;

    JdbcResultSet(@Nullable JdbcStatement statement, Outcome outcome, StatementRun run, ZoneId zone) {
        this.statement = statement;
        this.outcome = outcome;
        this.run = run;
        this.values = new JdbcValues(zone);
        this.rows = outcome.rows()
                .limit(statement == null ? Long.MAX_VALUE : statement.rowLimit())
                .iterator();
        this.names = outcome.columns().stream().map(Field::name).toList();
        names.forEach(name -> positions.putIfAbsent(name, names.indexOf(name) + 1));
    }

    /** Rows that no statement gave. */
    static ResultSet of(List<Field> columns, List<List<@Nullable Object>> rows) {
        return new JdbcResultSet(null, Outcome.of(columns, rows.stream()), new StatementRun(0), ZoneOffset.UTC);
    }

    int columnCount() {
        return names.size();
    }

    @Override
    public boolean next() throws SQLException {
        row = null;
        if (!hasNext()) {
            return false;
        }
        row = rows.next();
        number++;
        return true;
    }

    /** A result that failed stays failed, so that it cannot pass for a complete one. */
    private synchronized boolean hasNext() throws SQLException {
        requireOpen();
        if (failure != null) {
            throw failure;
        }
        try {
            if (!drained && !run.waitFor(rows::hasNext)) {
                drain();
            }
            return !drained;
        } catch (SQLException e) {
            failure = e;
            drain();
            throw e;
        }
    }

    private synchronized void drain() {
        drained = true;
        run.close();
        outcome.close();
    }

    @Override
    public <T> @Nullable T read(int column, Class<T> wanted, @Nullable Calendar calendar) throws SQLException {
        requireOpen();
        int index = SqlStates.index("column", column, names.size());
        if (row == null) {
            throw SqlStates.error(
                    "The result is not on a row. Call next() first, and stop when it gives false.", "24000");
        }
        Object value = row.get(index);
        wasNull = value == null;
        return values.as(wanted, outcome.columns().get(index).type(), value, calendar);
    }

    @Override
    public boolean wasNull() throws SQLException {
        requireOpen();
        return wasNull;
    }

    /** Case counts only where two columns differ by it alone. */
    @Override
    public int findColumn(String label) throws SQLException {
        requireOpen();
        Integer position = positions.get(label);
        if (position == null) {
            throw SqlStates.of(Names.unknown(ErrorCode.UNRESOLVED_COLUMN, "column", label, names));
        }
        try {
            return positions.size() == names.size()
                    ? position
                    : names.indexOf(Names.match(label, names).orElseThrow()) + 1;
        } catch (InvalidInputException ambiguous) {
            throw SqlStates.of(ambiguous);
        }
    }

    @Override
    public ResultSetMetaData getMetaData() throws SQLException {
        requireOpen();
        return new ResultColumns(outcome.columns());
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        requireOpen();
        return statement;
    }

    @Override
    public boolean isBeforeFirst() throws SQLException {
        return number == 0 && hasNext();
    }

    @Override
    public boolean isFirst() {
        return number == 1 && row != null;
    }

    @Override
    public boolean isLast() throws SQLException {
        return row != null && !hasNext();
    }

    @Override
    public boolean isAfterLast() {
        return number > 0 && row == null;
    }

    @Override
    public int getRow() {
        return row == null ? 0 : StatementOptions.small(number);
    }

    @Override
    public void setFetchSize(int size) throws SQLException {
        fetchSize = SqlStates.notNegative("fetch size", size);
    }

    @Override
    public int getFetchSize() {
        return fetchSize;
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        boolean wasOpen = !closed;
        release();
        if (wasOpen && statement != null && statement.isCloseOnCompletion()) {
            statement.close();
        }
    }

    /** A thread that waits for a row is stopped first. */
    void release() {
        if (!closed) {
            closed = true;
            run.cancel();
            drain();
        }
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw SqlStates.closed("result");
        }
    }
}
