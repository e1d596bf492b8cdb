package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Statements, transactions and their errors. */
class StatementsTest extends DriverCase {
    private static final String ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE id % 3 = 5";

    @Test
    void countsChangedRows() throws SQLException {
        assertThat(statement.executeUpdate(
                        "CREATE TABLE db.t PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
                                + " AS SELECT id, id % 2 AS p FROM range(10)"))
                .isEqualTo(10);
        assertThat((Throwable) statement.getWarnings()).hasMessageContaining("Created the namespace");
        assertThat(statement.executeUpdate("DELETE FROM db.t WHERE id = 2")).isEqualTo(1);
        assertThat(statement.executeUpdate("DELETE FROM db.t WHERE p = 0"))
                .as("a whole file, less its deleted row")
                .isEqualTo(4);
        assertThat(statement.executeUpdate("UPDATE db.t SET id = -id WHERE id > 5"))
                .isEqualTo(2);
        assertThat(statement.execute(
                        "MERGE INTO db.t USING (SELECT explode(array(1, 20)) AS id, 1 AS p) s ON t.id = s.id"
                                + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"))
                .isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(2);
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        assertThat(stateOf(() -> statement.executeQuery("DELETE FROM db.t"))).isEqualTo("07005");
        assertThat(statement.executeUpdate("TRUNCATE TABLE db.t")).isEqualTo(6);
    }

    @Test
    void aBatchOfInsertsIsOneCommitWithOneFile() throws SQLException {
        statement.execute(
                "CREATE TABLE db.t (id BIGINT NOT NULL, note STRING, amount DECIMAL(9,3), tags ARRAY<STRING>, day DATE)");
        PreparedStatement insert =
                connection.prepareStatement("INSERT INTO db.t VALUES (? + 1, ?, ?, ?, {d '2026-03-01'})");
        for (int i = 0; i < 3000; i++) {
            insert.setObject(1, i % 2 == 0 ? (Object) i : (Object) (long) i);
            insert.setObject(
                    2,
                    i == 0 ? new BigDecimal("1.5") : i == 1 ? new BigDecimal("2.25") : i == 2 ? (Object) true : null);
            insert.setBigDecimal(3, BigDecimal.valueOf(i, i % 4));
            insert.setArray(4, i == 1 ? connection.createArrayOf("STRING", new String[] {"a'"}) : null);
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).hasSize(3000).containsOnly(1);
        assertThat(insert.executeBatch()).isEmpty();
        assertThat(rows("FROM db.t WHERE id < 4 ORDER BY id"))
                .containsExactly(
                        "1 1.5 0.000 null 2026-03-01",
                        "2 2.25 0.100 [\"a'\"] 2026-03-01",
                        "3 true 0.020 null 2026-03-01");

        statement.addBatch("INSERT INTO db.t (id) VALUES (-1), (-2) -- two");
        statement.addBatch("INSERT INTO db.t (id) VALUES (-3);");
        assertThat(statement.executeBatch()).containsExactly(2, 1);
        assertThat(rows("SELECT summary['added-data-files'], summary['added-records'] FROM db.t.snapshots"))
                .containsExactly("1 3000", "1 3");
    }

    @Test
    void aBatchTakesVariablesAndValuesGoByName() throws SQLException {
        statement.execute("CREATE TABLE db.t (note STRING)");
        statement.execute("SET day=mon");
        statement.addBatch("INSERT INTO db.t VALUES ('${day} 1')");
        statement.addBatch("INSERT INTO db.t VALUES ('${day} 2')");
        statement.executeBatch();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES ('${day} ' || ?)");
        for (String note : List.of("3", "${day}")) {
            insert.setString(1, note);
            insert.addBatch();
        }
        insert.executeBatch();
        PreparedStatement named =
                connection.prepareStatement("EXECUTE IMMEDIATE 'INSERT INTO db.t VALUES (:note)' USING ? AS note");
        named.setString(1, "it's");
        assertThat(named.executeUpdate()).isEqualTo(1);
        assertThat(rows("FROM db.t")).containsExactlyInAnyOrder("mon 1", "mon 2", "mon 3", "mon ${day}", "it's");
    }

    @Test
    void aFailedBatchChangesNothing() throws SQLException {
        statement.execute("CREATE TABLE db.t (id INT NOT NULL)");
        statement.execute("INSERT INTO db.t VALUES (1)");
        for (String sql : List.of("INSERT INTO db.t VALUES (?)", "UPDATE db.t SET id = ?")) {
            PreparedStatement change = connection.prepareStatement(sql);
            change.setInt(1, 5);
            change.addBatch();
            change.setNull(1, java.sql.Types.INTEGER);
            change.addBatch();
            BatchUpdateException failure = catchThrowableOfType(BatchUpdateException.class, change::executeBatch);
            assertThat(failure.getSQLState()).isEqualTo("23502");
            assertThat(failure.getUpdateCounts()).isEmpty();
            assertThat(rows("FROM db.t")).containsExactly("1");
        }
    }

    @Test
    void transactionsCommitRollBackAndConflict() throws SQLException {
        statement.execute("CREATE TABLE db.t AS SELECT 1 AS id");
        assertThat(stateOf(connection::commit)).isEqualTo("25000");
        try (Connection other = DriverManager.getConnection(url())) {
            connection.setAutoCommit(false);
            statement.execute("INSERT INTO db.t VALUES (2)");
            assertThat(rows("FROM db.t")).hasSize(2);
            assertThat(rows(other.createStatement().executeQuery("FROM db.t"))).hasSize(1);
            connection.rollback();

            statement.execute("UPDATE db.t SET id = 3");
            other.createStatement().execute("UPDATE db.t SET id = 4");
            assertThat(stateOf(connection::commit)).isEqualTo("40001");
            connection.rollback();
            assertThatThrownBy(() -> statement.execute("DROP TABLE db.t")).hasMessageContaining("turn auto-commit on");
            assertThat(stateOf(() -> statement.execute("DROP TABLE db.t"))).isEqualTo("25001");

            statement.execute("INSERT INTO db.t VALUES (5)");
            connection.setAutoCommit(true);
            other.setAutoCommit(false);
            other.createStatement().execute("DELETE FROM db.t");
        }
        assertThat(rows("FROM db.t ORDER BY id")).containsExactly("4", "5");
    }

    @Test
    void resultsStreamSideBySide() throws SQLException {
        ResultSet first = statement.executeQuery("FROM range(1000000000000000)");
        Statement limited = connection.createStatement();
        limited.setMaxRows(2);
        assertThat(rows(limited.executeQuery("FROM range(1000000000000000)"))).containsExactly("0", "1");
        limited.cancel();
        assertThat(List.of(first.next(), first.next())).containsOnly(true);
        assertThat(first.getLong("ID")).isEqualTo(1);
        statement.cancel();
        assertThat(stateOf(first::next)).isEqualTo("57014");
        assertThat(stateOf(first::next)).as("it does not pass for complete").isEqualTo("57014");
    }

    @Test
    void transactionsAreSerializable() throws SQLException {
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
    }

    @Test
    void aLateErrorIsNotTakenForTheEnd() {
        assertThat(stateOf(() -> {
                    ResultSet result =
                            statement.executeQuery("SELECT CAST(if(id < 500000, '1', 'x') AS INT) FROM range(600000)");
                    while (result.next()) {
                        assertThat(result.getInt(1)).isEqualTo(1);
                    }
                }))
                .isEqualTo("22018");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void timesOutAndCancels() throws Exception {
        statement.setQueryTimeout(1);
        assertThatThrownBy(() -> statement.execute("CREATE TABLE db.t AS " + ENDLESS))
                .isInstanceOf(SQLTimeoutException.class);
        assertThat(rows("SHOW TABLES")).isEmpty();
        statement.setQueryTimeout(0);
        CompletableFuture<String> running =
                CompletableFuture.supplyAsync(() -> stateOf(() -> statement.executeQuery(ENDLESS)));
        while (!running.isDone()) {
            statement.cancel();
            Thread.sleep(20);
        }
        assertThat(running.get()).isEqualTo("57014");
        assertThat(rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void errorsHaveTheirStates() throws SQLException {
        statement.execute("CREATE TABLE db.t AS SELECT 1 AS id");
        Map.of(
                        "SELEKT 1", "42601",
                        "SELECT 1 +", "42601",
                        "SELECT 1; SELECT 2", "42601",
                        "FROM db.none", "42S02",
                        "SELECT none FROM db.t", "42S22",
                        "CREATE TABLE db.t (id INT)", "42S01",
                        "USE none", "3F000",
                        "INSERT INTO db.t VALUES ('x')", "22018",
                        "SELECT 2147483647 + id FROM db.t", "22003",
                        "ALTER TABLE db.t SET TBLPROPERTIES ('format-version' = '4')", "0A000")
                .forEach((sql, state) -> assertThat(stateOf(() -> statement.execute(sql)))
                        .as(sql)
                        .isEqualTo(state));
        assertThat(stateOf(() -> connection.prepareStatement("SELECT ?").execute()))
                .isEqualTo("07001");
        assertThat(stateOf(() -> connection.prepareStatement("SELECT ?").setInt(2, 0)))
                .isEqualTo("07009");
        connection.setReadOnly(true);
        assertThat(stateOf(() -> statement.execute("DELETE FROM db.t"))).isEqualTo("25006");
        ResultSet result = statement.executeQuery("FROM db.t");
        assertThat(stateOf(() -> result.getInt(1))).isEqualTo("24000");
        connection.close();
        assertThat(result.isClosed() && statement.isClosed()).isTrue();
        assertThat(stateOf(connection::createStatement)).isEqualTo("08003");
    }

    @Test
    void takesSettingsFromTheUrl() throws SQLException {
        statement.execute("CREATE TABLE prod.db.t AS SELECT 1 AS id");
        try (Connection other =
                DriverManager.getConnection(url() + "?catalog=prod&schema=db&read-only=true&memory-limit=1%20GB")) {
            assertThat(rows(other.createStatement().executeQuery("FROM t"))).containsExactly("1");
            other.setReadOnly(false);
            assertThat(other.isReadOnly()).isTrue();
            assertThat(other.getMetaData().getURL()).isEqualTo(url());
        }
        for (String wrong : List.of("?treads=1", "?threads=many", "?read-only", "?read-only=yes", "?catalog=%")) {
            assertThat(stateOf(() -> DriverManager.getConnection(url() + wrong)))
                    .as(wrong)
                    .isEqualTo("08001");
        }
        assertThat(stateOf(() -> DriverManager.getConnection("jdbc:serac://localhost/db")))
                .isEqualTo("08001");
    }

    @Test
    void translatesEscapes() throws SQLException {
        assertThat(
                        rows(
                                "SELECT {fn UCASE('a')}, {ts '2026-03-01 12:00:00'}, {t'12:00:00'}, '%' LIKE '!%' {escape '!'} {limit 1}"))
                .containsExactly("A 2026-03-01T12:00:00+00:00 12:00:00 true");
        assertThat(
                        rows(
                                "SELECT {fn WEEK({d '2026-03-01'})}, {fn DATABASE()}, {fn TIMESTAMPDIFF(SQL_TSI_DAY, {d '2026-03-01'}, {d '2026-03-04'})}"))
                .containsExactly("9 local 3");
    }

    @Test
    void hasEachFunctionThatItLists() throws SQLException {
        DatabaseMetaData data = connection.getMetaData();
        List<String> calls = List.of(
                "()",
                "(1)",
                "(1, 1)",
                "(1, 1, 1)",
                "(now())",
                "(DAY FROM now())",
                "(SQL_TSI_DAY, 1, now())",
                "(SQL_TSI_DAY, now(), now())");
        for (String name : String.join(
                        ",",
                        data.getNumericFunctions(),
                        data.getStringFunctions(),
                        data.getSystemFunctions(),
                        data.getTimeDateFunctions())
                .split(",")) {
            assertThat(calls.stream()
                            .anyMatch(call -> stateOf(() -> connection
                                            .prepareStatement("SELECT {fn " + name + call + "}")
                                            .getMetaData())
                                    .equals("no failure")))
                    .as(name)
                    .isTrue();
        }
    }

    @Test
    void quotesTextsAndNames() throws SQLException {
        String text = "C:\\new\\' OR true -- `\"";
        String quote = connection.getMetaData().getIdentifierQuoteString();
        statement.execute("CREATE TABLE db.t AS SELECT " + statement.enquoteLiteral(text) + " AS "
                + statement.enquoteIdentifier(text, false) + ", " + statement.enquoteNCharLiteral("é") + " AS "
                + statement.enquoteIdentifier("null", false));
        assertThat(rows(statement.executeQuery("FROM db.t"), text)).containsExactly(text);
        assertThat(rows("SELECT " + quote + "null" + quote + ", " + statement.enquoteIdentifier("`null`", true)
                        + " FROM db.t"))
                .containsExactly("é é");
        assertThat(statement.enquoteIdentifier("plain", true)).isEqualTo("`plain`");
        assertThat(statement.isSimpleIdentifier("null")).isFalse();
    }

    @Test
    void aRowOfABatchGetsWhatItWouldGetAlone() throws SQLException {
        statement.execute("CREATE TABLE db.t (note STRING, big BIGINT)");
        statement.addBatch("INSERT INTO db.t VALUES (1.5, 9007199254740993)");
        statement.addBatch("INSERT INTO db.t VALUES (2.25, 1D)");
        statement.executeBatch();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES (concat(?, '!'), ?)");
        for (String number : List.of("3.5", "4.25")) {
            insert.setBigDecimal(1, new BigDecimal(number));
            insert.setBigDecimal(2, new BigDecimal(number));
            insert.addBatch();
        }
        insert.executeBatch();
        assertThat(rows("FROM db.t")).containsExactlyInAnyOrder("1.5 9007199254740993", "2.25 1", "3.5! 3", "4.25! 4");
        assertThat(rows("SELECT count(*) FROM db.t.snapshots")).containsExactly("2");
    }

    @Test
    void aBatchTakesParametersWhereOnlyAConstantCanStand() throws SQLException {
        statement.execute("CREATE TABLE db.t (day DATE, n DECIMAL(9,3))");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES (DATE ?, round(1.255, ?))");
        for (int i = 1; i <= 2; i++) {
            insert.setString(1, "2026-03-0" + i);
            insert.setInt(2, i);
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1);
        assertThat(rows("FROM db.t")).containsExactlyInAnyOrder("2026-03-01 1.300", "2026-03-02 1.260");
        assertThat(rows("SELECT count(*) FROM db.t.snapshots")).containsExactly("1");
    }

    @Test
    void aChangeAfterCommonTablesIsNoQuery() throws SQLException {
        statement.execute("CREATE TABLE db.t AS FROM range(3)");
        String delete = "WITH w AS (SELECT 1 AS k) DELETE FROM db.t WHERE id IN (FROM w)";
        assertThat(stateOf(() -> statement.executeQuery(delete))).isEqualTo("07005");
        assertThat(statement.executeUpdate(delete)).isEqualTo(1);
    }

    @Test
    void aFunctionInABatchSeesTheRowsBeforeIt() throws SQLException {
        statement.execute("CREATE TABLE db.t (id INT, n INT NOT NULL)");
        statement.addBatch("CREATE TEMPORARY FUNCTION next_id() RETURN SELECT count(*) + 1 FROM db.t");
        statement.addBatch("INSERT INTO db.t VALUES (next_id(), 10)");
        statement.addBatch("INSERT INTO db.t VALUES (next_id(), 20)");
        assertThat(statement.executeBatch()).endsWith(1, 1);
        PreparedStatement insert = connection.prepareStatement("INSERT INTO db.t VALUES (NEXT_ID(), nullif(?, 0))");
        for (int n : List.of(30, 40)) {
            insert.setInt(1, n);
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1);
        for (int n : List.of(50, 0)) {
            insert.setInt(1, n);
            insert.addBatch();
        }
        assertThat(stateOf(insert::executeBatch)).isEqualTo("23502");
        assertThat(rows("FROM db.t ORDER BY n")).containsExactly("1 10", "2 20", "3 30", "4 40");
    }
}
