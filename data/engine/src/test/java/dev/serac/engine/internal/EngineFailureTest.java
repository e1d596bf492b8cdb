package dev.serac.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.serac.engine.internal.sql.ErrorSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.SeracException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new version of DuckDB that words or types an error differently fails here. */
class EngineFailureTest {
    private static Connection connection;

    @BeforeAll
    static void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        run(
                "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false; SET errors_as_json = true;"
                        + " SET memory_limit = '32MB'; SET temp_directory = ''; CREATE TABLE t AS SELECT 1 AS id, {a: 1} AS s");
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PARSE_SYNTAX_ERROR | SELECT 1 +
            UNRESOLVED_COLUMN | SELECT nope FROM t
            UNRESOLVED_COLUMN | SELECT t.nope FROM t
            UNRESOLVED_COLUMN | SELECT v.nope FROM (VALUES (1)) v(a)
            UNRESOLVED_COLUMN | SELECT x.id FROM t
            UNRESOLVED_COLUMN | SELECT * EXCLUDE (nope) FROM t
            UNRESOLVED_USING_COLUMN_FOR_JOIN | FROM t a JOIN t b USING (nope)
            FIELD_NOT_FOUND | SELECT s.nope FROM t
            AMBIGUOUS_REFERENCE | SELECT id FROM t a, t b
            MISSING_AGGREGATION | SELECT id, count(*) FROM t
            NUM_COLUMNS_MISMATCH | SELECT 1 UNION SELECT 1, 2
            DATATYPE_MISMATCH | SELECT abs(DATE '2020-01-01')
            DATATYPE_MISMATCH | FROM t WHERE id < DATE '2020-01-01'
            DATATYPE_MISMATCH | SELECT DATE '2020-01-01'::INT[]
            TABLE_OR_VIEW_NOT_FOUND | FROM nope
            UNSUPPORTED_DATATYPE | SELECT 1::nope
            UNRESOLVED_ROUTINE | SELECT nope(1)
            UNRESOLVED_ROUTINE | FROM nope(1)
            CAST_OVERFLOW | SELECT 3000000000::INT
            CAST_OVERFLOW | SELECT 1e30::INT
            CAST_OVERFLOW | SELECT 3000000000.5::INT
            NUMERIC_VALUE_OUT_OF_RANGE | SELECT 1234.5::DECIMAL(3, 1)
            NUMERIC_VALUE_OUT_OF_RANGE | SELECT 1234::DECIMAL(3, 1)
            NUMERIC_VALUE_OUT_OF_RANGE | SELECT 1 << 100
            CAST_INVALID_INPUT | SELECT 'x'::DATE
            CAST_INVALID_INPUT | SELECT 'Type INT64 with value 1 is out of range'::INT
            ARITHMETIC_OVERFLOW | SELECT 2147483647 + id FROM t
            DIVIDE_BY_ZERO | SELECT 1 // 0
            REMAINDER_BY_ZERO | SELECT 1 % 0
            SCALAR_SUBQUERY_TOO_MANY_ROWS | SELECT (SELECT 1 UNION ALL SELECT 2)
            INVALID_VALUE | SELECT error('serac:error:NOPE:x')
            INVALID_INPUT | FROM t WHERE count(*) > 1
            UNSUPPORTED_FEATURE | SELECT date_part('timezone', DATE '2020-01-01')
            PATH_NOT_FOUND | FROM read_parquet('no such file.parquet')
            STORAGE_FAILURE | COPY t TO 'no such folder/t.csv'
            UNABLE_TO_ACQUIRE_MEMORY | SELECT list(range) FROM range(100000000)
            """)
    void eachErrorHasItsCode(ErrorCode code, String sql) {
        SeracException failure = failureOf(sql);
        assertThat(failure.code()).as("%s", failure.getCause()).isEqualTo(code);
    }

    @Test
    void anErrorOfOurOwnSqlKeepsItsCodeAndMessage() {
        SeracException failure =
                failureOf("SELECT " + ErrorSql.raise(ErrorCode.NOT_NULL_ASSERT_VIOLATION, "It's: wrong."));

        assertThat(failure).hasMessage("It's: wrong.");
        assertThat(failure.code()).isEqualTo(ErrorCode.NOT_NULL_ASSERT_VIOLATION);
    }

    private static SeracException failureOf(String sql) {
        return (SeracException) EngineFailure.translate(catchThrowableOfType(SQLException.class, () -> run(sql)), sql);
    }

    private static void run(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }
}
