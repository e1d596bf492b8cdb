package dev.serac.explorer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.http.UrlText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each view of the demo table, against what SQL says of the same table. */
class ViewsTest {
    private static final String ORDERS = DemoShop.ORDERS;

    private static TestServer server;
    private static ExplorerClient page;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = new TestServer(folder, new ServerSettings(), Explorer::addTo);
        page = new ExplorerClient(server);
        DemoShop.create(server.warehouse);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theGraphJoinsEachSnapshotToItsParent() {
        List<JsonObject> lines = history(ORDERS);
        Map<String, String> parents = new HashMap<>();
        server.warehouse
                .sql("SELECT snapshot_id, parent_id FROM shop.orders.snapshots")
                .toList()
                .forEach(row -> parents.put(String.valueOf(row.get(0)), String.valueOf(row.get(1))));

        assertThat(lines).hasSameSizeAs(parents.keySet());
        assertThat(lines).extracting(line -> line.intValue("lane")).contains(0, 1);
        for (int i = 0; i < lines.size() - 1; i++) {
            int lane = lines.get(i).intValue("lane");
            int below = i + 1;
            while (lines.get(below).ints("passing").contains(lane)) {
                below++;
            }
            assertThat(lines.get(below).ints("into")).contains(lane);
            assertThat(lines.get(below).string("id"))
                    .isEqualTo(parents.get(lines.get(i).string("id")));
        }
    }

    @Test
    void sharingNamesExactlyTheSnapshotsThatListAFileOrManifest() {
        Map<String, Set<String>> holders = new HashMap<>();
        Map<String, String> queries = new HashMap<>();
        for (JsonObject snapshot : history(ORDERS)) {
            String id = snapshot.string("id");
            for (JsonObject manifest :
                    page.view(ORDERS, "manifests?snapshot=" + id).objects("items")) {
                String at = "?snapshot=" + id + "&manifest=" + manifest.intValue("manifest");
                holders.computeIfAbsent(manifest.string("path"), path -> new HashSet<>())
                        .add(id);
                queries.put(at, manifest.string("path"));
                for (JsonObject file :
                        page.view(ORDERS, "manifest" + at).object("entries").objects("items")) {
                    String key = file.string("path") + file.string("partition") + file.longValue("rows");
                    if (file.bool("live")) {
                        holders.computeIfAbsent(key, path -> new HashSet<>()).add(id);
                    }
                    if (file.intValue("file") == 0 && manifest.bool("own")) {
                        queries.put(at + "&file=0", key);
                    }
                }
            }
        }

        assertThat(queries).hasSizeGreaterThan(50);
        queries.forEach(
                (at, key) -> assertThat(page.view(ORDERS, "sharing" + at).strings("snapshots"))
                        .as(at)
                        .containsExactlyInAnyOrderElementsOf(holders.get(key)));
    }

    @Test
    void hiddenRowsAreThoseThatAQueryLacks() {
        Set<String> kinds = new HashSet<>();
        for (JsonObject file : liveFiles()) {
            if (!file.string("kind").equals("data") || !file.string("partition").contains("2026-03")) {
                continue;
            }
            JsonObject stored = page.view(ORDERS, "stored-rows" + spotOf(file) + "&hidden=only");
            List<Object> visible = column("SELECT _pos FROM shop.orders WHERE _file = '" + file.string("path") + "'");

            assertThat(stored.longValue("hidden")).isEqualTo(file.longValue("rows") - visible.size());
            assertThat(stored.object("rows").objects("items"))
                    .allSatisfy(row -> assertThat(visible).doesNotContain(row.longValue("position")))
                    .allSatisfy(row -> assertThat(row.ints("hiddenBy")).isNotEmpty());
            for (JsonObject delete : related(file)) {
                kinds.add(delete.string("kind"));
                assertThat(related(delete))
                        .extracting(data -> data.string("path"))
                        .contains(file.string("path"));
            }
        }
        assertThat(kinds).containsExactlyInAnyOrder("vector", "equality_deletes");
    }

    @Test
    void anyTwoSnapshotsCompareAsExceptAllDoes() {
        List<JsonObject> lines = history(ORDERS);
        // Across branches, backwards, and a commit against its parent.
        for (int[] pair : new int[][] {{0, 1}, {4, 9}, {9, 2}}) {
            String target = lines.get(pair[0]).string("id");
            String base = lines.get(pair[1]).string("id");
            JsonObject changes = page.view(ORDERS, "changes?snapshot=" + target + "&base=" + base);

            assertThat(changes.longValue("added")).isEqualTo(onlyIn(target, base));
            assertThat(changes.longValue("removed")).isEqualTo(onlyIn(base, target));
        }
    }

    @Test
    void aCompactionChangesFilesAndNoRow() {
        String compaction = history(ORDERS).stream()
                .filter(line -> line.string("operation").equals("replace"))
                .findFirst()
                .orElseThrow()
                .string("id");
        JsonObject changes = page.view(ORDERS, "changes?snapshot=" + compaction);

        assertThat(changes.object("files").object("removed").intValue("count")).isEqualTo(3);
        assertThat(changes.objects("rows"))
                .extracting(row -> row.string("change"))
                .containsOnly("same");
    }

