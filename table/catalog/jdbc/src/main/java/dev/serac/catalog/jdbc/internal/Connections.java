package dev.serac.catalog.jdbc.internal;

import dev.serac.error.SeracException;
import java.sql.Connection;
import java.sql.SQLException;

/** The connections to one kind of database, and the little SQL that differs between kinds. Thread-safe. */
interface Connections extends AutoCloseable {
    int LOCK_WAIT_MS = 60_000;

    /** False when connecting would make the database. */
    boolean databaseExists();

    /** A connection in auto-commit mode, which the calling thread has to itself until it gives it back. */
    Connection borrow() throws SQLException;

    /** @param sound false when its state is in doubt, and it must be closed */
    void giveBack(Connection connection, boolean sound);

    /** @param exclusive whether to wait for every other exclusive transaction to end, and to hold later ones up */
    String beginSql(boolean exclusive);

    /** Lists the columns of the table that its one parameter names. */
    String columnsSql();

    /** Whether the connection broke, so that another one may do better. */
    boolean isLost(SQLException failure);

    SeracException explain(SQLException failure);

    @Override
    void close();
}
