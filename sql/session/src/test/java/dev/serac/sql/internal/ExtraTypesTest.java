package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Script;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The types and functions that Iceberg or Serac has, and Spark lacks. */
class ExtraTypesTest extends SessionCase {
    private static final String ID = "f79c3e09-677c-4bbd-a479-3f349cb785e7";

    @BeforeEach
    void write() {
        run("CREATE TABLE t (id INT, u UUID, n TIMESTAMP_NS, z TIMESTAMPTZ_NS, ts TIMESTAMP, tm TIME, f FIXED(2),"
                + " g GEOMETRY, gg GEOGRAPHY, k UNKNOWN) TBLPROPERTIES ('format-version' = '3');"
                + "INSERT INTO t VALUES (34, '" + ID + "', '2020-01-01 00:00:00.123456789',"
                + " '1969-12-31 23:59:59.999999999Z', '2020-01-01', '10:00:00.5', X'0102', 'POINT (1 2)',"
                + " st_geomfromtext('POINT (3 4)'), NULL)");
    }

    @Test
    void aUuidIsTextToFunctionsAndBesideOtherText() {
        check(
                "SELECT upper(left(u, 3)), length(binary(u)), u = 'none', u IN ('x', '" + ID + "') FROM t",
                "F79 | 36 | false | true");
        check("SELECT to_json(struct(u)), string(u::VARIANT) FROM t", "{\"u\":\"" + ID + "\"} | " + ID);
        check("SELECT u FROM t UNION SELECT 'none' UNION SELECT UUID '" + ID + "'", ID, "none");
        check("SELECT id FROM t WHERE u = upper('" + ID + "')", "34");
        check("SELECT string(u)::UUID, try_cast(string(id) AS UUID), string(k)::UUID FROM t", ID + " | NULL | NULL");
        assertThat(refusal("INSERT INTO t (u) VALUES ('none')")).contains("none", "UUID");
        assertThat(refusal("INSERT INTO t (u) VALUES (5)")).contains("INT", "UUID");
    }

    @Test
    void comparisonsWithTextPrune() {
        for (String filter : List.of(
                "u = '" + ID.replace('f', 'A') + "'",
                "n > '2020-01-01 00:00:00.123456789'",
                "n < TIMESTAMP '2020-01-01'",
                "z >= DATE '1970-01-01'",
                "ts > TIMESTAMPTZ_NS '2020-01-01 00:00:00.000000001'",
                "tm < '10:00:00.5'",
                "f = X'0103'",
                "st_intersects_box(g, 5, 5, 6, 6)",
                "st_geog_intersects_box(gg, 170, -20, -170, -10)")) {
            assertThat(scans("FROM t WHERE " + filter)).as(filter).containsExactly("t 0/1");
            check("SELECT id FROM t WHERE NOT (" + filter + ")", "34");
        }
        String later = "TIMESTAMPTZ_NS '2020-01-01 00:00:00.000000001'";
        check(
                "SELECT ts < %1$s, ts <= %1$s, ts >= %1$s, %1$s > ts, %1$s <= ts, ts = %1$s FROM t".formatted(later),
                "true | true | false | true | false | false");
    }

    @Test
    void nanosecondsSurviveCastsUnionsAndIntervals() {
        run("SET TIME ZONE 'Asia/Kolkata'");
        check(
                "SELECT string(z) || '', string(array(n)), n::TIMESTAMPTZ_NS, z::TIMESTAMP_NS, z + INTERVAL 1 DAY FROM t",
                "1970-01-01 05:29:59.999999999 | [2020-01-01 00:00:00.123456789] | 2019-12-31 18:30:00.123456789Z"
                        + " | 1970-01-01 05:29:59.999999999 | 1970-01-01 23:59:59.999999999Z");
        check(
                "SELECT timestamp(z), year(z), date_format(n, 'ss.SSS') FROM t",
                "1969-12-31 23:59:59.999999Z | 1970 | 00.123");
        check("SELECT z FROM t UNION SELECT ts FROM t", "1969-12-31 23:59:59.999999999Z", "2020-01-01 00:00:00Z");
        check(
                "SELECT try_cast('x' AS TIMESTAMP_NS), try_cast(make_date(id * 100, 1, 1) AS TIMESTAMP_NS) FROM t",
                "NULL | NULL");
    }

