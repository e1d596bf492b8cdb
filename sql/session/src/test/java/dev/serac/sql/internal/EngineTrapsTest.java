package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which DuckDB gives wrong rows without an error, unless it is asked with care. */
class EngineTrapsTest extends SessionCase {
    @ParameterizedTest
    @ValueSource(strings = {"w[1]", "w*", "w?", "id=9", "it's \"a\" 100% {w}"})
    void takesPathsLiterally(String name) {
        reopen(temp.resolve(name), builder -> builder.tempFolder(temp.resolve(name + "-temp")));
        run("CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p) TBLPROPERTIES (" + MERGE_ON_READ + ");" + """
            ALTER TABLE t WRITE ORDERED BY id;
            INSERT INTO t VALUES (1, 'a*'), (2, 'a*'), (3, 'ab'), (4, 'a/b'), (5, '[a]'), (6, 'NULL'), (7, NULL), (8, '');
            DELETE FROM t WHERE id = 2""");
        check(
                "SELECT id, p IS NULL, p FROM t",
                "1 | false | a*",
                "3 | false | ab",
                "4 | false | a/b",
                "5 | false | [a]",
                "6 | false | NULL",
                "7 | true | NULL",
                "8 | false | (empty)");
    }

    /** Long lists of paths, and of values for each file, reach the engine as JSON and in pieces. */
    @Test
    void tellsTheRowsOfManyFilesApart() {
        reopen(temp.resolve("it's \"é\" 😀 [*]"), builder -> {});
        run("CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '3', " + MERGE_ON_READ + ")" + """
             AS SELECT id, id % 1100 AS p, 0 AS n FROM range(5500);
            DELETE FROM t WHERE id % 3 = 0;
            UPDATE t SET n = 1 WHERE id % 3 = 1 AND p < 20""");
        assertThat(rows("SELECT id, n FROM t"))
                .containsExactlyInAnyOrderElementsOf(
                        rows("SELECT id, if(id % 3 = 1 AND id % 1100 < 20, 1, 0) FROM range(5500) WHERE id % 3 > 0"));
        check(
                "SELECT count(*), count(DISTINCT _row_id) FROM t JOIN t.data_files f ON f.file_path = _file AND f.partition.p = p",
                "3666 | 3666");
    }

    /** So do the bits of hidden rows. */
    @Test
    void hidesTheRightRowsOfLargeFiles() {
        String kept = "id * id % 1000003 % 7 > 0";
        run("CREATE TABLE t (id BIGINT) TBLPROPERTIES ('format-version' = '3', " + MERGE_ON_READ + ");" + """
            INSERT INTO t FROM range(3);
            INSERT INTO t FROM range(3, 2500000);
            INSERT INTO t FROM range(2500000, 2500021);
            DELETE FROM t WHERE id = 1 OR NOT\s""" + kept);
        for (String filter : List.of("true", "id > 2000000")) {
            String digest = "SELECT count(*), sum(id * id %% 1000003) FROM %s WHERE %s";
            check(
                    digest.formatted("t", filter),
                    one(digest.formatted("range(2500021) r(id)", filter + " AND id <> 1 AND " + kept)));
        }
    }