    @Test
    void pruningReadsWhatExplainReads() {
        for (String filter : List.of(
                "order_date = '2026-04-08' AND region = 'eu'",
                "region = 'us' OR order_id < 100010",
                "channel IS NULL",
                "abs(amount) = 3")) {
            JsonObject plan = page.view(ORDERS, "pruning?filter=" + UrlText.encode(filter));
            Row explained = server.warehouse
                    .sql("EXPLAIN SELECT * FROM shop.orders WHERE " + filter)
                    .toList()
                    .get(0);

            assertThat(plan.longValue("read")).as(filter).isEqualTo(explained.get("files_read"));
            assertThat(plan.longValue("skippedByManifest")
                            + plan.longValue("skippedByPartition")
                            + plan.longValue("skippedByStatistics"))
                    .isEqualTo(explained.get("files_skipped"));
            assertThat(plan.object("files").objects("items"))
                    .allSatisfy(file -> assertThat(file.objects("reasons")).isNotEmpty());
        }
    }

    @Test
    void theDataUnderEachSpecIsThatOfTheFilesTable() {
        for (JsonObject spec : page.view(ORDERS, "evolution").objects("specs")) {
            assertThat(column("SELECT CAST(coalesce(sum(record_count), 0) AS BIGINT) FROM shop.orders.data_files"
                            + " WHERE spec_id = " + spec.intValue("id")))
                    .containsExactly(spec.longValue("rows"));
        }
    }

    @Test
    void aBadPositionOrIdIsTheCallersError() {
        Map.of(
                        "snapshot?snapshot=1", 404,
                        "snapshot?snapshot=x", 400,
                        "manifest?manifest=999", 404,
                        "manifest?manifest=-1", 400,
                        "file?manifest=0&file=999", 404,
                        "file?manifest=0", 400,
                        "history?offset=2147483647", 200,
                        "pruning?filter=nothing%3D1", 400)
                .forEach((view, status) ->
                        assertThat(page.get(ORDERS, view).status()).as(view).isEqualTo(status));
    }

    @Test
    void rollbackNeedsTheHeadThatTheUserSaw() {
        server.warehouse.execute("CREATE TABLE undo.t AS SELECT 1 AS n; INSERT INTO undo.t VALUES (2)");
        String seen = history("undo.t").get(0).string("id");
        String first = history("undo.t").get(1).string("id");
        server.warehouse.execute("INSERT INTO undo.t VALUES (3)");

        assertThat(page.post("undo.t", "rollback", "snapshot", first, "current", seen)
                        .status())
                .isEqualTo(409);
        assertThat(column("FROM undo.t")).hasSize(3);

        String head = history("undo.t").get(0).string("id");
        assertThat(page.post("undo.t", "rollback", "snapshot", first, "current", head)
                        .status())
                .isEqualTo(204);
        assertThat(column("FROM undo.t")).containsExactly(1);
    }

    @Test
    void expiryDeletesNoMoreThanTheUserAgreedTo() {
        server.warehouse.execute("CREATE TABLE old.t AS SELECT 1 AS n; INSERT OVERWRITE old.t VALUES (2);"
                + " ALTER TABLE old.t SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')");
        assertThat(page.view("old.t", "diagnosis").intValue("expirable")).isEqualTo(1);
        long files = page.view("old.t", "costs").objects("steps").get(0).longValue("files");

        assertThat(expire(files - 1).errorMessage()).contains("Nothing was deleted");
        assertThat(history("old.t")).hasSize(2);
        assertThat(expire(files).json().string("status")).startsWith("Expired 1 snapshot");
        assertThat(history("old.t")).extracting(line -> line.string("parent")).containsExactly("expired");
    }

    @Test
    void thePageIsServedUnderAStrictPolicyAndNothingElseIs() {
        assertThat(server.get("/")
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
        for (String file : List.of("app/main.js", "lib/d3.js", "lib/codemirror.js")) {
            assertThat(server.get("/explorer/assets/" + file).status()).as(file).isEqualTo(200);
        }
        for (String file : List.of("../shop.sql", "%2e%2e/Assets.class", "app/", "app/none.js")) {
            assertThat(server.get("/explorer/assets/" + file).status()).as(file).isBetween(400, 404);
        }
    }

    private static TestServer.Answer expire(long agreed) {
        return page.finish(page.post("old.t", "maintenance", "procedure", "expire_snapshots", "mayDelete", agreed));
    }

    private static List<JsonObject> history(String table) {
        return page.view(table, "history").objects("items");
    }

    private static List<JsonObject> liveFiles() {
        return page.view(ORDERS, "manifests").objects("items").stream()
                .map(manifest -> page.view(ORDERS, "manifest?manifest=" + manifest.intValue("manifest")))
                .flatMap(manifest -> manifest.object("entries").objects("items").stream())
                .filter(file -> file.bool("live"))
                .toList();
    }

    private static List<JsonObject> related(JsonObject file) {
        return page.view(ORDERS, "file" + spotOf(file)).object("related").objects("items");
    }

    private static String spotOf(JsonObject file) {
        return "?manifest=" + file.intValue("manifest") + "&file=" + file.intValue("file");
    }

    private static Object onlyIn(String snapshot, String other) {
        return column("SELECT count(*) FROM (FROM shop.orders VERSION AS OF " + snapshot
                        + " EXCEPT ALL FROM shop.orders VERSION AS OF " + other + ")")
                .get(0);
    }

    private static List<Object> column(String query) {
        return server.warehouse.sql(query).toList().stream()
                .map(row -> row.get(0))
                .toList();
    }
}
