package dev.serac.interop.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.contract.Client;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.NotFoundException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.interop.catalogs.Front.Answer;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;

/** What the spec leaves to each server. */
class RestHabitsTest extends OnReferenceServer {
    @Test
    void theConfigurationGivesAPrefixAndHeaders() {
        front.on(
                call -> !call.is("GET", Front.CONFIG),
                (call, next) -> call.target().startsWith("/v1/main%7Cwh/x/")
                                && call.header("X-Via").equals("config")
                        ? next.pass(call.with(call.target().replace("main%7Cwh/x/", ""), call.body()))
                        : new Answer(404, ""));
        front.configure(config -> {
            config.put("defaults", Map.of("prefix", "unused", "header.X-Via", "config"));
            config.put("overrides", Map.of("prefix", "main%7Cwh/x"));
        });
        Client client = client("warehouse", "s3://a b", "prefix", "unused too");
        client.run("CREATE TABLE db.t AS SELECT 1 AS id");
        assertThat(client.texts("FROM db.t")).containsExactly("1");
        assertThat(front.calls("GET", Front.CONFIG))
                .extracting(Front.Call::target)
                .containsExactly("/v1/config?warehouse=s3%3A%2F%2Fa%20b");
    }

    @Test
    void everyPageIsReadAndAnEndlessListingStops() {
        Client client = client("rest-page-size", "1");
        client.run("CREATE TABLE db.a (id INT); CREATE TABLE db.b (id INT); CREATE TABLE db.c (id INT)");
        front.calls.clear();
        assertThat(client.catalog.listTables(List.of("db"))).hasSize(3);
        assertThat(front.calls).hasSize(3);
        front.on(
                "GET",
                ".*/tables\\?.*",
                (call, next) -> Answer.json("identifiers", List.of(), "next-page-token", "again"));
        client.failureOf("SHOW TABLES IN db").hasMessageContaining("without end");
    }

