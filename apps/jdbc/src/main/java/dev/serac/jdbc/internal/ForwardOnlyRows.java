package dev.serac.jdbc.internal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A result streams, so it only moves on. */
public interface ForwardOnlyRows extends ResultSet {
    @Override
    default @Nullable SQLWarning getWarnings() {
        return null;
    }

    @Override
    default void clearWarnings() {}

    @Override
    default String getCursorName() throws SQLException {
        throw SqlStates.unsupported("named cursors");
    }

    @Override
    default void beforeFirst() throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default void afterLast() throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default boolean first() throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default boolean last() throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default boolean absolute(int row) throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default boolean relative(int rows) throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default boolean previous() throws SQLException {
        throw SqlStates.unsupported("moving in a result other than by next()");
    }

    @Override
    default void setFetchDirection(int direction) throws SQLException {
        if (direction != FETCH_FORWARD) {
            throw SqlStates.unsupported("reading a result backwards");
        }
    }

    @Override
    default int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    default int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    default int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }
}
