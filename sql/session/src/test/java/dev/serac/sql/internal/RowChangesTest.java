package dev.serac.sql.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.metadata.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What DELETE, UPDATE and MERGE read and write, and what they make of damaged delete files. */
class RowChangesTest extends SessionCase {
    private void threeFiles(String properties) {
        run("CREATE TABLE t (id INT, p INT, v STRING) PARTITIONED BY (p) TBLPROPERTIES (" + properties
                + "); INSERT INTO t SELECT i, i div 10, 'old' FROM range(30) r(i)");
    }

    private String lastCommit(String... keys) {
        Snapshot last = serac.find("t").orElseThrow().currentSnapshot().orElseThrow();
        return last.operation()
                + Stream.of(keys)
                        .map(key -> " " + last.summary().getOrDefault(key, "0"))
                        .collect(joining());
    }

    @Test
    void explainsWhatEachScanReads() {
        threeFiles("'format-version' = '2'");
        run("CREATE TABLE u PARTITIONED BY (p) AS FROM t; CREATE VIEW v AS SELECT * FROM t WHERE id > 9");
        assertThat(scans("SELECT * FROM t")).containsExactly("t 3/0");
        assertThat(scans("SELECT * FROM t WHERE id > 100")).containsExactly("t 0/3");
        assertThat(scans("SELECT * FROM t JOIN u ON t.id = u.id WHERE u.id = 5"))
                .containsExactly("t 1/2", "u 1/2");
        assertThat(scans("SELECT * FROM t LEFT JOIN u ON t.id = u.id AND t.p = 1 AND u.p = 2"))
                .containsExactly("t 3/0", "u 1/2");
        assertThat(scans("SELECT * FROM t WHERE p = 0 AND id IN (SELECT id FROM u WHERE p > 0)"))
                .containsExactly("t 1/2", "u 2/1");
        assertThat(scans("WITH c AS (FROM t) SELECT * FROM c WHERE p = 0 UNION ALL SELECT * FROM c WHERE p = 2"))
                .containsExactly("t 2/1");
        assertThat(scans("SELECT * FROM (SELECT p, count(*) FROM t GROUP BY p) WHERE p = 1"))
                .containsExactly("t 1/2");
        assertThat(scans("SELECT * FROM (SELECT * FROM t LIMIT 5) WHERE p = 1")).containsExactly("t 3/0");
        assertThat(scans("SELECT * FROM v WHERE id < 20")).containsExactly("t 1/2");
        assertThat(scans("DELETE FROM t WHERE id = 5")).containsExactly("t 1/2");
        assertThat(scans("UPDATE t SET v = 'x' WHERE id > 15")).containsExactly("t 2/1");
        assertThat(scans("INSERT INTO t SELECT * FROM u WHERE p = 1")).containsExactly("u 1/2");
        assertThat(scans("MERGE INTO t USING u ON t.id = u.id AND t.p = 1 WHEN MATCHED THEN DELETE"))
                .containsExactly("u 3/0", "t 1/2");
        check("SELECT count(*) FROM t.snapshots", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE id = 15",
                "UPDATE t SET v = 'new' WHERE id = 15",
                "MERGE INTO t USING (SELECT 15 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 'new'"
            })
    void readsOnlyFilesThatCanMatch(String statement) throws IOException {
        threeFiles("'format-version' = '2'");
        for (String other : rows("SELECT file_path FROM t.files WHERE partition.p <> 1")) {
            Files.delete(pathOf(other));
        }
        run(statement);
        check("SELECT count(*) FROM t WHERE p = 1 AND v = 'old'", "9");
    }

    @Test
    void mergesUnderTheSourcesCollation() {
        run("CREATE TABLE t PARTITIONED BY (k) AS FROM VALUES ('a', 0), ('A', 0), ('b', 0) v(k, n)");
        run(
                "MERGE INTO t USING duckdb('SELECT ''a'' COLLATE nocase AS k') s ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = 1");
        check("FROM t", "a | 1", "A | 1", "b | 0");
    }

