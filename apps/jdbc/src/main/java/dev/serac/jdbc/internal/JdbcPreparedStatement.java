package dev.serac.jdbc.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.sql.internal.StatementKind;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that is split once, and planned at each run with the values of its parameters. */
public final class JdbcPreparedStatement extends JdbcStatement implements ParameterSetters {
    private final Cursor statement;
    private final @Nullable Parameter[] parameters;
    private final List<List<Parameter>> sets = new ArrayList<>();

    JdbcPreparedStatement(JdbcConnection connection, Cursor statement) {
        super(connection);
        this.statement = statement;
        this.parameters = new Parameter[Placeholders.count(statement.remaining())];
    }

    @Override
    Cursor parse(String sql) throws SQLException {
        throw SqlStates.error(
                "A prepared statement runs only its own SQL. Use createStatement for other text.", "HY010");
    }

    @Override
    public void setObject(int position, @Nullable Object value) throws SQLException {
        requireOpen();
        parameters[SqlStates.index("parameter", position, parameters.length)] = JdbcParameters.of(value);
    }

    @Override
    public void clearParameters() throws SQLException {
        requireOpen();
        Arrays.fill(parameters, null);
    }

    @Override
    public boolean execute() throws SQLException {
        return execute(Placeholders.bind(statement, values()), Expected.EITHER);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return query(Placeholders.bind(statement, values()));
    }

    @Override
    public int executeUpdate() throws SQLException {
        return small(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        execute(Placeholders.bind(statement, values()), Expected.COUNT);
        return getLargeUpdateCount();
    }

    @Override
    public void addBatch() throws SQLException {
        sets.add(values());
    }

    @Override
    public void clearBatch() throws SQLException {
        requireOpen();
        sets.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        List<List<Parameter>> taken = List.copyOf(sets);
        clearBatch();
        return execute(Batch.ofParameters(statement, taken));
    }

    /** A query's columns are known without running it, with NULL for the parameters that are not set yet. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSet result = getResultSet();
        if (result != null && !result.isClosed()) {
            return result.getMetaData();
        }
        if (StatementKind.of(statement) != StatementKind.QUERY) {
            return null;
        }
        Cursor query = Placeholders.bind(
                statement,
                Arrays.stream(parameters)
                        .map(parameter -> requireNonNullElse(parameter, Parameter.NULL))
                        .toList());
        return new ResultColumns(connection.call(session -> session.describe(query)));
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        requireOpen();
        return new JdbcParameters(parameters.length);
    }

    private List<Parameter> values() throws SQLException {
        requireOpen();
        int missing = Arrays.asList(parameters).indexOf(null);
        if (missing >= 0) {
            throw SqlStates.error(
                    "Parameter " + (missing + 1) + " has no value. Set it, if only with setNull.", "07001");
        }
        return List.of(parameters);
    }
}
