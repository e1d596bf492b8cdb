package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values through setters and getters. The tests' JVM is in a time zone far from UTC. */
@SuppressWarnings("JavaUtilDate")
class ValuesTest extends DriverCase {
    private ResultSet first(String query) throws SQLException {
        ResultSet result = statement.executeQuery(query);
        assertThat(result.next()).isTrue();
        return result;
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-01 01:02:03.123456", "1500-06-01 01:02:03.0", "1900-01-01 00:00:00.0"})
    void aTimestampSurvivesColumnsWithAndWithoutAZone(String text) throws SQLException {
        Timestamp time = Timestamp.valueOf(text);
        statement.execute("CREATE TABLE db.t (zoned TIMESTAMP, local TIMESTAMP_NTZ, day DATE)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES (?, ?, ?)");
        insert.setTimestamp(1, time);
        insert.setTimestamp(2, time);
        insert.setDate(3, new Date(time.getTime()));
        insert.execute();
        insert.addBatch();
        insert.addBatch();
        insert.executeBatch();

        PreparedStatement query = connection.prepareStatement(
                "SELECT *, count(*) FROM db.t WHERE zoned = ? AND local IN (?) GROUP BY ALL");
        query.setTimestamp(1, time);
        query.setObject(2, time);
        ResultSet result = query.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(result.getInt(4)).isEqualTo(3);
        assertThat(List.of(result.getTimestamp(1), result.getTimestamp(2))).containsOnly(time);
        assertThat(result.getObject(2, LocalDateTime.class)).isEqualTo(time.toLocalDateTime());
        assertThat(result.getDate(3)).isEqualTo(Date.valueOf(text.substring(0, 10)));
    }

    @Test
    void aColumnOfMicrosecondsTakesTheClocksNanoseconds() throws SQLException {
        Instant time = Instant.parse("2026-03-01T20:00:00.123456789Z");
        statement.execute("CREATE TABLE db.t (zoned TIMESTAMP, local TIMESTAMP_NTZ, day DATE, instant TIMESTAMP)");
        for (String sql : List.of(
                "INSERT INTO db.t VALUES (?, ?, ?, ?)",
                "MERGE INTO db.t USING (SELECT ? AS zoned, ? AS local, ? AS day, ? AS instant) s ON false WHEN NOT MATCHED THEN INSERT *")) {
            PreparedStatement change = connection.prepareStatement(sql);
            for (int i = 1; i <= 3; i++) {
                change.setTimestamp(i, Timestamp.from(time), new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo")));
            }
            change.setObject(4, time);
            change.execute();
            change.addBatch();
            change.addBatch();
            change.executeBatch();
        }
        assertThat(rows("SELECT *, count(*) FROM db.t GROUP BY ALL"))
                .containsExactly(
                        "2026-03-01T20:00:00.123456+00:00 2026-03-02T05:00:00.123456 2026-03-02 2026-03-01T20:00:00.123456+00:00 6");
    }

    @Test
    void aCalendarSaysWhereTheClockIs() throws SQLException {
        Calendar tokyo = new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo"));
        Timestamp time = Timestamp.from(Instant.parse("2026-03-01T20:00:00.000000001Z"));
        statement.execute(
                "CREATE TABLE db.t (zoned TIMESTAMPTZ_NS, local TIMESTAMP_NS) TBLPROPERTIES ('format-version' = '3')");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES (?, ?)");
        insert.setTimestamp(1, time, tokyo);
        insert.setTimestamp(2, time, tokyo);
        insert.execute();
        assertThat(rows("FROM db.t"))
                .containsExactly("2026-03-01T20:00:00.000000001+00:00 2026-03-02T05:00:00.000000001");
        ResultSet result = first("FROM db.t");
        assertThat(List.of(result.getTimestamp(1), result.getTimestamp(2, tokyo)))
                .containsOnly(time);
    }

    @Test
    void objectsHaveTheClassesThatTheMetadataNames() throws SQLException {
        ResultSet result = first("""
            SELECT true, 1, 1L, 1F, 1D, 1.50, current_date, TIME '12:00:00', now(), localtimestamp(), 'a', uuid()::UUID, X'00', parse_json('[1]'),
                named_struct('a', array(DATE '2026-03-01', NULL)) AS s, array(struct(1 AS n)) AS l, map('k', 1.5) AS m""");
        ResultSetMetaData columns = result.getMetaData();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            Object value = result.getObject(i);
            assertThat(Stream.concat(
                                    Stream.of(value.getClass()),
                                    Stream.of(value.getClass().getInterfaces()))
                            .map(Class::getName))
                    .containsAnyOf(
                            columns.getColumnClassName(i),
                            value instanceof Map ? value.getClass().getName() : "");
        }
        Array days = (Array) ((Struct) result.getObject("s")).getAttributes()[0];
        assertThat((Date[]) days.getArray()).containsExactly(Date.valueOf("2026-03-01"), null);
        assertThat(rows(result.getArray("l").getResultSet())).containsExactly("1 {\"n\":1}");
        assertThat(result.getObject("m")).isEqualTo(Map.of("k", new BigDecimal("1.5")));
        assertThat(columns.getColumnTypeName(15)).isEqualTo("STRUCT<a: ARRAY<DATE>>");

        PreparedStatement again = connection.prepareStatement("SELECT ?, ?, ?");
        again.setObject(1, result.getObject("s"));
        again.setObject(2, new int[] {1, 2});
        again.setObject(3, connection.createStruct("any", new Object[] {Date.valueOf("2026-03-01")}));
        assertThat(again.getMetaData().getColumnType(2)).isEqualTo(java.sql.Types.ARRAY);
        assertThat(rows(again.executeQuery()))
                .containsExactly("{\"a\":[\"2026-03-01\",null]} [1,2] {\"col1\":\"2026-03-01\"}");
    }

    @Test
    void convertsOrRefuses() throws SQLException {
        ResultSet result =
                first("SELECT 3000000000, '12.7', NULL::INT, 'x', '2026-03-01 12:00:00', 1 AS a, 2 AS \"A\"");
        assertThat(stateOf(() -> result.getInt(1))).isEqualTo("22003");
        assertThat(result.getInt(2)).isEqualTo(12);
        assertThat(result.getDouble(2)).isEqualTo(12.7);
        assertThat(result.wasNull()).isFalse();
        assertThat(result.getInt(3)).isZero();
        assertThat(result.wasNull()).isTrue();
        assertThat(stateOf(() -> result.getBoolean(4))).isEqualTo("22018");
        assertThat(stateOf(() -> result.getDate(1))).isEqualTo("22018");
        assertThat(result.getTimestamp(5)).isEqualTo(Timestamp.valueOf("2026-03-01 12:00:00"));
        assertThat(List.of(result.getInt("a"), result.getInt("A"))).containsExactly(1, 2);

        PreparedStatement types = connection.prepareStatement("SELECT typeof(?), ?, ?, ?");
        types.setObject(1, "12", java.sql.Types.BIGINT);
        types.setObject(2, 1.256, JDBCType.DECIMAL, 2);
        types.setCharacterStream(3, new StringReader("abc"), 2);
        types.setBinaryStream(4, new ByteArrayInputStream(new byte[] {-1}));
        assertThat(rows(types.executeQuery())).containsExactly("bigint 1.26 ab ff");
    }
}