    @Test
    void onlyACastDropsNanoseconds() {
        for (String sql : List.of(
                "UPDATE t SET ts = z",
                "INSERT INTO t (ts) SELECT n FROM t",
                "INSERT INTO t (n) VALUES ('2020-01-01 00:00:00.1234567891')",
                "INSERT INTO t (n) VALUES ('2020-01-01 00:00:00+02:00')",
                "SELECT z - ts FROM t",
                "SELECT date_format(n, 'SSSSSSSSS') FROM t",
                "SELECT from_utc_timestamp(z, 'CET') FROM t")) {
            assertThat(refusal(sql)).as(sql).contains("would lose", "Cast the value");
        }
        assertThat(refusal("INSERT INTO t (n) VALUES (DATE '2300-01-01')")).contains("1677 to 2262");
        run("UPDATE t SET ts = timestamp(z), z = ts; UPDATE t SET ts = z");
        check("SELECT ts FROM t", "2020-01-01 00:00:00Z");
    }

    @Test
    void aTimestampLiteralKeepsItsNanosecondsWhereTheyFit() {
        String literal = "TIMESTAMP '2020-01-01 00:00:00.123456789'";
        run("INSERT INTO t (id, z) VALUES (1, " + literal + ")");

        check("SELECT id FROM t WHERE " + literal + " = z OR n IN (" + literal + ")", "1", "34");
        check(
                "SELECT z, " + literal + " FROM t WHERE id = 1",
                "2020-01-01 00:00:00.123456789Z | 2020-01-01 00:00:00.123456Z");
    }

    /** A clock gives such instants, and the Java API writes them so too. */
    @Test
    void aColumnTakesWhatItCanHoldOfAParameter() {
        Parameter now = Parameter.of(Instant.parse("2026-01-01T00:00:00.123456789Z"));
        for (String sql : List.of(
                "UPDATE t SET ts = ?, z = ?",
                "INSERT INTO t (ts, z) VALUES (?, ?)",
                "MERGE INTO t USING (SELECT ? AS ts, ? AS z) s ON false WHEN NOT MATCHED THEN INSERT (ts, z) VALUES (s.ts, s.z)")) {
            session.inner()
                    .execute(Placeholders.bind(Script.single(sql), List.of(now, now)))
                    .close();
        }
        check(
                "SELECT count(*), ts, z FROM t GROUP BY ALL",
                "3 | 2026-01-01 00:00:00.123456Z | 2026-01-01 00:00:00.123456789Z");
    }

    @Test
    void shapesGoInAndOutAsTextOrBytes() {
        run("INSERT INTO t (g, gg) SELECT st_aswkb(gg), st_geogfromwkb(st_asbinary(g)) FROM t");

        check("SELECT st_astext(g), string(gg) FROM t", "POINT (1 2) | POINT (3 4)", "POINT (3 4) | POINT (1 2)");
        assertThat(refusal("SELECT st_astext(id) FROM t")).contains("must be a geometry");
        assertThat(refusal("SELECT CAST(g AS INT) FROM t")).contains("Cannot cast");
    }

    /** The hashes are those of the spec's examples. */
    @Test
    void systemFunctionsGiveTheValuesOfTransforms() {
        int most = Integer.MAX_VALUE;
        check(
                "SELECT system.bucket(%1$d, id), local.system.bucket(%1$d, 34L), system.bucket(%1$d, u), system.bucket(id - 34 + %1$d, 'iceberg') FROM t"
                        .formatted(most),
                "2017239379 | 2017239379 | 1488055340 | 1210000089");
        check(
                "SELECT system.truncate(10, -id), system.truncate(50, 10.65), system.truncate(1, f), system.truncate(2, string(u)) FROM t",
                "-40 | 10.5 | 01 | f7");
        check(
                "SELECT system.years(n), system.months(z), system.days(z), system.hours(ts), system.days(DATE '2020-01-02') FROM t",
                "50 | -1 | 1969-12-31 | 438288 | 2020-01-02");
        assertThat(one("SELECT system.iceberg_version()")).matches("\\d+\\.\\d+\\.\\d+");
        assertThat(refusal("SELECT system.bucket(0, id) FROM t")).contains("must be positive");
        assertThat(refusal("SELECT system.bucket(4, 1.5D)")).contains("cannot take the type double");
        assertThat(refusal("SELECT system.hours(DATE '2020-01-01')")).contains("cannot take the type date");
    }
}
