package dev.serac.interop.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.Location;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The page on tables in an object store, and in a catalog that the server itself reaches over REST. */
class RemoteTablesInBrowserTest extends InBrowser {
    private static final String ORDERS = "CREATE NAMESPACE db; CREATE TABLE db.t (id BIGINT, note STRING)"
            + " TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');"
            + " INSERT INTO db.t SELECT n, 'note ' || n FROM range(100) t(n); DELETE FROM db.t WHERE id = 7";

    @Test
    void onAnObjectStore() {
        Bucket bucket = Minio.newBucket();
        reopen(bucket.properties(), Map.of("warehouse", bucket.location()));
        warehouse.execute(ORDERS);

        showsRowsAndRunsStatements();
        String file = (String) value("SELECT file_path FROM db.t.data_files");
        assertThat(file).startsWith("s3://");
        for (String sql :
                List.of("FROM read_parquet('" + file + "')", "FROM '" + file + "'", "FROM parquet.`" + file + "`")) {
            runSql(sql);
            expect(".failure").containsText("The console");
        }
    }

    @Test
    void onARestCatalog() {
        try (Warehouse behind = new SeracBuilder(folder.resolveSibling("behind")).open();
                SeracServer catalog = SeracServer.start(behind, new ServerSettings().port(0))) {
            reopen(Map.of("type", "rest"), Map.of("uri", catalog.uri().toString()));
            warehouse.execute(ORDERS);
            settings.allowLocation(Location.of(folder.resolveSibling("behind")));

            showsRowsAndRunsStatements();
        }
    }

    private void reopen(Map<String, String> properties, Map<String, String> more) {
        SeracBuilder builder = new SeracBuilder(folder).notices(notice -> {});
        properties.forEach(builder::property);
        more.forEach(builder::property);
        warehouse.close();
        warehouse = builder.open();
    }

    private void showsRowsAndRunsStatements() {
        visit("");
        sees("healthy");
        visit("history/local/db/t");
        expect("tr[data-tone=removed]").containsText("note 7");
        openTab("Tree");
        click(".choice:has-text('1 data file')");
        click(".choice:has-text('100 rows')");
        sees("Position deletes: 1 row hidden");

        visit("sql/local");
        type("UPDATE db.t SET note = 'changed' WHERE id = 8");
        click("button:text-is('Run')");
        click("dialog button:text-is('Run it')");
        expect("button:text-is('Run')").isEnabled();
        assertThat(page.locator(".failure").allTextContents()).isEmpty();
        runSql("SELECT count(*) || ' ' || min(note) FROM db.t");
        sees("99 changed");
    }
}
