package dev.serac.jdbc.internal;

import dev.serac.data.Row;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.error.SeracException;
import dev.serac.format.internal.value.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JDBC's values as parameters. A {@code ?} has the type of its value, so the statement knows only how many there are. */
public record JdbcParameters(int count) implements ParameterMetaData, Unwrappable {
    static Parameter of(@Nullable Object value) throws SQLException {
        try {
            return Parameter.of(plain(value));
        } catch (SeracException e) {
            throw new SQLDataException(e.messageWithCode(), "22023", e);
        } catch (DateTimeException e) {
            throw new SQLDataException(e.getMessage(), "22023", e);
        }
    }

    /** A value in the class that a type of {@link java.sql.Types} asks for. Other types take it as it is. */
    static @Nullable Object converted(@Nullable Object value, int sqlType) throws SQLException {
        Class<?> wanted = switch (sqlType) {
            case java.sql.Types.CHAR, java.sql.Types.VARCHAR, java.sql.Types.LONGVARCHAR, java.sql.Types.NVARCHAR ->
                String.class;
            case java.sql.Types.BIT, java.sql.Types.BOOLEAN -> Boolean.class;
            case java.sql.Types.TINYINT, java.sql.Types.SMALLINT, java.sql.Types.INTEGER -> Integer.class;
            case java.sql.Types.BIGINT -> Long.class;
            case java.sql.Types.REAL -> Float.class;
            case java.sql.Types.FLOAT, java.sql.Types.DOUBLE -> Double.class;
            case java.sql.Types.DECIMAL, java.sql.Types.NUMERIC -> BigDecimal.class;
            case java.sql.Types.DATE -> LocalDate.class;
            case java.sql.Types.TIME -> LocalTime.class;
            default -> Object.class;
        };
        if (value == null || wanted.isInstance(value)) {
            return value;
        }
        Parameter given = of(value instanceof Timestamp time ? time.toLocalDateTime() : value);
        return new JdbcValues(ZoneOffset.UTC).as(wanted, given.type(), given.value(), null);
    }

    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
        if (value instanceof java.util.Date time) {
            return SqlTimes.parameter(time, null);
        }
        if (value instanceof Calendar calendar) {
            return SqlTimes.parameter(calendar.getTime(), calendar);
        }
        if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof Blob blob) {
            return blob.length() == 0 ? new byte[0] : blob.getBytes(1, Math.toIntExact(blob.length()));
        }
        if (value instanceof Clob clob) {
            return clob.length() == 0 ? "" : clob.getSubString(1, Math.toIntExact(clob.length()));
        }
        return nested(value);
    }

    private static @Nullable Object nested(@Nullable Object value) throws SQLException {
        if (value instanceof JdbcArray array) {
            return JavaValues.toJava(array.type(), array.items());
        }
        if (value instanceof JdbcStruct struct) {
            return JavaValues.toJava(struct.type(), struct.fields());
        }
        if (value instanceof Array array) {
            return nested(array.getArray());
        }
        if (value instanceof Struct struct) {
            return nested(Row.of(struct.getAttributes()));
        }
        if (value instanceof Row row) {
            List<@Nullable Object> fields = each(row.values());
            return row.names().isEmpty() ? Row.of(fields.toArray()) : Row.named(row.names(), fields);
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.put(plain(entry.getKey()), plain(entry.getValue()));
            }
            return entries;
        }
        if (value != null && value.getClass().isArray() && !(value instanceof byte[])) {
            return each(IntStream.range(0, java.lang.reflect.Array.getLength(value))
                    .mapToObj(i -> java.lang.reflect.Array.get(value, i))
                    .toList());
        }
        return value instanceof Collection<?> items ? each(items) : value;
    }

    private static List<@Nullable Object> each(Collection<?> items) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>(items.size());
        for (Object item : items) {
            values.add(plain(item));
        }
        return values;
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    @Override
    public int isNullable(int position) throws SQLException {
        return ofAny(position, parameterNullable);
    }

    @Override
    public boolean isSigned(int position) throws SQLException {
        return ofAny(position, true);
    }

    @Override
    public int getPrecision(int position) throws SQLException {
        return ofAny(position, 0);
    }

    @Override
    public int getScale(int position) throws SQLException {
        return ofAny(position, 0);
    }

    @Override
    public int getParameterType(int position) throws SQLException {
        return ofAny(position, JDBCType.OTHER.getVendorTypeNumber());
    }

    @Override
    public String getParameterTypeName(int position) throws SQLException {
        return ofAny(position, "UNKNOWN");
    }

    @Override
    public String getParameterClassName(int position) throws SQLException {
        return ofAny(position, Object.class.getName());
    }

    @Override
    public int getParameterMode(int position) throws SQLException {
        return ofAny(position, parameterModeIn);
    }

    private <T> T ofAny(int position, T answer) throws SQLException {
        SqlStates.index("parameter", position, count);
        return answer;
    }
}
