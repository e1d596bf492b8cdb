package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.serac.error.SeracException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Statements fail with the codes that Spark 4.1 gives, where it has one, and with the states of the driver's manual. */
class ErrorCodesTest extends DriverCase {
    private static final String CASES = """
            TABLE_OR_VIEW_NOT_FOUND 42S02 SELECT * FROM db.nope
            TABLE_OR_VIEW_NOT_FOUND 42S02 SELECT * FROM nope.nope
            TABLE_OR_VIEW_NOT_FOUND 42S02 DROP TABLE db.nope
            VIEW_NOT_FOUND 42S02 DROP VIEW db.nope
            SCHEMA_NOT_FOUND 3F000 DROP NAMESPACE nope
            SCHEMA_NOT_FOUND 3F000 USE nope
            SCHEMA_ALREADY_EXISTS 42S01 CREATE NAMESPACE db
            SCHEMA_NOT_EMPTY 2BP01 DROP NAMESPACE db
            TABLE_OR_VIEW_ALREADY_EXISTS 42S01 CREATE TABLE db.t (id INT)
            VIEW_ALREADY_EXISTS 42S01 CREATE VIEW db.v AS SELECT 1 AS a
            TEMP_TABLE_OR_VIEW_ALREADY_EXISTS 42S01 CREATE TEMPORARY VIEW tv AS SELECT 1 AS a
            COLUMN_ALREADY_EXISTS 42711 CREATE TABLE db.d (a INT, a INT)
            UNSUPPORTED_DATATYPE 42000 CREATE TABLE db.d (a INTT)
            DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION 42000 CREATE TABLE db.d (a DECIMAL(40, 2))
            DUPLICATE_KEY 42000 CREATE TABLE db.d (a INT) TBLPROPERTIES ('a' = '1', 'a' = '2')
            CREATE_VIEW_COLUMN_ARITY_MISMATCH 21S01 CREATE VIEW db.w (a, b) AS SELECT 1
            UNRESOLVED_COLUMN 42S22 SELECT nope FROM db.t
            UNRESOLVED_COLUMN 42S22 SELECT t.nope FROM db.t t
            UNRESOLVED_COLUMN 42S22 SELECT nope
            FIELD_NOT_FOUND 42704 SELECT s.nope FROM db.t
            AMBIGUOUS_REFERENCE 42704 SELECT id FROM db.t a, db.t b
            UNRESOLVED_ROUTINE 42883 SELECT nope(1)
            PARSE_SYNTAX_ERROR 42601 SELEC 1
            PARSE_SYNTAX_ERROR 42601 SELECT 1 +
            PARSE_SYNTAX_ERROR 42601 ALTER TABLE db.t NOPE
            CAST_INVALID_INPUT 22018 SELECT CAST('x' AS INT)
            CAST_OVERFLOW 22003 SELECT CAST(3000000000 AS INT)
            NUMERIC_VALUE_OUT_OF_RANGE 22003 SELECT CAST(1234.5 AS DECIMAL(3, 1))
            ARITHMETIC_OVERFLOW 22003 SELECT 2147483647 + id FROM db.t
            REMAINDER_BY_ZERO 22012 SELECT 1 % 0
            NOT_NULL_ASSERT_VIOLATION 23502 INSERT INTO db.t VALUES (NULL, 'a', NULL)
            INSERT_COLUMN_ARITY_MISMATCH 21S01 INSERT INTO db.t VALUES (1, 'a', NULL, 4)
            COLUMN_ALREADY_EXISTS 42711 INSERT INTO db.t (id, id) VALUES (1, 1)
            UNRESOLVED_COLUMN 42S22 INSERT INTO db.t (nope) VALUES (1)
            CAST_OVERFLOW_IN_TABLE_INSERT 22003 INSERT INTO db.t VALUES (3000000000, 'a', NULL)
            CAST_OVERFLOW_IN_TABLE_INSERT 22003 INSERT INTO db.t SELECT 3000000000 + id, 'a', NULL FROM range(2)
            CAST_OVERFLOW 22003 INSERT INTO db.t VALUES (CAST(300 AS TINYINT), 'a', NULL)
            INCOMPATIBLE_DATA_FOR_TABLE 42000 INSERT INTO db.t VALUES (DATE '2020-01-01', 'a', NULL)
            NON_PARTITION_COLUMN 42000 INSERT INTO db.t PARTITION (name = 'a') VALUES (1, NULL)
            INCOMPATIBLE_DATA_FOR_TABLE 42000 INSERT INTO db.t (name) VALUES ('a')
            INCOMPATIBLE_DATA_FOR_TABLE 42000 INSERT INTO db.t BY NAME SELECT 1 AS id, 2 AS nope
            INCOMPATIBLE_DATA_FOR_TABLE 42000 INSERT INTO db.t BY NAME SELECT 1 AS id, 2 AS ID
            DUPLICATE_KEY 42000 INSERT INTO db.p PARTITION (p = 1, P = 2) VALUES (1)
            CAST_INVALID_INPUT 22018 INSERT OVERWRITE db.p PARTITION (p = 1.5) VALUES (1)
            STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST 42713 INSERT INTO db.p PARTITION (p = 1) (id, p) VALUES (1, 1)
            DATATYPE_MISMATCH 42K09 MERGE INTO db.t t USING db.p ON false WHEN NOT MATCHED THEN INSERT (name) VALUES ('a')
            NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION 42613 MERGE INTO db.t USING db.p ON false WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE
            AMBIGUOUS_REFERENCE 42704 DELETE FROM db.t WHERE "name" <> 'a'
            UNRESOLVED_COLUMN 42S22 UPDATE db.t SET nope = 1
            DATATYPE_MISMATCH 42K09 UPDATE db.t SET name = 'a', name = 'b'
            MERGE_CARDINALITY_VIOLATION 23K01 MERGE INTO db.t t USING (VALUES (1), (1)) u(id) ON t.id = u.id WHEN MATCHED THEN UPDATE SET name = 'x'
            UNRESOLVED_COLUMN 42S22 MERGE INTO db.t t USING (SELECT 1 AS id) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET *
            FIELD_ALREADY_EXISTS 42710 ALTER TABLE db.t ADD COLUMN name STRING
            FIELD_ALREADY_EXISTS 42710 ALTER TABLE db.t RENAME COLUMN name TO id
            UNRESOLVED_COLUMN 42S22 ALTER TABLE db.t DROP COLUMN s.nope
            NOT_SUPPORTED_CHANGE_COLUMN 42000 ALTER TABLE db.t ALTER COLUMN name TYPE INT
            FAILED_TO_LOAD_ROUTINE 42704 CALL system.nope('db.t')
            REQUIRED_PARAMETER_NOT_FOUND 4274K CALL system.rollback_to_snapshot('db.t')
            UNRECOGNIZED_PARAMETER_NAME 4274K CALL system.rollback_to_snapshot(table => 'db.t', nope => 1)
            DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT 4274K CALL system.rollback_to_snapshot(table => 'db.t', table => 'db.t')
            UNEXPECTED_POSITIONAL_ARGUMENT 4274K CALL system.rollback_to_snapshot(table => 'db.t', 1)
            DATATYPE_MISMATCH 42K09 CALL system.expire_snapshots('db.t', stream_results => 1)
            CAST_OVERFLOW 22003 CALL system.expire_snapshots('db.t', retain_last => 3000000000)
            WRONG_NUM_ARGS 42605 CALL system.rollback_to_snapshot('db.t', 1, 2)
            SNAPSHOT_NOT_FOUND 42704 SELECT * FROM db.t VERSION AS OF 1
            REF_NOT_FOUND 42704 SELECT * FROM db.t VERSION AS OF 'nope'
            """;

