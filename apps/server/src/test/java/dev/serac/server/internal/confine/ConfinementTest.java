package dev.serac.server.internal.confine;

import static dev.serac.server.internal.Requests.commit;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.onNamespace;
import static dev.serac.server.internal.Requests.setProperty;
import static dev.serac.server.internal.Requests.table;
import static dev.serac.server.internal.Requests.view;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.Requests;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.TestServer.Answer;
import dev.serac.server.internal.grant.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which a request names a location. */
class ConfinementTest {
    private static final String TABLES = "/v1/namespaces/db/tables";
    private static final String VIEWS = "/v1/namespaces/db/views";
    private static final List<String> PATHS =
            List.of("write.data.path", "write.metadata.path", "write.object-storage.path", "write.folder-storage.path");

    private final TestClock clock = new TestClock();
    private TestServer server;
    private Path warehouse;
    private Path allowed;
    private Path outside;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        warehouse = Files.createDirectory(folder.resolve("wh"));
        allowed = Files.createDirectory(folder.resolve("extra"));
        outside = Files.createDirectory(folder.resolve("outside"));
        server = new TestServer(warehouse, new ServerSettings().clock(clock).allowLocation("file:" + allowed));
        // Made past the server, as another engine on the same database would.
        server.warehouse.execute("CREATE TABLE db.victim (id INT) LOCATION '" + warehouse + "/deep/victim'"
                + " TBLPROPERTIES ('write.data.path' = '" + allowed + "/victims/data')");
        assertThat(create("mine", warehouse + "/mine").status()).isEqualTo(200);
    }

    @AfterEach
    void stop() {
        server.close();
        assertThat(outside).isEmptyDirectory();
    }

    private List<String> forbidden() throws IOException {
        Files.createSymbolicLink(warehouse.resolve("out"), outside);
        Files.createSymbolicLink(warehouse.resolve("alias"), warehouse.resolve("deep"));
        Files.createSymbolicLink(warehouse.resolve("dangling"), outside.resolve("later"));
        Path door = Files.createSymbolicLink(warehouse.resolveSibling("door"), allowed);
        return List.of(
                outside + "/t",
                "file://" + warehouse + "/../outside/t",
                warehouse + "/mine/../../outside",
                warehouse + "/./deep/victim",
                warehouse + "2/t",
                allowed + "ordinary/t",
                warehouse + "/out/t",
                warehouse + "/alias/victim/t",
                warehouse + "/dangling/t",
                door + "/t",
                warehouse.toString(),
                "/",
                warehouse + "/catalog.db",
                warehouse + "/catalog.db-journal/t",
                warehouse + "/db",
                warehouse + "/deep",
                "FILE://localhost" + warehouse + "//deep/victim/",
                "file:" + warehouse + "/deep/victim/data/t",
                allowed + "/victims/data/t",
                allowed + "/victims",
                "file://elsewhere" + warehouse + "/t",
                "s3://bucket" + warehouse + "/t",
                "unknown://" + warehouse + "/t");
    }

    @Test
    void noTableOrViewIsPutOrMovedWhereItMayNotBe() throws IOException {
        assertThat(server.send("POST", VIEWS, view("v", null, Map.of())).status())
                .isEqualTo(200);
        for (String location : forbidden()) {
            Object move = commit(Json.object("action", "set-location", "location", location));
            refused(create("t", location));
            refused(stage("t", location));
            refused(server.send("POST", TABLES + "/mine", move));
            refused(server.send("POST", VIEWS, view("w", location, Map.of())));
            refused(server.send("POST", VIEWS + "/v", move));
            refused(server.send("POST", VIEWS + "/v", commit(setProperty("write.metadata.path", location))));
            for (String path : PATHS) {
                refused(server.send("POST", TABLES, table("t", null, Map.of(path, location))));
                refused(server.send("POST", TABLES + "/mine", commit(setProperty(path, location))));
            }
        }
        refused(create("t", "relative/t"));
        refused(server.send("POST", TABLES + "/mine", commit(setProperty("write.metadata.path", "../deep/victim"))));
        refused(server.send("POST", VIEWS + "/v", commit(setProperty("write.metadata.path", "relative"))));
        refused(server.send("POST", VIEWS + "/v", commit(setProperty("write.metadata.path", ""))));
    }

    @Test
    void aTransactionIsCheckedToo() {
        Map<String, Object> change = commit(setProperty("write.metadata.path", outside.toString()));
        change.put("identifier", Requests.identifier("db", "mine"));
        refused(server.send("POST", "/v1/transactions/commit", Json.object("table-changes", List.of(change))));
    }

    @Test
    void foldersOfTheirOwnAreGiven() {
        assertThat(create("a", warehouse + "/deep/victim_2").status()).isEqualTo(200);
        assertThat(create("b", "file:" + allowed + "/b b/é").status()).isEqualTo(200);
        for (Object update : List.of(
                setProperty("write.data.path", allowed + "/mine-data"),
                setProperty("write.metadata.path", "meta"),
                setProperty("write.metadata.path", allowed + "/shared/metadata"),
                setProperty("a", "b"))) {
            assertThat(server.send("POST", TABLES + "/mine", commit(update)).status())
                    .isEqualTo(200);
        }
        // A folder that is called metadata does not bring the one around it.
        assertThat(create("c", allowed + "/shared/c").status()).isEqualTo(200);
        assertThat(server.send("POST", TABLES + "/victim", commit(setProperty("a", "b")))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void unusableFoldersAreTheClientsMistake() throws IOException {
        Files.writeString(warehouse.resolve("file"), "");
        for (String name :
                List.of("file", "file/t", "a*", "a?b", "[a]", "a\\b", "a\nb", "x".repeat(300), "x/".repeat(500))) {
            assertThat(create("t", warehouse + "/" + name).status()).as(name).isEqualTo(400);
        }
    }

    @Test
    void aTableKeepsTheFolderThatItLeftUntilItIsDropped() {
        Object move = commit(Json.object("action", "set-location", "location", allowed + "/moved"));
        assertThat(server.send("POST", TABLES + "/mine", move).status()).isEqualTo(200);
        server.warehouse.execute("ALTER TABLE db.mine RENAME TO db.renamed");
        clock.advance(Duration.ofDays(30));
        assertThat(server.send("POST", TABLES, table("bystander")).status()).isEqualTo(200);
        refused(create("mine", warehouse + "/mine"));
        assertThat(server.send("DELETE", TABLES + "/renamed", null).status()).isEqualTo(204);
        assertThat(create("t", warehouse + "/mine").status()).isEqualTo(200);
    }

    @Test
    void aStagedTableHoldsItsFolderForAWhile() {
        assertThat(stage("a", allowed + "/staged").status()).isEqualTo(200);
        refused(create("b", allowed + "/staged/b"));
        clock.advance(Duration.ofHours(2));
        assertThat(create("b", allowed + "/staged/b").status()).isEqualTo(200);
        refused(create("a", allowed + "/staged"));
    }

    @Test
    void ofManyWhoWantOneFolderOnTwoServersOneGetsIt() {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (TestServer second = new TestServer(warehouse)) {
            List<CompletableFuture<Integer>> statuses = IntStream.range(0, 8)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> (i % 2 == 0 ? server : second)
                                    .send(
                                            "POST",
                                            TABLES,
                                            table("t" + i, warehouse + "/wanted" + "/in".repeat(i), Map.of()))
                                    .status(),
                            threads))
                    .toList();
            assertThat(statuses.stream().map(CompletableFuture::join))
                    .containsOnly(200, 403)
                    .containsOnlyOnce(200);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aNamespacesLocationIsCheckedToo() {
        for (String location : List.of(outside.toString(), warehouse + "/deep/victim/x", warehouse + "/..")) {
            Map<String, String> properties = Map.of("location", location);
            refused(server.send(
                    "POST", "/v1/namespaces", Json.object("namespace", List.of("n"), "properties", properties)));
            refused(server.send("POST", "/v1/namespaces/db/properties", Json.object("updates", properties)));
        }
        Object inside = Json.object("updates", Map.of("location", allowed.toString()));
        assertThat(server.send("POST", "/v1/namespaces/db/properties", inside).status())
                .isEqualTo(200);
        assertThat(server.send("POST", TABLES, table("t")).json().string("metadata-location"))
                .startsWith(allowed.toString());
    }

    @Test
    void aCommitNamesOnlyItsOwnFiles() {
        for (String file :
                List.of(outside + "/f", warehouse + "/deep/victim/metadata/f", warehouse + "/mine/metadata/../../f")) {
            Object snapshot = Json.object(
                    "snapshot-id",
                    1,
                    "sequence-number",
                    1,
                    "timestamp-ms",
                    clock.millis(),
                    "manifest-list",
                    file,
                    "summary",
                    Map.of("operation", "append"));
            Object statistics = Json.object(
                    "snapshot-id",
                    1,
                    "statistics-path",
                    file,
                    "file-size-in-bytes",
                    1,
                    "file-footer-size-in-bytes",
                    1,
                    "blob-metadata",
                    List.of());
            for (Object update : List.of(
                    Json.object("action", "add-snapshot", "snapshot", snapshot),
                    Json.object("action", "set-statistics", "statistics", statistics),
                    Json.object("action", "set-partition-statistics", "partition-statistics", statistics))) {
                refused(server.send("POST", TABLES + "/mine", commit(update)));
            }
        }
    }

    @Test
    void aFolderThatBecameALinkIsNotWrittenThrough() throws IOException {
        assertThat(server.get(TABLES + "/mine").status()).isEqualTo(200);
        Path aside = Files.move(warehouse.resolve("mine"), warehouse.resolveSibling("aside"));
        Files.createSymbolicLink(warehouse.resolve("mine"), aside);
        refused(server.send("POST", TABLES + "/mine", commit(setProperty("a", "b"))));
    }

    @Test
    void registerTakesNoLiveTableAndNothingFromOutside() throws IOException {
        String victim = server.get(TABLES + "/victim").json().string("metadata-location");
        for (String route : List.of("register", "register-view")) {
            for (String file : List.of(victim, outside + "/a.metadata.json", warehouse + "/catalog.db")) {
                refused(register(route, file));
            }
        }
        Answer mine = server.get(TABLES + "/mine");
        Path forged =
                Files.createDirectories(allowed.resolve("forged/metadata")).resolve("1.metadata.json");
        Map<String, Object> honest = mine.json().object("metadata").with("location", allowed + "/forged");
        for (Map<String, Object> lie : List.of(
                Json.object("location", warehouse + "/deep/victim"),
                Json.object("properties", Map.of("write.data.path", outside.toString())),
                Json.object("metadata-log", List.of(Json.object("timestamp-ms", 1, "metadata-file", victim))),
                Json.object("snapshots", List.of(Json.object("manifest-list", outside + "/list.avro"))),
                Json.object("snapshots", List.of(Json.object("manifests", List.of(outside + "/m.avro")))),
                Json.object("statistics", List.of(Json.object("statistics-path", warehouse + "/catalog.db"))))) {
            honest.forEach(lie::putIfAbsent);
            Files.writeString(forged, Json.write(lie));
            refused(register("register", forged.toString()));
        }
        Files.writeString(forged, "no JSON");
        assertThat(register("register", forged.toString()).status()).isEqualTo(400);
        Files.writeString(forged, Json.write(honest));
        assertThat(register("register", forged.toString()).status()).isEqualTo(200);
    }

    @Test
    void onlyACatalogsAdminTakesOverADroppedTablesFiles() {
        String file = server.get(TABLES + "/mine").json().string("metadata-location");
        server.send("DELETE", TABLES + "/mine", null);
        String[] ann = server.signIn("ann", onNamespace(Level.ADMIN, "db"));
        refused(server.send("POST", TABLES, table("mine", warehouse + "/mine", Map.of()), ann));
        refused(register("register", file, ann));
        assertThat(server.send("POST", TABLES, table("new", warehouse + "/empty", Map.of()), ann)
                        .status())
                .isEqualTo(200);
        assertThat(register("register", file, server.signIn("root", onCatalog(Level.ADMIN)))
                        .status())
                .isEqualTo(200);
    }

    private Answer create(String name, String location) {
        return server.send("POST", TABLES, table(name, location, Map.of()));
    }

    private Answer stage(String name, String location) {
        return server.send(
                "POST",
                TABLES,
                Json.object("name", name, "schema", Requests.SCHEMA, "location", location, "stage-create", true));
    }

    private Answer register(String route, String file, String... caller) {
        return server.send(
                "POST", "/v1/namespaces/db/" + route, Json.object("name", "r", "metadata-location", file), caller);
    }

    private static void refused(Answer answer) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(403);
    }
}
