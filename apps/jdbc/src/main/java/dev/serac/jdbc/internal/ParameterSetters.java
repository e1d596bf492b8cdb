package dev.serac.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The setters of a prepared statement, all through one method. */
public interface ParameterSetters extends PreparedStatement {
    @Override
    void setObject(int position, @Nullable Object value) throws SQLException;

    @Override
    default void setNull(int position, int sqlType) throws SQLException {
        setObject(position, null);
    }

    @Override
    default void setBoolean(int position, boolean value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setByte(int position, byte value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setShort(int position, short value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setInt(int position, int value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setLong(int position, long value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setFloat(int position, float value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setDouble(int position, double value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setBigDecimal(int position, @Nullable BigDecimal value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setString(int position, @Nullable String value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setBytes(int position, byte @Nullable [] value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setDate(int position, @Nullable Date value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setTime(int position, @Nullable Time value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setTimestamp(int position, @Nullable Timestamp value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setAsciiStream(int position, @Nullable InputStream value, int length) throws SQLException {
        setObject(position, value == null ? null : new String(bytes(value, length), UTF_8));
    }

    @Deprecated
    @Override
    default void setUnicodeStream(int position, @Nullable InputStream value, int length) throws SQLException {
        throw SqlStates.unsupported("setUnicodeStream");
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value, int length) throws SQLException {
        setObject(position, value == null ? null : bytes(value, length));
    }

    @Override
    default void setObject(int position, @Nullable Object value, int targetSqlType) throws SQLException {
        setObject(position, JdbcParameters.converted(value, targetSqlType));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value, int length) throws SQLException {
        setObject(position, value == null ? null : text(value, length));
    }

    @Override
    default void setRef(int position, @Nullable Ref value) throws SQLException {
        throw SqlStates.unsupported("setRef");
    }

    @Override
    default void setBlob(int position, @Nullable Blob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setClob(int position, @Nullable Clob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setArray(int position, @Nullable Array value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setDate(int position, @Nullable Date value, Calendar calendar) throws SQLException {
        setObject(position, value == null ? null : SqlTimes.parameter(value, calendar));
    }

    @Override
    default void setTime(int position, @Nullable Time value, Calendar calendar) throws SQLException {
        setObject(position, value == null ? null : SqlTimes.parameter(value, calendar));
    }

    @Override
    default void setTimestamp(int position, @Nullable Timestamp value, Calendar calendar) throws SQLException {
        setObject(position, value == null ? null : SqlTimes.parameter(value, calendar));
    }

    @Override
    default void setNull(int position, int sqlType, String typeName) throws SQLException {
        setObject(position, null);
    }

    @Override
    default void setURL(int position, @Nullable URL value) throws SQLException {
        throw SqlStates.unsupported("setURL");
    }

    @Override
    default void setRowId(int position, @Nullable RowId value) throws SQLException {
        throw SqlStates.unsupported("setRowId");
    }

    @Override
    default void setNString(int position, @Nullable String value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setNCharacterStream(int position, @Nullable Reader value, long length) throws SQLException {
        setObject(position, value == null ? null : text(value, length));
    }

    @Override
    default void setNClob(int position, @Nullable NClob value) throws SQLException {
        setObject(position, value);
    }

    @Override
    default void setClob(int position, @Nullable Reader value, long length) throws SQLException {
        setObject(position, value == null ? null : text(value, length));
    }

    @Override
    default void setBlob(int position, @Nullable InputStream value, long length) throws SQLException {
        setObject(position, value == null ? null : bytes(value, length));
    }

    @Override
    default void setNClob(int position, @Nullable Reader value, long length) throws SQLException {
        setObject(position, value == null ? null : text(value, length));
    }

    @Override
    default void setSQLXML(int position, @Nullable SQLXML value) throws SQLException {
        throw SqlStates.unsupported("setSQLXML");
    }

    @Override
    default void setObject(int position, @Nullable Object value, int targetSqlType, int scaleOrLength)
            throws SQLException {
        Object converted = JdbcParameters.converted(value, targetSqlType);
        setObject(
                position,
                converted instanceof BigDecimal number
                        ? number.setScale(scaleOrLength, RoundingMode.HALF_UP)
                        : converted);
    }

    @Override
    default void setAsciiStream(int position, @Nullable InputStream value, long length) throws SQLException {
        setObject(position, value == null ? null : new String(bytes(value, length), UTF_8));
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value, long length) throws SQLException {
        setObject(position, value == null ? null : bytes(value, length));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value, long length) throws SQLException {
        setObject(position, value == null ? null : text(value, length));
    }

    @Override
    default void setAsciiStream(int position, @Nullable InputStream value) throws SQLException {
        setObject(position, value == null ? null : new String(bytes(value, -1), UTF_8));
    }

    @Override
    default void setBinaryStream(int position, @Nullable InputStream value) throws SQLException {
        setObject(position, value == null ? null : bytes(value, -1));
    }

    @Override
    default void setCharacterStream(int position, @Nullable Reader value) throws SQLException {
        setObject(position, value == null ? null : text(value, -1));
    }

    @Override
    default void setNCharacterStream(int position, @Nullable Reader value) throws SQLException {
        setObject(position, value == null ? null : text(value, -1));
    }

    @Override
    default void setClob(int position, @Nullable Reader value) throws SQLException {
        setObject(position, value == null ? null : text(value, -1));
    }

    @Override
    default void setBlob(int position, @Nullable InputStream value) throws SQLException {
        setObject(position, value == null ? null : bytes(value, -1));
    }

    @Override
    default void setNClob(int position, @Nullable Reader value) throws SQLException {
        setObject(position, value == null ? null : text(value, -1));
    }

    @Override
    default void setObject(int position, @Nullable Object value, SQLType targetSqlType, int scaleOrLength)
            throws SQLException {
        setObject(position, value, targetSqlType.getVendorTypeNumber(), scaleOrLength);
    }

    @Override
    default void setObject(int position, @Nullable Object value, SQLType targetSqlType) throws SQLException {
        setObject(position, value, targetSqlType.getVendorTypeNumber());
    }

    /** @param length negative for all that there is */
    private static byte[] bytes(InputStream stream, long length) throws SQLException {
        try {
            return length < 0 ? stream.readAllBytes() : stream.readNBytes(StatementOptions.small(length));
        } catch (IOException e) {
            throw new SQLException("Cannot read a parameter's stream: " + e.getMessage() + ".", "58030", e);
        }
    }

    private static String text(Reader reader, long length) throws SQLException {
        try {
            StringBuilder text = new StringBuilder();
            for (int next; text.length() != length && (next = reader.read()) >= 0; ) {
                text.append((char) next);
            }
            return text.toString();
        } catch (IOException e) {
            throw new SQLException("Cannot read a parameter's text: " + e.getMessage() + ".", "58030", e);
        }
    }
}
