package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.error.CommitUnknownException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs statements and transactions on borrowed connections, and judges what a failure means. */
final class Statements {
    /** A thread's open transaction. */
    private static final class Open {
        final Connection connection;
        final boolean exclusive;

        @Nullable
        RuntimeException failure;

        Open(Connection connection, boolean exclusive) {
            this.connection = connection;
            this.exclusive = exclusive;
        }
    }

    private interface Call<T> {
        T on(PreparedStatement statement) throws SQLException;
    }

    private final Connections connections;

    @SuppressWarnings("ThreadLocalUsage") // It is set only while a transaction runs.
    private final ThreadLocal<Open> open = new ThreadLocal<>();

    Statements(Connections connections) {
        this.connections = connections;
    }

    boolean isInTransaction() {
        return open.get() != null;
    }

    void within(boolean exclusive, Runnable work) {
        Open outer = open.get();
        if (outer != null) {
            if (exclusive && !outer.exclusive) {
                throw new IllegalStateException("An exclusive transaction cannot be a part of a concurrent one");
            }
            work.run();
            return;
        }
        Open transaction = new Open(begin(exclusive), exclusive);
        boolean committed = false;
        open.set(transaction);
        try {
            work.run();
            if (transaction.failure != null) {
                // PostgreSQL would answer COMMIT with a silent rollback.
                throw transaction.failure;
            }
            execute(transaction.connection, "COMMIT");
            committed = true;
        } catch (SQLException e) {
            throw new CommitUnknownException(
                    String.valueOf(connections.explain(e).getMessage()), e);
        } finally {
            open.remove();
            connections.giveBack(transaction.connection, committed || rollBack(transaction.connection));
        }
    }

    private Connection begin(boolean exclusive) {
        for (int tries = 1; ; tries++) {
            Connection connection = borrow();
            try {
                execute(connection, connections.beginSql(exclusive));
                return connection;
            } catch (SQLException e) {
                connections.giveBack(connection, false);
                throwUnlessWorthAnotherTry(e, tries);
            }
        }
    }

    private static boolean rollBack(Connection connection) {
        try {
            execute(connection, "ROLLBACK");
            return true;
        } catch (SQLException closingRollsBackToo) {
            return false;
        }
    }

    int update(String sql, @Nullable Object... parameters) {
        return run(sql, parameters, PreparedStatement::executeUpdate);
    }

    List<List<String>> select(String sql, @Nullable Object... parameters) {
        return run(sql, parameters, statement -> {
            try (ResultSet result = statement.executeQuery()) {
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
        });
    }

    /** Only reads run outside a transaction, so those may be sent again. */
    private <T> T run(String sql, @Nullable Object[] parameters, Call<T> call) {
        Open transaction = open.get();
        for (int tries = 1; ; tries++) {
            Connection connection = transaction == null ? borrow() : transaction.connection;
            boolean sound = true;
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setObject(i + 1, parameters[i]);
                }
                return call.on(statement);
            } catch (SQLException e) {
                if (transaction != null) {
                    transaction.failure = connections.explain(e);
                    throw transaction.failure;
                }
                sound = !connections.isLost(e);
                throwUnlessWorthAnotherTry(e, tries);
            } finally {
                if (transaction == null) {
                    connections.giveBack(connection, sound);
                }
            }
        }
    }

    /** After a restart of the database, several pooled connections may be dead. */
    private void throwUnlessWorthAnotherTry(SQLException failure, int tries) {
        if (tries >= 3 || !connections.isLost(failure)) {
            throw connections.explain(failure);
        }
    }

    private Connection borrow() {
        try {
            return connections.borrow();
        } catch (SQLException e) {
            throw connections.explain(e);
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