    @Test
    void filesAreWrittenWithTheIdsAndInThePlaceThatTheServerChose() throws IOException {
        Pattern id = Pattern.compile("(\"(?:id|source-id|element-id|last-column-id)\":)(\\d+)");
        front.on(
                "POST",
                Front.TABLES,
                (call, next) -> new Answer(
                        200,
                        id.matcher(next.pass(call).body().replace("served/db/t", "chosen"))
                                .replaceAll(found -> found.group(1) + (Integer.parseInt(found.group(2)) + 10))));
        client().run("CREATE TABLE db.t PARTITIONED BY (b) AS SELECT array(1, 2) AS a, 'x' AS b");
        Table table = server.catalog.loadTable(TableIdentifier.of("db", "t"));
        assertThat(table.schema().findField("b").fieldId()).isEqualTo(12);
        assertThat(folder.resolve("chosen/data/b=x")).isNotEmptyDirectory();
        try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
            assertThat(rows)
                    .singleElement()
                    .satisfies(row -> assertThat(row.getField("a")).isEqualTo(List.of(1, 2)));
        }
    }

    @Test
    void whatAServerDoesNotOfferIsRefusedByName() throws IOException {
        front.configure(config -> ((List<?>) config.get("endpoints"))
                .removeIf(route -> route.toString().matches(".*(transactions|view).*")));
        Client client = client();
        client.run("CREATE TABLE db.t (id INT); CREATE TABLE db.u (id INT)");
        client.failureOf("BEGIN; INSERT INTO db.t VALUES (1); INSERT INTO db.u VALUES (1); COMMIT")
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("several tables in one transaction", "transactions/commit");
        client.failureOf("CREATE VIEW db.v AS SELECT 1 AS a").hasMessageContaining("cannot hold views");
        client.failureOf("FROM db.tt").isInstanceOf(NotFoundException.class).hasMessageContaining("'db.t'");
        client.failureOf("CREATE TABLE other.t (id INT)").hasMessageContaining("CREATE NAMESPACE");
        assertThat(front.calls).noneMatch(call -> call.target().matches(".*(transactions|view).*"));
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
        }
        front.on(
                "GET",
                Front.TABLE,
                (call, next) ->
                        next.pass(call).edit(load -> load.put("config", Map.of("scan-planning-mode", "server"))));
        client.failureOf("FROM db.t").hasMessageContaining("scan-planning-mode");
    }

    /** The limits that AWS documents for Glue. */
    @Test
    void aServerWithoutStagingNestingOrPurging() {
        front.configure(config -> config.keySet().retainAll(List.of("defaults")));
        front.on(
                call -> call.body().contains("\"stage-create\":true")
                        || call.body().contains("assert-create")
                        || (call.is("POST", Front.TABLES) && !call.json().has("location"))
                        || call.target().matches(".*(%1F|parent=|purgeRequested=true).*"),
                (call, next) -> Answer.error(400, "InvalidInputException", "Not supported"));
        Client client = client();
        client.run("CREATE NAMESPACE glue LOCATION '" + folder + "/glue';"
                + " CREATE TABLE glue.t (id INT) PARTITIONED BY (id); INSERT INTO glue.t VALUES (1)");
        assertThat(client.texts("SELECT file_path FROM glue.t.files"))
                .singleElement()
                .asString()
                .contains("/glue/t-");
        client.failureOf("CREATE TABLE glue.u AS SELECT 1 AS id").hasMessageContaining("run CREATE TABLE by itself");
        client.failureOf("BEGIN; CREATE TABLE glue.u (id INT)").hasMessageContaining("run CREATE TABLE by itself");
        assertThat(client.serac.listTables("glue")).containsExactly("t");
        String file = client.texts("SELECT file_path FROM glue.t.files").get(0);
        client.run("DROP TABLE glue.t PURGE");
        assertThat(client.catalog.storage().exists(file)).isFalse();
    }

    @Test
    void aSuccessThatDidNothingIsNoSuccess() {
        Client client = client();
        client.run(
                "CREATE TABLE db.t (id INT) TBLPROPERTIES ('commit.status-check.min-wait-ms' = '1'); CREATE TABLE db.u (id INT)");
        String both = "BEGIN; INSERT INTO db.t VALUES (1); INSERT INTO db.u VALUES (1); COMMIT";
        front.on(
                "POST",
                ".*/transactions/commit",
                (call, next) ->
                        Answer.json("Output", Map.of("__type", "com.amazon.coral.service#UnknownOperationException")));
        client.failureOf(both).isInstanceOf(UnsupportedFeatureException.class).hasMessageContaining("several tables");
        front.on("POST", ".*/transactions/commit", (call, next) -> Answer.json());
        client.failureOf(both).isInstanceOf(CommitUnknownException.class);
    }

    @Test
    void aConflictThatNeverEndsIsReported() {
        Client client = client();
        client.run("CREATE TABLE db.t (id INT) TBLPROPERTIES ('commit.retry.max-wait-ms' = '1')");
        front.on("POST", Front.TABLE, (call, next) -> Answer.error(409, "CommitFailedException", "Not here"));
        client.failureOf("ALTER TABLE db.t ADD COLUMN b INT").hasMessageContainingAll("keeps refusing", "Not here");
    }

    @Test
    void aGrantOnOneTableIsEnough() {
        direct().run("CREATE TABLE db.t AS SELECT 1 AS id; CREATE TABLE db.hidden (id INT)");
        front.on(
                call -> !call.target().matches("/v1/(config|namespaces/db/tables/t)"),
                (call, next) -> Answer.error(403, "ForbiddenException", "No grant"));
        Client client = client();
        client.run("INSERT INTO db.t VALUES (2); INSERT INTO db.t.branch_main VALUES (3)");
        assertThat(client.texts("SELECT count(*) FROM db.t.snapshots")).containsExactly("3");
        client.failureOf("FROM db.hidden").hasMessageContainingAll("403", "granted");
        client.failureOf("SHOW NAMESPACES").hasMessageContaining("403");
    }

    @Test
    void aQueryCostsOneRequestAndAnUnchangedTableIsNotSentAgain() {
        direct().run("CREATE TABLE db.t AS SELECT 1 AS id");
        try (FaultyProxy proxy = FaultyProxy.before(server.uri())) {
            Client client = client("uri", proxy.endpoint().toString());
            client.run("FROM db.t; FROM db.t");
            direct().run("INSERT INTO db.t VALUES (2)");
            assertThat(client.texts("FROM db.t")).hasSize(2);
            assertThat(proxy.exchanges())
                    .extracting(FaultyProxy.Exchange::status)
                    .containsExactly(200, 200, 304, 200);
        }
    }

    @Test
    void oneQueryJoinsCatalogsOfEveryKind() throws IOException {
        front.close();
        Path file = Files.writeString(
                folder.resolve("config.ini"),
                String.join(
                        "\n",
                        "[catalog.rest]",
                        "uri = " + server.uri(),
                        "token = hunter2",
                        "[catalog.pg]",
                        "uri = " + Postgres.newDatabase().uri(),
                        "jdbc.user = " + Postgres.USER,
                        "jdbc.password = " + Postgres.PASSWORD,
                        "warehouse = pg",
                        "[catalog.down]",
                        "uri = " + front.uri()));
        try (Serac serac = Serac.builder(folder.resolve("own"))
                .configFile(file)
                .notices(notice -> {})
                .open()) {
            serac.execute(
                    "CREATE TABLE rest.db.t AS SELECT 1 AS id, 'r' AS a; CREATE TABLE pg.db.t AS SELECT id, 'p' AS b FROM rest.db.t;"
                            + " CREATE TABLE db.t AS SELECT 1 AS id, 's' AS c");
            assertThat(serac.sql(
                                    "SELECT a || b || c FROM rest.db.t AS r JOIN pg.db.t AS p USING (id) JOIN local.db.t AS l USING (id)")
                            .toList())
                    .extracting(row -> row.get(0))
                    .containsExactly("rps");
            for (String show : List.of(
                    "SHOW CATALOGS",
                    "SHOW CREATE TABLE rest.db.t",
                    "DESCRIBE EXTENDED pg.db.t",
                    "DESCRIBE NAMESPACE rest.db",
                    "SET")) {
                assertThat(serac.sql(show).toList().toString()).doesNotContain("hunter2", Postgres.PASSWORD);
            }
        }
    }
}
