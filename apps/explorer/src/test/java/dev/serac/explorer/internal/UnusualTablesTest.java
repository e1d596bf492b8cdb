package dev.serac.explorer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.Location;
import dev.serac.engine.internal.Workspace;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.http.UrlText;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables whose files lie elsewhere, whose types are rare, or whose server is set up otherwise. */
class UnusualTablesTest {
    @TempDir
    Path folder;

    @Test
    void filesImportedInPlaceAreReadWhereTheServerAllowsThem() {
        Path lake = folder.resolve("lake");
        try (TestServer server = new TestServer(
                folder.resolve("w"), new ServerSettings().allowLocation(Location.of(lake)), Explorer::addTo)) {
            try (Workspace workspace = server.warehouse.engine().workspace(ZoneOffset.UTC)) {
                workspace.execute("COPY (SELECT n, n AS part FROM range(30) t(n)) TO '" + lake
                        + "' (FORMAT parquet, PARTITION_BY part)");
            }
            server.warehouse.execute("CREATE TABLE db.t (n BIGINT, part BIGINT) PARTITIONED BY (part);"
                    + " CALL system.add_files('db.t', '`parquet`.`" + lake + "`')");
            ExplorerClient page = new ExplorerClient(server);

            assertThat(page.rows("SELECT sum(n) FROM db.t")).containsExactly(List.of("435"));
            assertThat(page.view("db.t", "changes").longValue("added")).isEqualTo(30);
        }
    }

    @Test
    void aManifestThatNamesAnotherTablesFileShowsNoRowOfIt() {
        try (TestServer server = new TestServer(folder, new ServerSettings(), Explorer::addTo)) {
            server.warehouse.execute(
                    "CREATE TABLE db.vault AS SELECT 'hunter2' AS word; CREATE TABLE db.t (word STRING)");
            server.warehouse.execute("CALL system.add_files('db.t', '`parquet`.`"
                    + server.warehouse.table("db.vault").location() + "/data`')");
            ExplorerClient page = new ExplorerClient(server);

            assertThat(page.get("db.t", "changes").status()).isEqualTo(403);
            assertThat(page.get("db.t", "stored-rows?manifest=0&file=0").status())
                    .isEqualTo(403);
            assertThat(page.refusal("FROM db.t, db.vault")).contains("outside the table's own folders");
        }
    }

    @Test
    void everyTypeShowsInEachView() {
        try (TestServer server = new TestServer(folder, new ServerSettings(), Explorer::addTo)) {
            server.warehouse.execute("""
                    CREATE TABLE db.t (id INT, b BOOLEAN, f DOUBLE, u UUID, bin BINARY, fix FIXED(2), t TIME, ns TIMESTAMP_NS,
                        v VARIANT, g GEOMETRY, nothing UNKNOWN, s STRUCT<a: ARRAY<INT>>, m MAP<STRING, DATE>)
                    PARTITIONED BY (f, u, bin) TBLPROPERTIES ('format-version' = '3', 'write.update.mode' = 'merge-on-read');
                    INSERT INTO db.t VALUES (1, true, 'NaN', 'f79c3e09-677c-4bbd-a479-3f349cb785e7', X'00ff', X'0102', '12:00:01',
                        '2026-01-01 00:00:00.123456789', parse_json('{"k": 1}'), st_geomfromtext('POINT (1 2)'), NULL,
                        named_struct('a', array(1)), map('k', DATE '2026-01-02'));
                    INSERT INTO db.t (id) VALUES (2);
                    UPDATE db.t SET b = false""");
            ExplorerClient page = new ExplorerClient(server);
            JsonObject changes = page.view("db.t", "changes");

            assertThat(changes.longValue("added")).isEqualTo(2);
            assertThat(changes.objects("rows").get(0).raw("cells").toString())
                    .isEqualTo(
                            "[1, true, NaN, f79c3e09-677c-4bbd-a479-3f349cb785e7, 00ff, 0102, 12:00:01,"
                                    + " 2026-01-01T00:00:00.123456789, {\"k\":1}, POINT (1 2), null, {'a': [1]}, {k=2026-01-02}]");
            for (JsonObject manifest : page.view("db.t", "manifests").objects("items")) {
                String at = "?file=0&manifest=" + manifest.intValue("manifest");
                assertThat(page.view("db.t", "file" + at).object("related").intValue("total"))
                        .isEqualTo(manifest.bool("own") && !manifest.bool("deletes") ? 0 : 1);
                assertThat(page.view("db.t", "sharing" + at).strings("snapshots"))
                        .isNotEmpty();
            }
            for (String view : List.of("charts", "diagnosis", "evolution", "filters", "pruning?filter=f%3E1")) {
                page.view("db.t", view);
            }
        }
    }

    @Test
    void theFiltersThatAreOfferedHoldOddNamesAndValues() {
        try (TestServer server = new TestServer(folder, new ServerSettings(), Explorer::addTo)) {
            server.warehouse.execute("""
                    CREATE TABLE db.t AS SELECT 'a\\\\n\\'"' AS `it's ``x```, 5 AS `null`,
                        TIMESTAMP '2026-03-04 10:00:00.5+05:30' AS `a.b`, -1.50 AS `from`""");
            ExplorerClient page = new ExplorerClient(server);

            List<String> filters = page.view("db.t", "filters").strings("filters");
            server.warehouse.execute("INSERT INTO db.t VALUES ('a\\n', 6, TIMESTAMP '2020-01-01 00:00:00', 2.5)");

            assertThat(filters).hasSize(4).allSatisfy(filter -> {
                assertThat(page.rows("SELECT `null` FROM db.t WHERE " + filter)).containsExactly(List.of("5"));
                assertThat(page.view("db.t", "pruning?filter=" + UrlText.encode(filter))
                                .longValue("read"))
                        .isEqualTo(1);
            });
        }
    }

    @Test
    void aReadOnlyServerChangesNothing() {
        try (Warehouse writable = new SeracBuilder(folder).notices(notice -> {}).open()) {
            writable.execute("CREATE TABLE db.t AS SELECT 1 AS n");
        }
        try (TestServer server =
                new TestServer(new SeracBuilder(folder).readOnly(true), new ServerSettings(), Explorer::addTo)) {
            ExplorerClient page = new ExplorerClient(server);

            assertThat(page.view("db.t", "").bool("mayWrite")).isFalse();
            assertThat(page.post("db.t", "maintenance").errorMessage()).contains("read-only");
            assertThat(page.post("db.t", "rollback").errorMessage()).contains("read-only");
            assertThat(page.refusal("DELETE FROM db.t")).contains("read-only");
            assertThat(page.rows("FROM db.t")).hasSize(1);
        }
    }
}