    @Test
    void rewritesOnlyFilesThatDoMatch() {
        threeFiles("'format-version' = '2'");
        run("UPDATE t SET v = 'new' WHERE id % 100 = 15");
        assertThat(lastCommit("deleted-data-files", "added-data-files")).isEqualTo("overwrite 1 1");
        run("DELETE FROM t WHERE id % 100 = 99");
        check("SELECT count(*) FROM t.snapshots", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy-on-write", "merge-on-read"})
    void deletesWholeFilesWithoutOpeningThem(String mode) throws IOException {
        threeFiles("'write.delete.mode' = '" + mode + "'");
        for (String file : rows("SELECT file_path FROM t.files")) {
            Files.delete(pathOf(file));
        }
        run("DELETE FROM t WHERE p = 0 OR id >= 20");
        assertThat(lastCommit("deleted-data-files", "added-data-files", "added-delete-files"))
                .isEqualTo("delete 2 0 0");
        run("TRUNCATE TABLE t");
        check("SELECT count(*) FROM t", "0");
    }

    @ParameterizedTest
    @CsvSource({"file, 2", "partition, 1"})
    void groupsPositionDeletesByGranularity(String granularity, String files) {
        threeFiles(MERGE_ON_READ + ", 'write.delete.granularity' = '" + granularity + "'");
        run("INSERT INTO t VALUES (100, 0, 'a'), (101, 0, 'b'); DELETE FROM t WHERE id IN (3, 1, 100)");
        check("SELECT count(*), sum(record_count) FROM t.delete_files", files + " | 3");
        check("SELECT count(*) FROM t", "29");
    }

    @Test
    void countsPositionsInTheWholeFile() {
        run(
                "CREATE TABLE t TBLPROPERTIES (" + MERGE_ON_READ
                        + ", 'write.parquet.row-group-size-bytes' = '100000') AS SELECT i FROM range(400000) r(i); DELETE FROM t WHERE i = 399990");
        check(
                "SELECT count(DISTINCT row_group_id) > 2 FROM parquet_metadata('"
                        + pathOf(one("SELECT DISTINCT _file FROM t WHERE i = 399991")) + "')",
                "true");
        check("SELECT i FROM t WHERE i BETWEEN 399989 AND 399991", "399989", "399991");
        check("SELECT count(*) FROM t", "399999");
    }

    @Test
    void dynamicOverwriteAfterASpecChangeLeavesNoDuplicates() {
        run("""
            CREATE TABLE t (day INT, shop STRING, n INT) PARTITIONED BY (day);
            INSERT INTO t VALUES (1, 'a', 1), (1, 'b', 2), (2, 'a', 3);
            ALTER TABLE t ADD PARTITION FIELD shop;
            SET spark.sql.sources.partitionOverwriteMode = dynamic;
            INSERT OVERWRITE t VALUES (2, 'a', 30)""");
        assertThat(refusal("INSERT OVERWRITE t VALUES (1, 'a', 10)")).contains("partition");
        run("RESET");
        assertThat(refusal("INSERT OVERWRITE t PARTITION (shop = 'a') VALUES (1, 10)"))
                .contains("file");
        check("FROM t", "1 | a | 1", "1 | b | 2", "2 | a | 30");
    }

    @Test
    void partitionsInUtcWhateverTheTimeZone() {
        run(
                "SET TIME ZONE 'Asia/Tokyo'; CREATE TABLE t (ts TIMESTAMP) PARTITIONED BY (days(ts)); INSERT INTO t VALUES (TIMESTAMP '2024-03-02 05:00:00'), ('1970-01-01 08:30:00')");
        check("SELECT partition.ts_day FROM t.files", "2024-03-01", "1969-12-31");
        check("SELECT ts FROM t WHERE ts::DATE = DATE '2024-03-02'", "2024-03-01 20:00:00Z");
        run("DELETE FROM t WHERE ts < DATE '2024-03-02'");
        check("SELECT ts FROM t", "2024-03-01 20:00:00Z");
    }

    @Test
    void keepsOnePositionDeleteFileForEachDataFileByDefault() {
        run("CREATE TABLE t (id INT) TBLPROPERTIES (" + MERGE_ON_READ + ");"
                + " INSERT INTO t SELECT * FROM range(10); INSERT INTO t SELECT * FROM range(10, 20)");
        run(
                "DELETE FROM t WHERE id IN (1, 11); DELETE FROM t WHERE id IN (2, 12); UPDATE t SET id = -id WHERE id IN (3, 13)");
        String deletes = "SELECT count(DISTINCT file_path), count(*) FROM t.position_deletes GROUP BY delete_file_path";
        check(deletes, "1 | 3", "1 | 3");
        check("SELECT count(*), sum(id) FROM t", "16 | 132");
    }
}
