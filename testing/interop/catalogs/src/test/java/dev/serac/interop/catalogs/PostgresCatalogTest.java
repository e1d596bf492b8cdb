package dev.serac.interop.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.contract.Client;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.Update;
import dev.serac.services.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is special to PostgreSQL: sharing with Apache Iceberg, races among connections, and connections that break. */
class PostgresCatalogTest {
    private static final Schema ID = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
    private static final TableIdentifier THEIR_T = TableIdentifier.of("db", "t");
    private static final TableName T = TableName.of("db", "t");

    private final Postgres.Database database = Postgres.newDatabase();
    private final List<Client> clients = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        clients.forEach(Client::close);
    }

    @ParameterizedTest
    @ValueSource(strings = {"V0", "V1"})
    void theReferencesCatalogIsReadAndWritten(String layout) throws IOException {
        try (JdbcCatalog theirs = reference(layout)) {
            theirs.createNamespace(Namespace.of("db"), Map.of("owner", "them"));
            Table table = theirs.createTable(THEIR_T, ID);
            Client ours = client();
            ours.run("INSERT INTO db.t VALUES (1); CREATE TABLE db.u (id INT)");
            assertThat(ours.catalog.namespaceProperties(List.of("db"))).isEqualTo(Map.of("owner", "them"));
            table.refresh();
            try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
                assertThat(rows).extracting(row -> row.get(0)).containsExactly(1);
            }
            assertThat(theirs.listTables(Namespace.of("db"))).hasSize(2);
            ours.run("CREATE VIEW db.v AS FROM db.t");
        }
        try (JdbcCatalog later = reference("V1")) {
            assertThat(later.listViews(Namespace.of("db"))).containsExactly(TableIdentifier.of("db", "v"));
            assertThat(later.listTables(Namespace.of("db"))).hasSize(2);
        }
    }

    @Test
    void theReferenceCommitsBesideUsInOurCatalog() throws Exception {
        Client ours = client();
        ours.run(
                "CREATE TABLE db.t (id INT) TBLPROPERTIES ('commit.retry.num-retries' = '1000', 'commit.retry.min-wait-ms' = '5', 'commit.retry.max-wait-ms' = '50')");
        try (JdbcCatalog theirs = reference("V1")) {
            assertThat(Client.race(
                            4,
                            writer -> IntStream.range(0, 8).forEach(n -> {
                                String key = "k" + writer + n;
                                if (writer % 2 == 0) {
                                    theirs.loadTable(THEIR_T)
                                            .updateProperties()
                                            .set(key, "")
                                            .commit();
                                } else {
                                    ours.run("ALTER TABLE db.t SET TBLPROPERTIES ('" + key + "' = '')");
                                }
                            })))
                    .containsOnly("done");
            assertThat(theirs.loadTable(THEIR_T).properties().keySet())
                    .filteredOn(key -> key.startsWith("k"))
                    .hasSize(32);
            theirs.renameTable(THEIR_T, TableIdentifier.of("db", "renamed"));
        }
        assertThat(ours.serac.listTables("db")).containsExactly("renamed");
    }

    @Test
    void racesHaveOneWinner() throws Exception {
        List<Client> all = IntStream.range(0, 6).mapToObj(i -> client()).toList();
        assertThat(Client.race(6, i -> all.get(i).run("CREATE TABLE db.t" + i + " (id INT)")))
                .as("the first writes, which make the layout")
                .containsOnly("done");
        assertThat(Client.race(
                        6,
                        i -> all.get(i)
                                .run(i % 2 == 0 ? "CREATE TABLE db.x (id INT)" : "CREATE VIEW db.x AS SELECT 1 AS a")))
                .containsOnlyOnce("done")
                .isSubsetOf("done", "AlreadyExistsException", "CommitConflictException");
        assertThat(Client.race(6, i -> all.get(i).catalog.renameTable(TableName.of("db", "t" + i), T)))
                .containsOnlyOnce("done")
                .containsOnly("done", "AlreadyExistsException");
        assertThat(Client.race(6, i -> all.get(i).catalog.dropTable(T)))
                .containsOnlyOnce("done")
                .containsOnly("done", "NotFoundException");
        assertThat(Client.race(6, i -> all.get(i).catalog.createNamespace(List.of("n"), Map.of("by", "w" + i))))
                .containsOnlyOnce("done")
                .containsOnly("done", "AlreadyExistsException");
    }

    @Test
    void commitsToTablesInOppositeOrdersDoNotDeadlock() throws Exception {
        List<Client> all = List.of(client(), client());
        all.get(0).run("CREATE TABLE db.a (id INT); CREATE TABLE db.b (id INT)");
        // Holding the first row for a while makes a deadlock certain, if the orders differ.
        execute(
                "CREATE FUNCTION slow() RETURNS trigger AS 'BEGIN PERFORM pg_sleep(0.3); RETURN NEW; END' LANGUAGE plpgsql;"
                        + " CREATE TRIGGER slow AFTER UPDATE ON iceberg_tables FOR EACH ROW EXECUTE FUNCTION slow()");
        assertThat(Client.race(2, i -> {
                    Catalog catalog = all.get(i).catalog;
                    Map<TableName, Commit> commits = new LinkedHashMap<>();
                    for (String name : i == 0 ? List.of("a", "b") : List.of("b", "a")) {
                        commits.put(
                                TableName.of("db", name),
                                new Commit(List.of(), List.of(new Update.SetProperties(Map.of("k" + i, "")))));
                    }
                    try {
                        catalog.commit(commits);
                    } catch (StaleCommitException overtaken) {
                        catalog.commit(commits);
                    }
                }))
                .containsOnly("done");
        assertThat(all.get(0).serac.table("db.a").properties()).containsKeys("k0", "k1");
        assertThat(all.get(0).serac.table("db.b").properties()).containsKeys("k0", "k1");
    }

    @Test
    void aConnectionLostAtTheCommitIsAnUnknownOutcome() throws Exception {
        URI address = URI.create(database.uri().substring("jdbc:".length()));
        try (CommitCutter cutter = new CommitCutter(address.getPort())) {
            Client client = client(
                    "uri", "jdbc:postgresql://127.0.0.1:" + cutter.port() + address.getPath() + "?sslmode=disable");
            client.run("CREATE TABLE db.t (id INT) TBLPROPERTIES ('commit.status-check.min-wait-ms' = '1')");
            cutter.mode = CommitCutter.Mode.LOSE_REPLY;
            client.run("INSERT INTO db.t VALUES (1); CREATE TABLE db.u AS SELECT 2 AS id");
            client.failureOf("ALTER TABLE db.t SET TBLPROPERTIES ('a' = 'b')")
                    .isInstanceOf(CommitUnknownException.class);
            cutter.mode = CommitCutter.Mode.LOSE_REQUEST;
            client.failureOf("INSERT INTO db.t VALUES (3)").isInstanceOf(CommitUnknownException.class);
            assertThat(cutter.cuts).hasValue(4);
            assertThat(client.texts("FROM db.t UNION ALL FROM db.u ORDER BY 1")).containsExactly("1", "2");
            assertThat(client.serac.table("db.t").properties()).containsKey("a");
        }
    }

    @Test
    void workGoesOnAfterTheServerDroppedEveryConnection() throws SQLException {
        Client client = client();
        client.run("CREATE TABLE db.t (id INT)");
        for (String change : List.of("INSERT INTO db.t VALUES (1)", "CREATE NAMESPACE n")) {
            execute(
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'serac'");
            client.run(change);
        }
        assertThat(client.texts("FROM db.t")).containsExactly("1");
    }

    @Test
    void aFailedStatementDoomsItsTransaction() {
        try (CatalogDatabase own = CatalogDatabase.postgres(
                database.uri(), Map.of("user", Postgres.USER, "password", Postgres.PASSWORD), 2, false)) {
            own.ensureTable("notes", "n BIGINT");
            assertThatThrownBy(() -> own.transaction(() -> {
                        own.update("INSERT INTO notes VALUES (?)", 1L);
                        assertThatThrownBy(() -> own.query("SELECT 1 / 0")).isInstanceOf(SeracException.class);
                    }))
                    .isInstanceOf(StorageException.class);
            assertThat(own.query("SELECT n FROM notes")).isEmpty();
        }
    }

    @Test
    void aWrongSettingIsNamed() throws IOException {
        String stopped;
        try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            stopped = "127.0.0.1:" + own.getLocalPort();
        }
        client("jdbc.password", "hunter2").failureOf("SHOW NAMESPACES").hasMessageContaining("'jdbc.password'");
        client("uri", database.uri() + "none?password=" + Postgres.PASSWORD)
                .failureOf("SHOW NAMESPACES")
                .hasMessageContaining("'uri'");
        client("uri", "postgres://ann:hunter2@" + stopped + "/db")
                .failureOf("SHOW NAMESPACES")
                .hasMessageContainingAll(stopped, "'uri'");
        client().failureOf("CREATE TABLE db." + "x".repeat(256) + " (id INT)")
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("255");
    }

    private Client client(String... keysAndValues) {
        Map<String, String> properties = new HashMap<>(database.properties());
        for (int i = 0; i < keysAndValues.length; i += 2) {
            properties.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        clients.add(new Client(folder, properties));
        return clients.get(clients.size() - 1);
    }

    private JdbcCatalog reference(String layout) {
        Map<String, String> properties = new HashMap<>(database.properties());
        properties.putAll(Map.of("warehouse", folder.toString(), "jdbc.schema-version", layout));
        return ReferenceServer.jdbcCatalog("prod", folder, properties);
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
