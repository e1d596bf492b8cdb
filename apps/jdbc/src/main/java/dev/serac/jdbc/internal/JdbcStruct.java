package dev.serac.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.data.Row;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.format.internal.value.ValueText;
import dev.serac.schema.Type;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct of a result. */
public record JdbcStruct(JdbcValues values, Type.Struct type, List<?> fields) implements Struct {
    /** For {@code createStruct}. It goes into a column by position. */
    static Struct of(@Nullable Object[] attributes) throws SQLException {
        Parameter row = JdbcParameters.of(Row.of(attributes));
        return new JdbcStruct(
                new JdbcValues(ZoneOffset.UTC), (Type.Struct) row.type(), (List<?>) requireNonNull(row.value()));
    }

    @Override
    public String getSQLTypeName() {
        return JdbcTypes.name(type);
    }

    @Override
    public @Nullable Object[] getAttributes() throws SQLException {
        return values.objects(i -> type.fields().get(i).type(), fields, Object.class);
    }

    @Override
    public @Nullable Object[] getAttributes(Map<String, Class<?>> classes) throws SQLException {
        JdbcTypes.refuseTypeMap(classes);
        return getAttributes();
    }

    @Override
    public String toString() {
        return ValueText.text(type, fields);
    }
}