    @Test
    void doesNotReadAFileThatAPathWouldMatchAsAPattern() throws IOException {
        run("CREATE TABLE t LOCATION '" + temp + "/t[1]' AS SELECT 1 AS id; CREATE TABLE other AS SELECT 2 AS id");
        Path decoy = pathOf(one("SELECT file_path FROM t.files").replace("t[1]", "t1"));
        Files.createDirectories(decoy.getParent());
        Files.copy(pathOf(one("SELECT file_path FROM other.files")), decoy);
        check("SELECT id FROM t", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void keepsColumnsNamedLikeTheEnginesOwn(String version) {
        run(
                "CREATE TABLE t (file_row_number BIGINT, file_index BIGINT, filename STRING, c0 INT, f1 INT, rowid INT) TBLPROPERTIES ('format-version' = '"
                        + version + "', " + MERGE_ON_READ + ");" + """
            INSERT INTO t VALUES (9, 8, 'a', 1, 2, 3), (0, 0, 'b', 4, 5, 6);
            INSERT INTO t VALUES (1, 7, 'c', 7, 8, 9), (0, 0, 'd', 0, 0, 0);
            DELETE FROM t WHERE filename = 'd';
            UPDATE t SET c0 = f1, f1 = c0 WHERE file_index = 8""");
        check("SELECT * FROM t", "9 | 8 | a | 2 | 1 | 3", "0 | 0 | b | 4 | 5 | 6", "1 | 7 | c | 7 | 8 | 9");
        check("SELECT _pos FROM t WHERE filename = 'b'", "1");
    }

    @Test
    void writesSortedFilesThatDoNotOverlap() {
        run("""
            CREATE TABLE t (k BIGINT, pad STRING) TBLPROPERTIES ('write.target-file-size-bytes' = '1000000', 'write.parquet.row-group-size-bytes' = '250000');
            ALTER TABLE t WRITE ORDERED BY k DESC;
            INSERT INTO t SELECT i * 7919 % 300007, md5(i::STRING) FROM range(300000) r(i)""");
        check("SELECT count(*) > 2, min(sort_order_id), sum(record_count) FROM t.files", "true | 1 | 300000");
        check(
                "SELECT count(*) FROM (SELECT k, lag(k) OVER (PARTITION BY _file ORDER BY _pos) AS earlier FROM t) WHERE earlier < k",
                "0");
        check(
                "WITH r AS (SELECT _file AS f, min(k) AS low, max(k) AS high FROM t GROUP BY 1) SELECT count(*) FROM r a, r b WHERE a.f < b.f AND a.low <= b.high AND b.low <= a.high",
                "0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void findsNaNRows(String format) {
        run("CREATE TABLE t (x DOUBLE) USING " + format + "; INSERT INTO t VALUES (1), ('NaN'), (3)");
        check("SELECT x FROM t WHERE x > 5", "NaN");
        check("SELECT x FROM t WHERE isnan(x)", "NaN");
        check("SELECT x FROM t WHERE x = 3", "3");
        check("SELECT max(x) FROM t", "NaN");
        run("DELETE FROM t WHERE x < 5");
        check("SELECT x FROM t", "NaN");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void givesNoDefaultToTheChildOfANullStruct(String format) {
        run("CREATE TABLE t (id INT, s STRUCT<a: INT>) USING " + format + " TBLPROPERTIES ('format-version' = '3');"
                + """
            INSERT INTO t VALUES (1, named_struct('a', 1)), (2, NULL);
            ALTER TABLE t ADD COLUMN s.z INT DEFAULT 7""");
        check("SELECT id, s.z FROM t", "1 | 7", "2 | NULL");
        check("SELECT id FROM t WHERE s.z IS NULL", "2");
        run("DELETE FROM t WHERE s.z = 7");
        check("SELECT id FROM t", "2");
    }

    @Test
    void readsFilesWithoutIdsByTheNameMapping() throws Exception {
        run(
                "CREATE TABLE t (id INT, l ARRAY<STRUCT<a: INT>>, m MAP<STRING, INT>); INSERT INTO t VALUES (1, NULL, NULL)");
        Path file = pathOf(one("SELECT file_path FROM t.files"));
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement copy = duck.createStatement()) {
            copy.execute("COPY (SELECT map {'k': 4} AS m, [{'a': 2}, {'a': 3}] AS l, 1 AS id) TO '" + file + "'");
        }
        reopen(folder, builder -> {});
        assertThat(refusal("SELECT * FROM t")).contains("no field ids", "schema.name-mapping.default");
        run("""
            ALTER TABLE t SET TBLPROPERTIES ('schema.name-mapping.default' = '[{"field-id": 1, "names": ["id"]},
              {"field-id": 2, "names": ["l"], "fields": [{"field-id": 4, "names": ["element"], "fields": [{"field-id": 5, "names": ["a"]}]}]},
              {"field-id": 3, "names": ["m"], "fields": [{"field-id": 6, "names": ["key"]}, {"field-id": 7, "names": ["value"]}]}]');
            ALTER TABLE t RENAME COLUMN id TO n;
            ALTER TABLE t RENAME COLUMN l.element.a TO b""");
        check("SELECT * FROM t", "1 | [{b: 2}, {b: 3}] | {k: 4}");
    }

    @Test
    void readsInt96AsAnInstantInAnyTimeZone() throws IOException {
        run("CREATE TABLE t AS SELECT TIMESTAMP '1970-01-02 01:00:00' AS ts");
        Path file = pathOf(one("SELECT file_path FROM t.files"));
        Files.delete(file);
        MessageType type = MessageTypeParser.parseMessageType("message m { optional int96 ts = 1; }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new org.apache.parquet.conf.PlainParquetConfiguration())
                .withType(type)
                .build()) {
            writer.write(new SimpleGroup(type).append("ts", new NanoTime(2440589, 3_600_000_000_000L)));
        }
        reopen(folder, builder -> {});
        check("SET TIME ZONE 'America/New_York'; SELECT ts, hour(ts) FROM t", "1970-01-02 01:00:00Z | 20");
    }

    @Test
    void reportsAnErrorLateInAStreamedResult() {
        run("CREATE TABLE t AS SELECT i FROM range(1000000) r(i)");
        assertThat(refusal("SELECT CASE WHEN i = 5 THEN raise_error('early') END FROM t"))
                .contains("early");
        String late = "SELECT CASE WHEN i = 999000 THEN raise_error('too late') ELSE i END AS i FROM t";
        assertThat(refusal(late)).contains("too late");
        assertThat(refusal(late + "; DELETE FROM t")).contains("too late");
        check("SELECT count(*) FROM t", "1000000");
    }

    /** A footer that starts as the last one did is not parsed. A row count takes one more byte from 64 on, and again from 8192. */
    @Test
    void tellsFootersApartThatDifferOnlyInTheirCountOrLastField() {
        run("CREATE TABLE t (id INT, last INT)");
        for (int rows : List.of(1, 63, 64, 8191, 8192)) {
            run("INSERT INTO t SELECT id, 1 FROM range(" + rows + ")");
        }
        run("ALTER TABLE t DROP COLUMN last; ALTER TABLE t ADD COLUMN last INT; INSERT INTO t VALUES (0, 5)");
        reopen(folder, builder -> builder.threads(1));
        check("SELECT count(id), sum(last) FROM t", "16512 | 5");
    }

    @Test
    void keepsTheOrderOfAResultThatIsConverted() {
        assertThat(
                        session
                                .sql("SELECT i, timestamp_micros(i) AS ts FROM range(300000) r(i) ORDER BY i DESC")
                                .rows()
                                .stream()
                                .map(row -> row.get("i", Long.class))
                                .toList())
                .hasSize(300000)
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aRecursionOverFilesEndsOnOneThread() {
        reopen(folder, builder -> builder.threads(1));
        run("CREATE TABLE edges PARTITIONED BY (id) AS SELECT id, id - 1 AS parent FROM range(8)");
        for (String edges : List.of("edges", "e")) {
            check(
                    "WITH RECURSIVE e AS (FROM edges), r(n) AS (SELECT id FROM edges WHERE id = 0"
                            + " UNION ALL SELECT id FROM " + edges
                            + " JOIN r ON parent = n WHERE id < 6) SELECT count(*) FROM r",
                    "6");
        }
        check("""
FROM duckdb('WITH RECURSIVE r(n) AS (SELECT id FROM edges WHERE id = 0
    UNION ALL SELECT id FROM edges JOIN r ON parent = n WHERE id < 6) SELECT count(*) FROM r')
""", "6");
    }
}
