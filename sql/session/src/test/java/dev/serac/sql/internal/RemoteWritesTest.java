package dev.serac.sql.internal;

import static dev.serac.testkit.FarStorage.filesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.error.StorageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RemoteWritesTest extends FarWarehouse {

    private static final String TABLE =
            "CREATE TABLE db.t (id BIGINT, day DATE, x DOUBLE) TBLPROPERTIES ('write.target-file-size-bytes' = '300000')";
    private static final String ROWS =
            "SELECT id, DATE '2020-01-01' + CAST(id div 200000 AS INT) * 31 AS day, sin(id) AS x FROM range(600000)";

    @Test
    void uploadsFilesWhileOthersAreStillBeingWritten() {
        CountDownLatch uploaded = new CountDownLatch(1);
        holdSourceUntil(uploaded, () -> {});
        far.beforeEachPut(file -> uploaded.countDown());
        serac.execute("INSERT INTO db.t FROM db.source");

        String digest = "SELECT count(*), sum(hash(id, day, x)), max(x) FROM ";
        assertThat(one(digest + "db.t")).isEqualTo(one(digest + "(" + ROWS + ")"));
        assertThat(one("SELECT sum(record_count), count(readable_metrics.x.upper_bound) = count(*) FROM db.t.files"))
                .isEqualTo("600000 | true");
        assertThat(filesIn(temp.resolve("staging"))).isEmpty();
    }

    @Test
    void filesLieInTheFoldersOfTheirPartitions() {
        serac.execute(TABLE + "; ALTER TABLE db.t ADD PARTITION FIELD months(day); INSERT INTO db.t "
                + ROWS.replace("200000", "1000000").replace("600000", "3000000"));
        assertThat(
                        rows(
                                "SELECT DISTINCT partition.day_month, regexp_extract(file_path, 'day_month=([^/]*)', 1) FROM db.t.files"))
                .containsExactly("600 | 2020-01", "601 | 2020-02", "602 | 2020-03");
        assertThat(one("SELECT count(DISTINCT id) FROM db.t")).isEqualTo("3000000");
    }

    @Test
    void aFailedWriteTakesBackWhatItUploaded() {
        CountDownLatch uploaded = new CountDownLatch(1);
        holdSourceUntil(uploaded, () -> {
            throw new StorageException("The source is gone.", null);
        });
        far.beforeEachPut(file -> {
            uploaded.countDown();
            // The failed COPY deletes its files, also one that is being uploaded.
            for (int i = 0; i < 100 && Files.exists(file); i++) {
                Environment.sleep(Duration.ofMillis(10));
            }
        });
        List<Path> before = filesIn(temp.resolve("far"));
        assertThatThrownBy(() -> serac.execute("INSERT INTO db.t FROM db.source"))
                .hasMessage("The source is gone.");
        assertThat(filesIn(temp.resolve("far"))).containsExactlyInAnyOrderElementsOf(before);

        AtomicInteger puts = new AtomicInteger();
        far.beforeEachPut(file -> {
            if (puts.incrementAndGet() == 3) {
                throw new StorageException("The store is down.", null);
            }
        });
        assertThatThrownBy(() -> serac.execute("INSERT INTO db.t " + ROWS)).hasMessage("The store is down.");
        assertThat(filesIn(temp.resolve("far"))).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void readerFunctionsTakeLocations() {
        far.create("s3://far/in/y=1/a b.csv", "id,name\n1,x\n".getBytes(UTF_8));
        far.create("s3://far/in/y=2/deep/c.csv", "id,name\n2,y\n".getBytes(UTF_8));
        far.create("s3://far/in/d.json", "{\"id\": 3}".getBytes(UTF_8));
        serac.execute("CREATE TABLE db.t LOCATION 's3://far/t' AS SELECT 4 AS id");
        String parquet = one("SELECT file_path FROM db.t.files");

        assertThat(rows("SELECT id, y, filename FROM read_csv('s3://far/in/**/*.csv', filename = true) ORDER BY id"))
                .containsExactly("1 | 1 | s3://far/in/y=1/a b.csv", "2 | 2 | s3://far/in/y=2/deep/c.csv");
        assertThat(rows("SELECT c.id FROM read_csv('s3://far/in/y=[0-9]/*.csv') c"))
                .containsExactly("1");
        assertThat(rows("SELECT id FROM 's3://far/in/d.json' UNION ALL SELECT id FROM parquet.`s3://far/t/data`"
                        + " UNION ALL SELECT id FROM read_parquet(['" + parquet + "', '" + parquet + "'])"))
                .containsExactly("3", "4", "4", "4");
        assertThat(one("SELECT file_name FROM parquet_file_metadata('" + parquet + "')"))
                .isEqualTo(parquet);

        far.delete("s3://far/in/d.json");
        far.create("s3://far/in/d.json", "{\"id\": 5}".getBytes(UTF_8));
        assertThat(one("FROM read_json('s3://far/in/d.json')")).isEqualTo("5");
        assertThat(filesIn(temp.resolve("cache"))).isEmpty();

        assertThatThrownBy(() -> rows("FROM read_csv('s3://far/in/*.tsv')"))
                .hasMessage("No file matches s3://far/in/*.tsv.");
        assertThat(one("FROM read_json('s3://far/' || 'in/d.json')")).isEqualTo("5");
        assertThatThrownBy(() -> rows("FROM duckdb(r\"FROM read_csv('s3://far/' || 'in/x.csv')\")"))
                .hasMessageContaining("plain string");
        assertThatThrownBy(() -> rows("FROM read_json('s3://far/in/../in/d.json')"))
                .hasMessageContaining("'..'");
    }

    /** The last third of the source's rows comes only after an upload, so a write that waited for its end would not finish. */
    private void holdSourceUntil(CountDownLatch uploaded, Runnable then) {
        serac.execute(TABLE
                + "; CREATE TABLE db.source PARTITIONED BY (day) TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '200000') AS "
                + ROWS);
        List<String> files = new ScanPlanner(
                        Scan.of(serac.find("source").orElseThrow()),
                        far,
                        serac.engine().environment())
                .tasks()
                .map(task -> task.file().path())
                .toList();
        reopen(16 * MEGABYTE);
        forceWaves();
        far.beforeEachRead(location -> {
            if (location.equals(files.get(files.size() - 1))) {
                assertThatCode(() ->
                                assertThat(uploaded.await(30, TimeUnit.SECONDS)).isTrue())
                        .doesNotThrowAnyException();
                then.run();
            }
        });
    }
}
