package dev.serac.jdbc.internal;

import java.sql.SQLException;
import java.sql.Wrapper;

/** The driver's objects wrap nothing. */
public interface Unwrappable extends Wrapper {
    @Override
    default <T> T unwrap(Class<T> type) throws SQLException {
        return as(type, this);
    }

    static <T> T as(Class<T> type, Object self) throws SQLException {
        if (!type.isInstance(self)) {
            throw SqlStates.error("This is no " + type.getName() + ".", "HY000");
        }
        return type.cast(self);
    }

    @Override
    default boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
