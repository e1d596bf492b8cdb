package dev.serac.jdbc.internal;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The columns of a result. Which table each came from is not known. */
public record ResultColumns(List<Field> columns) implements ResultSetMetaData, Unwrappable {
    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public boolean isAutoIncrement(int column) throws SQLException {
        return ofAny(column, false);
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return type(column).equals(Types.STRING);
    }

    @Override
    public boolean isSearchable(int column) throws SQLException {
        return ofAny(column, true);
    }

    @Override
    public boolean isCurrency(int column) throws SQLException {
        return ofAny(column, false);
    }

    @Override
    public int isNullable(int column) throws SQLException {
        return field(column).required() ? columnNoNulls : columnNullable;
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return JdbcTypes.isNumber(type(column));
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        int size = getPrecision(column);
        // Tools make a column this wide, so a type with no limit gives a modest number.
        return size == 0 || size == Integer.MAX_VALUE ? 40 : Math.max(5, size + (isSigned(column) ? 2 : 0));
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return field(column).name();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return field(column).name();
    }

    @Override
    public String getSchemaName(int column) throws SQLException {
        return ofAny(column, "");
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return JdbcTypes.size(type(column));
    }

    @Override
    public int getScale(int column) throws SQLException {
        return JdbcTypes.scale(type(column));
    }

    @Override
    public String getTableName(int column) throws SQLException {
        return ofAny(column, "");
    }

    @Override
    public String getCatalogName(int column) throws SQLException {
        return ofAny(column, "");
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return JdbcTypes.code(type(column));
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return JdbcTypes.name(type(column));
    }

    @Override
    public boolean isReadOnly(int column) throws SQLException {
        return ofAny(column, true);
    }

    @Override
    public boolean isWritable(int column) throws SQLException {
        return ofAny(column, false);
    }

    @Override
    public boolean isDefinitelyWritable(int column) throws SQLException {
        return ofAny(column, false);
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return JdbcTypes.classOf(type(column)).getName();
    }

    private Field field(int column) throws SQLException {
        return columns.get(SqlStates.index("column", column, columns.size()));
    }

    private Type type(int column) throws SQLException {
        return field(column).type();
    }

    private <T> T ofAny(int column, T answer) throws SQLException {
        field(column);
        return answer;
    }
}
