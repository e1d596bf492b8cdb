package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The metadata that database tools ask for. */
class BrowsingTest extends DriverCase {
    private DatabaseMetaData data;

    @BeforeEach
    void fill() throws SQLException {
        statement.execute(
                "CREATE TABLE db.a_b (id BIGINT NOT NULL COMMENT 'key', m DECIMAL(9,2) DEFAULT 1) COMMENT 'first'"
                        + " TBLPROPERTIES ('format-version' = '3')");
        statement.execute("ALTER TABLE db.a_b SET IDENTIFIER FIELDS id");
        statement.execute("CREATE TABLE db.eu.axb (tags ARRAY<STRING>)");
        statement.execute("CREATE VIEW db.a AS SELECT id FROM db.a_b");
        statement.execute("CREATE TABLE prod.db.t (id INT)");
        data = connection.getMetaData();
    }

    @Test
    void listsWhatThereIs() throws SQLException {
        assertThat(rows(data.getCatalogs())).containsExactly("local", "prod");
        assertThat(rows(data.getSchemas())).containsExactly("db local", "db.eu local", "db prod");
        assertThat(rows(data.getTables("local", null, "%", null), "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"))
                .containsExactly("db a_b TABLE", "db.eu axb TABLE", "db a VIEW");
        assertThat(rows(data.getTables(null, "%", "A\\_B", new String[] {"TABLE"}), "TABLE_NAME", "REMARKS"))
                .containsExactly("a_b first");
        assertThat(rows(
                        data.getColumns("local", null, "a%", null),
                        "TABLE_NAME",
                        "COLUMN_NAME",
                        "DATA_TYPE",
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS",
                        "IS_NULLABLE",
                        "REMARKS",
                        "COLUMN_DEF",
                        "ORDINAL_POSITION"))
                .containsExactly(
                        "a id -5 BIGINT 19 0 YES null null 1",
                        "a_b id -5 BIGINT 19 0 NO key null 1",
                        "a_b m 3 DECIMAL 9 2 YES null '1.00' 2",
                        "axb tags 2003 ARRAY<STRING> 0 0 YES null null 1");
        assertThat(rows(data.getPrimaryKeys("local", "db", "a_b"))).containsExactly("local db a_b id 1 a_b_key");
        assertThat(rows(
                        data.getProcedureColumns("prod", "system", "ancestors\\_of", "%"),
                        "COLUMN_NAME",
                        "COLUMN_TYPE"))
                .containsExactly("table 1", "snapshot_id 1", "snapshot_id 3", "timestamp 3");
        assertThat(rows(data.getTypeInfo(), "TYPE_NAME")).contains("STRING", "DECIMAL", "TIMESTAMP_NTZ", "STRUCT");

        // This is how a tool spells what it found.
        statement.execute("INSERT INTO \"local\".\"db.eu\".\"axb\" VALUES (array('x'))");
        connection.setSchema("db.eu");
        assertThat(rows("SELECT x.* FROM axb x")).containsExactly("[\"x\"]");
        connection.setCatalog("prod");
        assertThat(connection.getCatalog() + "." + connection.getSchema()).isEqualTo("prod.default");
        connection.setSchema("default");
    }

    @Test
    void aDamagedTableHidesNoOther() throws Exception {
        for (String file : rows("SELECT file FROM prod.db.t.metadata_log_entries")) {
            Files.delete(Path.of(file.replaceFirst("^file:/*", "/")));
        }
        try (Connection fresh = DriverManager.getConnection(url() + "?threads=1")) {
            assertThat(rows(fresh.getMetaData().getColumns(null, "db", "%", "id"), "TABLE_NAME"))
                    .containsExactly("a", "a_b");
            assertThat((Throwable) fresh.getWarnings()).hasMessageContaining("Left out db.t");
        }
    }

    /** Tools call them all when they connect, and some give up at the first exception. */
    @Test
    void everyMethodAnswers() throws Exception {
        for (java.lang.reflect.Method method : DatabaseMetaData.class.getDeclaredMethods()) {
            Object[] arguments = Stream.of(method.getParameterTypes())
                    .map(type ->
                            type.equals(int.class) ? (Object) 0 : type.equals(boolean.class) ? (Object) false : null)
                    .toArray();
            Object answer = method.invoke(data, arguments);
            assertThat(answer instanceof ResultSet result ? rows(result) : answer)
                    .as(method.getName())
                    .isNotNull();
        }
    }
}
