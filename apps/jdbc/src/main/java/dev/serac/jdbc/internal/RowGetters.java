package dev.serac.jdbc.internal;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** The getters by position, all through one method. */
public interface RowGetters extends LabelGetters {
    <T> @Nullable T read(int column, Class<T> wanted, @Nullable Calendar calendar) throws SQLException;

    @Override
    default @Nullable String getString(int column) throws SQLException {
        return read(column, String.class, null);
    }

    @Override
    default boolean getBoolean(int column) throws SQLException {
        return requireNonNullElse(read(column, Boolean.class, null), false);
    }

    @Override
    default byte getByte(int column) throws SQLException {
        return requireNonNullElse(read(column, Byte.class, null), (byte) 0);
    }

    @Override
    default short getShort(int column) throws SQLException {
        return requireNonNullElse(read(column, Short.class, null), (short) 0);
    }

    @Override
    default int getInt(int column) throws SQLException {
        return requireNonNullElse(read(column, Integer.class, null), 0);
    }

    @Override
    default long getLong(int column) throws SQLException {
        return requireNonNullElse(read(column, Long.class, null), 0L);
    }

    @Override
    default float getFloat(int column) throws SQLException {
        return requireNonNullElse(read(column, Float.class, null), 0f);
    }

    @Override
    default double getDouble(int column) throws SQLException {
        return requireNonNullElse(read(column, Double.class, null), 0d);
    }

    @Deprecated
    @Override
    default @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
        BigDecimal number = getBigDecimal(column);
        return number == null ? null : number.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    default byte @Nullable [] getBytes(int column) throws SQLException {
        return read(column, byte[].class, null);
    }

    @Override
    default @Nullable Date getDate(int column) throws SQLException {
        return read(column, Date.class, null);
    }

    @Override
    default @Nullable Time getTime(int column) throws SQLException {
        return read(column, Time.class, null);
    }

    @Override
    default @Nullable Timestamp getTimestamp(int column) throws SQLException {
        return read(column, Timestamp.class, null);
    }

    @Override
    default @Nullable InputStream getAsciiStream(int column) throws SQLException {
        byte[] bytes = getBytes(column);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Deprecated
    @Override
    default @Nullable InputStream getUnicodeStream(int column) throws SQLException {
        throw SqlStates.unsupported("getUnicodeStream");
    }

    @Override
    default @Nullable InputStream getBinaryStream(int column) throws SQLException {
        byte[] bytes = getBytes(column);
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    default @Nullable Object getObject(int column) throws SQLException {
        return read(column, Object.class, null);
    }

    @Override
    default @Nullable Reader getCharacterStream(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new StringReader(text);
    }

    @Override
    default @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
        return read(column, BigDecimal.class, null);
    }

    @Override
    default @Nullable Object getObject(int column, Map<String, Class<?>> map) throws SQLException {
        JdbcTypes.refuseTypeMap(map);
        return getObject(column);
    }

    @Override
    default @Nullable Ref getRef(int column) throws SQLException {
        throw SqlStates.unsupported("getRef");
    }

    @Override
    default @Nullable Blob getBlob(int column) throws SQLException {
        byte[] bytes = getBytes(column);
        return bytes == null ? null : new SerialBlob(bytes);
    }

    @Override
    default @Nullable Clob getClob(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new SerialClob(text.toCharArray());
    }

    @Override
    default @Nullable Array getArray(int column) throws SQLException {
        return read(column, Array.class, null);
    }

    @Override
    default @Nullable Date getDate(int column, Calendar calendar) throws SQLException {
        return read(column, Date.class, calendar);
    }

    @Override
    default @Nullable Time getTime(int column, Calendar calendar) throws SQLException {
        return read(column, Time.class, calendar);
    }

    @Override
    default @Nullable Timestamp getTimestamp(int column, Calendar calendar) throws SQLException {
        return read(column, Timestamp.class, calendar);
    }

    @Override
    default @Nullable URL getURL(int column) throws SQLException {
        throw SqlStates.unsupported("getURL");
    }

    @Override
    default @Nullable RowId getRowId(int column) throws SQLException {
        throw SqlStates.unsupported("getRowId");
    }

    @Override
    default @Nullable NClob getNClob(int column) throws SQLException {
        throw SqlStates.unsupported("getNClob");
    }

    @Override
    default @Nullable SQLXML getSQLXML(int column) throws SQLException {
        throw SqlStates.unsupported("getSQLXML");
    }

    @Override
    default @Nullable String getNString(int column) throws SQLException {
        return read(column, String.class, null);
    }

    @Override
    default @Nullable Reader getNCharacterStream(int column) throws SQLException {
        String text = getString(column);
        return text == null ? null : new StringReader(text);
    }

    @Override
    default <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return read(column, type, null);
    }
}
