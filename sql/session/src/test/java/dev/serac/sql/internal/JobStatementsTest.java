package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The statements that stand around the queries of a Spark job. */
class JobStatementsTest extends SessionCase {
    @Test
    void aTableLikeAnotherHasItsLayoutAndNoneOfItsRows() {
        run("""
            CREATE TABLE t (id BIGINT NOT NULL COMMENT "it's\\ta key", ts TIMESTAMP, r STRING DEFAULT 'eu') COMMENT 'Clicks'
            PARTITIONED BY (days(ts), bucket(4, id)) TBLPROPERTIES ('format-version' = '3', 'mine' = 'x', 'sort-order' = 'id DESC');
            INSERT INTO t (id) VALUES (1);
            CREATE TABLE IF NOT EXISTS u LIKE t USING iceberg TBLPROPERTIES ('k' = 'v')""");
        assertThat(rows("DESCRIBE u")).isEqualTo(rows("DESCRIBE t"));
        assertThat(one("SHOW CREATE TABLE u"))
                .contains("id DESC", "'k' = 'v'", "/db/u", "it\\'s\ta key")
                .doesNotContain("mine", "Clicks");
        check("INSERT INTO u (id) VALUES (2); SELECT id, r FROM u", "2 | eu");
        check("CREATE TEMPORARY VIEW v AS SELECT 1 AS a; CREATE TABLE w LIKE v; SHOW COLUMNS IN w FROM db", "a");
        assertThat(refusal("CREATE TABLE x LIKE t AS SELECT 1")).contains("one of the three");
    }

    @Test
    void sparksAndHivesClausesMakeIcebergTables() {
        check("CREATE TABLE a USING parquet SELECT 1 AS id; FROM a", "1");
        run(
                "CREATE EXTERNAL TABLE b (id INT, c CHARACTER(3), t TIME(6)) CLUSTERED BY (id) INTO 8 BUCKETS STORED AS PARQUET");
        assertThat(one("SHOW CREATE TABLE b")).contains("bucket(8, id)");
        assertThat(refusal("CREATE TABLE c (id INT) USING parquet OPTIONS (path '" + temp + "')"))
                .contains("over the files");
        assertThat(refusal("CREATE TABLE c (id DOUBLE DEFAULT rand()) TBLPROPERTIES ('format-version' = 3)"))
                .contains("constant");
    }

    @Test
    void takesHivesWayToChangeAColumnAndSparksModesOfExplain() {
        run("CREATE TABLE t (id INT); ALTER TABLE t CHANGE COLUMN id id BIGINT COMMENT 'key'");
        check("DESCRIBE t", "id | bigint | key");
        assertThat(refusal("ALTER TABLE t CHANGE id key BIGINT")).contains("RENAME COLUMN");
        assertThat(scans("FORMATTED FROM t")).containsExactly("t 0/0");
    }

    @Test
    void commentsAreSetAndTakenAway() {
        run(
                "CREATE TABLE t (id INT); COMMENT ON TABLE t IS \"a\\'b\"; COMMENT ON COLUMN db.t.id IS 'key'; COMMENT ON SCHEMA db IS 'ours'");
        assertThat(rows("DESCRIBE EXTENDED t")).anyMatch(row -> row.startsWith("Comment | a'b"));
        check("DESCRIBE t ID", "col_name | id", "data_type | int", "comment | key");
        assertThat(rows("DESCRIBE NAMESPACE db")).contains("comment | ours");
        assertThat(one("COMMENT ON TABLE t IS NULL; COMMENT ON COLUMN t.id IS NULL; SHOW CREATE TABLE t"))
                .doesNotContain("COMMENT");
    }

    @Test
    void analyzeCountsDistinctValues() {
        run(
                "CREATE TABLE t (id INT, s STRING); ANALYZE TABLE t COMPUTE STATISTICS FOR ALL COLUMNS; INSERT INTO t VALUES (1, 'a')");
        run("ANALYZE TABLE t COMPUTE STATISTICS NOSCAN; ANALYZE TABLES IN db COMPUTE STATISTICS");
        assertThat(files()).noneMatch(file -> file.toString().endsWith(".stats"));
        run("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS id");
        assertThat(files()).anyMatch(file -> file.toString().endsWith(".stats"));
        assertThat(refusal("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS nope"))
                .contains("nope");
        assertThat(refusal("ANALYZE TABLE nope COMPUTE STATISTICS")).contains("Unknown table");
    }

    @Test
    void aCachedQueryIsATemporaryView() {
        run("CREATE TABLE t AS SELECT 1 AS id; CACHE LAZY TABLE t OPTIONS ('storageLevel' 'DISK_ONLY')");
        run("CACHE TABLE n AS SELECT count(*) FROM t; INSERT INTO t VALUES (2); REFRESH TABLE t; REFRESH 'in/'");
        check("UNCACHE TABLE n; UNCACHE TABLE IF EXISTS nope; CLEAR CACHE; FROM n", "2");
        assertThat(refusal("CACHE TABLE nope")).contains("Unknown table");
        assertThat(refusal("CREATE TEMPORARY VIEW keys AS SELECT uuid(); CACHE TABLE kept SELECT * FROM keys"))
                .contains("random rows");
    }

    @Test
    void aTemporaryViewShieldsATableOfItsName() {
        run("CREATE TABLE t AS SELECT 1 AS id; CREATE TEMPORARY VIEW t AS SELECT 2");
        assertThat(refusal("ALTER TABLE t RENAME TO u")).contains("is a view");
        check("DROP TABLE t PURGE; FROM t", "1");
    }

    @Test
    void showsFunctionsAndTheColumnsOfAQuery() {
        check("SHOW FUNCTIONS LIKE 'abs|acos*'", "abs", "acos", "acosh");
        check("DESCRIBE QUERY SELECT 1Y AS a, array(1.5) AS b", "a | tinyint | NULL", "b | array<decimal(2,1)> | NULL");
    }

    @Test
    void theRestOfSparksGrammarIsRefusedByName() {
        run("CREATE TABLE t (id INT)");
        for (String example : """
            ADD JAR /x.jar -> ADD JAR
            LOAD DATA INPATH 'x' INTO TABLE t -> LOAD DATA
            MSCK REPAIR TABLE t -> MSCK REPAIR TABLE
            SHOW PARTITIONS t -> SHOW PARTITIONS
            INSERT OVERWRITE DIRECTORY 'x' USING csv SELECT 1 -> INSERT OVERWRITE DIRECTORY
            CREATE FUNCTION f() RETURN 1 -> CREATE FUNCTION
            CREATE GLOBAL TEMPORARY VIEW v AS SELECT 1 -> CREATE GLOBAL
            CREATE TABLE u (id INT PRIMARY KEY) -> PRIMARY KEY in CREATE
            CREATE TABLE u (id INT) CLUSTER BY (id) -> CLUSTER BY in CREATE
            CREATE TABLE u (i INTERVAL DAY) -> a column of intervals
            ALTER TABLE t DROP IF EXISTS PARTITION (id = 1) -> DROP IF EXISTS PARTITION
            ALTER TABLE t ADD CONSTRAINT c CHECK (id > 0) -> CONSTRAINT in ALTER
            DESCRIBE FUNCTION abs -> DESCRIBE FUNCTION
            DESCRIBE EXTENDED t AS JSON -> AS JSON in DESCRIBE
            BEGIN DECLARE x INT; END -> compound statements""".lines().toList()) {
            String[] parts = example.split(" -> ", 2);
            assertThat(refusal(parts[0])).contains("Serac does not support " + parts[1], "At line 1");
        }
    }
}
