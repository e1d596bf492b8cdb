package dev.serac.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.format.internal.value.ValueText;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list of a result. */
public record JdbcArray(JdbcValues values, Type.ListOf type, List<?> items) implements Array {
    /** For {@code createArrayOf}. */
    static Array of(@Nullable Object[] elements) throws SQLException {
        Parameter list = JdbcParameters.of(elements);
        return new JdbcArray(
                new JdbcValues(ZoneOffset.UTC), (Type.ListOf) list.type(), (List<?>) requireNonNull(list.value()));
    }

    @Override
    public String getBaseTypeName() {
        return JdbcTypes.name(element());
    }

    @Override
    public int getBaseType() {
        return JdbcTypes.code(element());
    }

    @Override
    public Object getArray() throws SQLException {
        return getArray(1, items.size());
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        return values.objects(i -> element(), slice(index, count), JdbcTypes.classOf(element()));
    }

    @Override
    public Object getArray(Map<String, Class<?>> classes) throws SQLException {
        return getArray(1, items.size(), classes);
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> classes) throws SQLException {
        JdbcTypes.refuseTypeMap(classes);
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        return getResultSet(1, items.size());
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        List<?> slice = slice(index, count);
        return JdbcResultSet.of(
                List.of(Field.required("INDEX", Types.LONG), Field.optional("VALUE", element())),
                IntStream.range(0, slice.size())
                        .mapToObj(i -> Outcome.row(index + i, slice.get(i)))
                        .toList());
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> classes) throws SQLException {
        return getResultSet(1, items.size(), classes);
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> classes) throws SQLException {
        JdbcTypes.refuseTypeMap(classes);
        return getResultSet(index, count);
    }

    @Override
    public void free() {}

    @Override
    public String toString() {
        return ValueText.text(type, items);
    }

    private Type element() {
        return type.element().type();
    }

    private List<?> slice(long index, int count) throws SQLException {
        if (index < 1 || index > items.size() + 1L || count < 0) {
            throw SqlStates.error(
                    "An array of " + items.size() + " has no " + count + " elements from " + index + ".", "2202E");
        }
        return items.subList((int) index - 1, (int) Math.min(items.size(), index - 1 + count));
    }
}