    @Test
    void eachFailureHasItsCodeAndState() throws SQLException {
        statement.execute("CREATE TABLE db.t (id INT NOT NULL, name STRING, s STRUCT<a: INT>)");
        statement.execute("INSERT INTO db.t VALUES (1, 'a', NULL)");
        statement.execute("CREATE TABLE db.p (id INT, p INT) PARTITIONED BY (p)");
        statement.execute("CREATE VIEW db.v AS SELECT 1 AS a");
        statement.execute("CREATE TEMPORARY VIEW tv AS SELECT 1 AS a");

        assertSoftly(softly -> CASES.lines().forEach(line -> {
            String sql = line.split(" ", 3)[2];
            SQLException failure = catchThrowableOfType(SQLException.class, () -> run(sql));
            assertThat((Throwable) failure).as(sql).hasCauseInstanceOf(SeracException.class);
            String code = ((SeracException) failure.getCause()).code().name();
            softly.assertThat(code + " " + failure.getSQLState() + " " + sql).isEqualTo(line);
            softly.assertThat(failure.getMessage().lines().findFirst().orElseThrow())
                    .endsWith(" [" + code + "]");
        }));
    }

    @Test
    void theWordsOfAValueDecideNothing() {
        assertThat(stateOf(() -> run("SELECT CAST('is NOT NULL, and a row has NULL' AS INT)")))
                .isEqualTo("22018");
        assertThatThrownBy(() -> run("SELECT CAST('httpfs' AS INT)")).hasMessageContaining("'httpfs'");
    }

    private void run(String sql) throws SQLException {
        if (statement.execute(sql)) {
            try (ResultSet rows = statement.getResultSet()) {
                rows.next();
            }
        }
    }
}
