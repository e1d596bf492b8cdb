package dev.serac.interop.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.Table;
import dev.serac.core.internal.storage.Storage;
import dev.serac.data.Row;
import dev.serac.internal.Warehouse;
import dev.serac.maintenance.Verify;
import dev.serac.services.Bucket;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What verifying asks of a real S3 store, counted by a proxy in front of it. */
class VerifyOnMinioTest {

    private final Bucket bucket = Minio.newBucket();
    private final FaultyProxy proxy = FaultyProxy.before(bucket.endpoint());
    private Serac serac;
    private Table table;
    private Storage storage;
    private String file;

    @BeforeEach
    void createTable(@TempDir Path temp) {
        Serac.Builder builder = Serac.builder(temp.resolve("warehouse"))
                .property("warehouse", bucket.location())
                .tempFolder(temp)
                .cacheFolder(temp.resolve("cache"))
                .notices(notice -> {});
        bucket.properties(proxy).forEach(builder::property);
        serac = builder.open();
        serac.execute(
                "CREATE TABLE db.t PARTITIONED BY (part) AS SELECT id, 'a/b ' || (id % 20) AS part FROM range(40)");
        table = serac.table("db.t");
        storage = ((Warehouse) serac).catalogs().get("local").storage();
        file = (String) serac.sql("SELECT min(file_path) FROM db.t.files")
                .toList()
                .get(0)
                .get(0);
        proxy.clearCounts();
    }

    @AfterEach
    void close() {
        serac.close();
        proxy.close();
    }

    @Test
    void oneListingGivesTheSizesAndOnlyALostFileIsAskedFor() {
        assertThat(table.verify().execute()).isEqualTo(new Verify.Result(List.of(), List.of(), 1, 1, 20));
        assertThat(proxy.exchanges(VerifyOnMinioTest::isForData)).isEmpty();
        assertThat(proxy.exchanges(request -> request.query().contains("list-type")))
                .hasSize(1);

        storage.delete(file);
        proxy.clearCounts();
        assertThat(table.verify().execute().findings())
                .map(Verify.Finding::file)
                .containsExactly(file);
        assertThat(proxy.bytesByPath(VerifyOnMinioTest::isForData)).hasSize(1);

        table.repair().dropMissing(true).plan().commit();
        assertThat(table.verify().ref("main").deep(true).execute().isSound()).isTrue();
        assertThat(serac.sql("SELECT count(*) FROM db.t").toList()).containsExactly(Row.of(38L));
    }

    @Test
    void aDeepCheckReadsTheStoreAndNotTheCache(@TempDir Path other) {
        List<Row> rows = serac.sql("SELECT * FROM db.t ORDER BY id").toList();
        byte[] zeros = new byte[(int) storage.size(file)];
        // A file that Serac deletes leaves its cache, so one with another cache does the damage.
        Serac.Builder builder = Serac.builder(other.resolve("warehouse")).cacheFolder(other.resolve("cache"));
        bucket.properties(proxy).forEach(builder::property);
        try (Serac stranger = builder.open()) {
            Storage same = ((Warehouse) stranger).catalogs().get("local").storage();
            same.delete(file);
            same.create(file, zeros);
        }

        assertThat(serac.sql("SELECT * FROM db.t ORDER BY id").toList())
                .as("from the cache")
                .isEqualTo(rows);
        assertThat(table.verify().deep(true).execute().findings())
                .map(finding -> finding.rule() + " " + finding.file())
                .containsExactly("file-readable " + file);
    }

    @Test
    void aRefusalIsNoDamage() {
        proxy.inject(Fault.status(403), request -> request.query().contains("list-type"));
        assertThat(table.verify().execute().isSound()).isTrue();

        proxy.inject(Fault.status(403), VerifyOnMinioTest::isForData);
        Verify.Result result = table.verify().execute();
        assertThat(result.findings()).isEmpty();
        assertThat(result.unchecked()).isNotEmpty();
    }

    private static boolean isForData(FaultyProxy.Request request) {
        return request.path().contains("/data/");
    }
}
