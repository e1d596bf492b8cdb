package dev.serac.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.serac.SnapshotInfo;
import dev.serac.browser.Chromium;
import dev.serac.explorer.internal.Explorer;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.http.UrlText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times each view in Chromium, on 100,000 files and 1,000 snapshots: from opening its URL in a new window until all is drawn. Each
 * view gets a new server, so no answer comes from a cache. {@code -Dappends=N} makes the table smaller.
 */
class ExplorerBenchmark {
    private static final long GOAL_MILLIS = 2000;
    private static final String TABLE = "/local/db/events";

    @Test
    void eachViewShowsWithinTwoSeconds(@TempDir Path folder) throws IOException {
        int appends = Integer.getInteger("appends", 1000);
        Map<String, Long> times = new LinkedHashMap<>();
        try (Warehouse warehouse =
                new SeracBuilder(folder).notices(notice -> {}).open()) {
            ManyFilesTable.create(warehouse, appends);
            List<Long> ids = warehouse.table("db.events").snapshots().stream()
                    .map(SnapshotInfo::id)
                    .toList();
            System.out.printf(
                    Locale.ROOT, "%,d files, %,d snapshots%n", appends * ManyFilesTable.FILES_PER_COMMIT, ids.size());
            try (Chromium chromium = new Chromium()) {
                // A new browser is slow on its first page, whichever that is.
                time(warehouse, chromium, "sql/local");
                views(ids, largestManifest(warehouse))
                        .forEach((view, place) -> times.put(view, time(warehouse, chromium, place)));
                warehouse.execute(
                        "ALTER TABLE db.events SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')");
                times.put("Health, with all history to expire", time(warehouse, chromium, "health" + TABLE));
            }
        }
        times.forEach((view, millis) -> System.out.printf(Locale.ROOT, "%-36s %,6d ms%n", view, millis));
        assertThat(times)
                .allSatisfy((view, millis) -> assertThat(millis).as(view).isLessThan(GOAL_MILLIS));
    }

    private static Map<String, String> views(List<Long> ids, int largest) {
        long middle = ids.get(ids.size() / 2);
        Map<String, String> views = new LinkedHashMap<>();
        views.put("Catalog, with health", "catalog/local");
        views.put("Tree: snapshot", "tree" + TABLE);
        views.put("Tree: metadata file", "tree" + TABLE + "?node=metadata");
        views.put("Tree: manifest", "tree" + TABLE + "?manifest=1&snapshot=" + middle);
        views.put("Tree: data file and its rows", "tree" + TABLE + "?manifest=1&file=50&snapshot=" + middle);
        views.put("Tree: vector", "tree" + TABLE + "?manifest=0&file=50");
        views.put("Tree: a file of the largest manifest", "tree" + TABLE + "?manifest=" + largest + "&file=50");
        views.put("History: a delete", "history" + TABLE);
        views.put("History: an append", "history" + TABLE + "?snapshot=" + middle);
        views.put("History: first against last", "history" + TABLE + "?base=" + ids.get(0));
        views.put("Schema", "schema" + TABLE);
        views.put("Pruning by partition", "pruning" + TABLE + "?filter=" + UrlText.encode("day = '2024-01-03'"));
        views.put("Pruning by bounds, of every file", "pruning" + TABLE + "?filter=" + UrlText.encode("id = 77"));
        views.put("Health", "health" + TABLE);
        views.put(
                "Console: a query of one day",
                "sql/local?sql=" + UrlText.encode("FROM db.events WHERE day = '2024-01-03'"));
        return views;
    }

    private static int largestManifest(Warehouse warehouse) {
        List<Long> lengths = warehouse.sql("SELECT length FROM db.events.manifests").toList().stream()
                .map(row -> row.get("length", Long.class))
                .toList();
        return lengths.indexOf(Collections.max(lengths));
    }

    private static long time(Warehouse warehouse, Chromium chromium, String place) {
        try (SeracServer server = SeracServer.start(warehouse, new ServerSettings().port(0), Explorer::addTo);
                Page page = chromium.newPage()) {
            long start = System.nanoTime();
            page.navigate(server.uri() + "/#/" + place);
            Chromium.settle(page);
            if (place.contains("?sql=")) {
                page.locator("button.primary").click();
                page.locator(".grid, .failure").waitFor();
            }
            long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            assertThat(page.locator(".failure, [data-tone=bad]").allTextContents())
                    .as(place)
                    .isEmpty();
            return millis;
        }
    }
}
