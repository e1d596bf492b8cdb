package dev.serac.internal;

import dev.serac.Session;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.Place;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The API's calls in one lasting session. */
final class OpenSession extends SessionCalls implements Session {
    private final SqlSession session;
    private final Warehouse warehouse;

    OpenSession(SqlSession session, Warehouse warehouse) {
        this.session = session;
        this.warehouse = warehouse;
    }

    @Override
    DataEngine dataEngine(Place table) {
        return warehouse.dataEngine(table);
    }

    @Override
    <T> T inSession(Function<SqlSession, T> work) {
        return work.apply(session);
    }

    @Override
    public void bind(String name, @Nullable Object value) {
        session.bind(name, Parameter.of(value));
    }

    @Override
    public void begin() {
        session.transaction().begin();
    }

    @Override
    public void commit() {
        session.transaction().commit();
    }

    @Override
    public void rollback() {
        session.transaction().rollback();
    }

    @Override
    public void cancel() {
        session.cancel();
    }

    @Override
    public void close() {
        session.close();
    }
}
