package dev.serac.server.internal.confine;

import static dev.serac.server.internal.Requests.commit;
import static dev.serac.server.internal.Requests.eventually;
import static dev.serac.server.internal.Requests.setProperty;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The server's own work on a table whose files, which its writers make, point at what is not theirs. */
class ConfinedWorkTest {
    private static final String MINE = "/v1/namespaces/db/tables/mine";

    private TestServer server;
    private Catalog catalog;
    private Path warehouse;
    private Path allowed;
    private Path secret;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        warehouse = folder.resolve("wh");
        allowed = Files.createDirectory(folder.resolve("extra"));
        server = new TestServer(warehouse, new ServerSettings().allowLocation(allowed.toString()));
        catalog = server.warehouse.catalogs().get("local");
        server.warehouse.execute("CREATE TABLE db.victim LOCATION '" + allowed + "/victim' AS SELECT 42 AS id;"
                + "CREATE TABLE db.mine LOCATION '" + warehouse + "/mine' AS SELECT 1 AS id");
        secret = Files.copy(local(fileOf("victim").path()), folder.resolve("secret.parquet"));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void everyCallOfItsStorageStaysInItsFolders() throws IOException {
        Files.createSymbolicLink(warehouse.resolve("mine/data/link"), secret);
        Storage storage = storageOf("mine");
        for (String file : List.of(
                secret.toString(),
                fileOf("victim").path(),
                warehouse + "/catalog.db",
                warehouse + "/mine2/f",
                warehouse + "/mine/../catalog.db",
                warehouse + "/mine/data/link")) {
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> storage.read(file),
                    () -> storage.read(file, 0, 1),
                    () -> storage.size(file),
                    () -> storage.exists(file),
                    () -> storage.origin(file),
                    () -> storage.localPath(file),
                    () -> storage.create(file, new byte[0]),
                    () -> storage.put(secret, file),
                    () -> storage.stagingFolder(file),
                    () -> storage.delete(file),
                    () -> storage.list(file).close())) {
                assertThatThrownBy(call).as(file).isInstanceOf(LocationRefusedException.class);
            }
            assertThat(storage.deleteAll(List.of(file))).containsOnlyKeys(file);
        }
        assertThat(storage.read(fileOf("mine").path())).isNotEmpty();
    }

    @Test
    void anAllowedFileOfNoTableIsReadAndNeverDeleted() throws IOException {
        String loose = Files.copy(secret, allowed.resolve("loose.parquet")).toString();
        assertThat(storageOf("mine").read(loose)).isNotEmpty();
        assertThatThrownBy(() -> storageOf("mine").delete(loose)).isInstanceOf(LocationRefusedException.class);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void allTheWarehousesThreadsCanReadSuchFilesAtOnce() throws IOException {
        String loose = Files.copy(secret, allowed.resolve("loose.parquet")).toString();
        Environment environment = server.warehouse.engine().environment();
        List<String> many = Collections.nCopies(4 * environment.parallelism(), loose);
        assertThat(environment.map(many, file -> storageOf("mine").size(file))).containsOnly(Files.size(secret));
    }

    @Test
    void aPurgeDeletesOnlyItsOwn() throws IOException {
        String own = fileOf("mine").path();
        borrow(secret.toString(), fileOf("victim").path(), warehouse + "/catalog.db");
        assertThat(server.send("DELETE", MINE + "?purgeRequested=true", null).status())
                .isEqualTo(204);
        assertThat(local(own)).doesNotExist();
        assertThat(List.of(secret, local(fileOf("victim").path()), warehouse.resolve("catalog.db")))
                .allMatch(Files::exists);
    }

    @Test
    void aTableInsideAnotherIsNotTheOuterOnes() {
        server.warehouse.execute("CREATE TABLE db.inner LOCATION '" + warehouse + "/mine/inner' AS SELECT 7 AS id");
        String inner = fileOf("inner").path();
        assertThatThrownBy(() -> storageOf("mine").read(inner)).isInstanceOf(LocationRefusedException.class);
        assertThatThrownBy(() -> storageOf("inner").read(fileOf("mine").path()))
                .isInstanceOf(LocationRefusedException.class);
        assertThat(storageOf("inner").read(inner)).isNotEmpty();
        try (Stream<Storage.Listed> files = storageOf("mine").list(warehouse + "/mine")) {
            assertThat(files).isNotEmpty().noneMatch(file -> file.location().contains("inner"));
        }
    }

    @Test
    void anotherTablesManifestsAreNeitherPlannedNorPurged() throws IOException {
        Files.write(local(manifestList("mine")), catalog.storage().read(manifestList("victim")));
        assertThat(server.send("POST", MINE + "/plan", Map.of()).status()).isEqualTo(403);
        server.send("DELETE", MINE + "?purgeRequested=true", null);
        assertThat(local(fileOf("victim").path())).exists();
    }

    @Test
    void aMovedTableStillReachesItsOlderFiles() {
        String old = fileOf("mine").path();
        Object move = commit(Json.object("action", "set-location", "location", allowed + "/moved"));
        assertThat(server.send("POST", MINE, move).status()).isEqualTo(200);
        assertThat(server.send("POST", MINE + "/plan", Map.of()).body()).contains(old);
        assertThat(server.send("DELETE", MINE + "?purgeRequested=true", null).status())
                .isEqualTo(204);
        assertThat(local(old)).doesNotExist();
    }

    @Test
    void aReplacedMetadataFileGainsNothing() throws IOException {
        String victims = load("victim").fileLocation();
        Path file = local(load("mine").fileLocation());
        JsonObject honest = JsonObject.of(Json.parse(Files.readAllBytes(file), "test"), "test");
        Map<String, Object> deleting = honest.with(
                "properties",
                Map.of(
                        "write.metadata.delete-after-commit.enabled",
                        "true",
                        "write.metadata.previous-versions-max",
                        "1"));
        deleting.put("metadata-log", List.of(Json.object("timestamp-ms", 1, "metadata-file", victims)));
        for (Map<String, Object> forged : List.of(
                honest.with("location", allowed + "/victim"),
                honest.with("location", secret.getParent().toString()),
                honest.with("properties", Map.of("write.metadata.path", allowed + "/victim/metadata")),
                deleting)) {
            Files.writeString(file, Json.write(forged));
            try (TestServer restarted =
                    new TestServer(warehouse, new ServerSettings().allowLocation(allowed.toString()))) {
                assertThat(restarted
                                .send("POST", MINE, commit(setProperty("a", "b")))
                                .status())
                        .isEqualTo(403);
                Catalog fresh = restarted.warehouse.catalogs().get("local");
                Storage storage = restarted
                        .services
                        .confinement()
                        .storageOf(
                                fresh,
                                fresh.findTable(TableName.of("db", "mine")).orElseThrow());
                assertThatThrownBy(() -> storage.read(victims)).isInstanceOf(LocationRefusedException.class);
                assertThatThrownBy(() -> storage.read(secret.toString())).isInstanceOf(LocationRefusedException.class);
            }
        }
    }

    @Test
    void backgroundMaintenanceCompactsTablesAndCopiesNoForeignRow() throws InterruptedException {
        server.warehouse.execute(
                "INSERT INTO db.mine VALUES (2);".repeat(4) + "INSERT INTO db.victim VALUES (2);".repeat(4));
        borrow(secret.toString());
        TableMetadata before = load("mine");
        List<String> notices = new CopyOnWriteArrayList<>();
        try (TestServer maintaining = new TestServer(
                warehouse, new ServerSettings().maintain(Duration.ofHours(1)).notices(notices::add))) {
            eventually(() -> !maintaining.auditLines.isEmpty());
            assertThat(maintaining.auditLines.get(0))
                    .contains("rewrite_data_files", "local.db.victim", "rewrote 5 data files as 1");
            assertThat(maintaining.get("/metrics").body())
                    .contains("serac_maintenance_steps_total{outcome=\"failed\"} 1");
        }
        assertThat(notices).singleElement().asString().contains("local.db.mine", "may not use " + secret);
        assertThat(load("mine").currentSnapshot()).isEqualTo(before.currentSnapshot());
    }

    @Test
    void aManifestListThatAnotherTableHasCachedIsStillRefused() {
        Scan victim = Scan.of(load("victim"));
        Environment environment = server.warehouse.engine().environment();
        assertThat(storageOf("victim").cache().isOn()).isTrue();
        assertThat(ScanPlanner.cached(victim, storageOf("victim"), environment).tasks())
                .isNotEmpty();
        assertThatThrownBy(() -> ScanPlanner.cached(victim, storageOf("mine"), environment)
                        .tasks()
                        .toList())
                .hasMessageContainingAll(manifestList("victim"), "outside the table's own folders");
    }

    /** Lists files in db.mine, as any engine that may write it can. */
    private void borrow(String... files) {
        ContentFile model = fileOf("victim");
        new Committer(catalog, server.warehouse.engine().environment())
                .apply(
                        TableName.of("db", "mine"),
                        FileChange.append(
                                        Destination.MAIN,
                                        Stream.of(files)
                                                .map(file -> model.movedTo(file, model.sizeInBytes()))
                                                .toList())
                                .borrowingFiles());
    }

    private TableMetadata load(String name) {
        return catalog.findTable(TableName.of("db", name)).orElseThrow();
    }

    private Storage storageOf(String name) {
        return server.services.confinement().storageOf(catalog, load(name));
    }

    private String manifestList(String name) {
        return load(name).currentSnapshot().orElseThrow().manifestList();
    }

    private ContentFile fileOf(String name) {
        Manifests manifests = new Manifests(load(name), catalog.storage());
        return manifests
                .liveEntries(
                        manifests.of(load(name).currentSnapshot().orElseThrow()).get(0))
                .get(0)
                .file();
    }

    private Path local(String location) {
        return catalog.storage().localPath(location);
    }
}
