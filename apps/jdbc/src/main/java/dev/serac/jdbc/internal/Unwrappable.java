package dev.serac.jdbc.internal;

import java.sql.SQLException;
import java.sql.Wrapper;

/** The driver's objects wrap nothing. */
public interface Unwrappable extends Wrapper {
    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw SqlStates.error("This is no " + type.getName() + ".", "HY000");
        }
        return type.cast(this);
    }

    @Override
    default boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
