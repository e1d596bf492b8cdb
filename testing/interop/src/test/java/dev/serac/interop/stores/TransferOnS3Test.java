package dev.serac.interop.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.Storage;
import dev.serac.data.Row;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import dev.serac.sql.internal.SqlSession;
import dev.serac.transfer.internal.ImportOptions;
import dev.serac.transfer.internal.Importer;
import dev.serac.transfer.internal.NewTableLayout;
import dev.serac.transfer.internal.export.Exporter;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files on MinIO are imported, and exported to it. */
class TransferOnS3Test {
    private static final int ROWS = 30_000;
    private static final ImportOptions APPEND = new ImportOptions(
            ImportOptions.Mode.APPEND,
            List.of(),
            false,
            false,
            false,
            NewTableLayout.NONE,
            Map.of(),
            TextOptions.DEFAULT,
            ValueOptions.DEFAULT,
            null,
            ImportOptions.USUAL_SAMPLE);

    @Test
    void foldersGlobsAndExports(@TempDir Path folder) throws IOException {
        Bucket bucket = Minio.newBucket();
        SeracBuilder builder =
                new SeracBuilder(folder).notices(notice -> {}).property("warehouse", bucket.location() + "/warehouse");
        bucket.properties().forEach(builder::property);
        try (Warehouse warehouse = builder.open();
                SqlSession session = warehouse.sqlSession()) {
            Storage storage = warehouse.catalogs().get("local").storage();
            String in = bucket.location() + "/in";
            storage.create(in + "/day=1/a.csv", ("n\n" + "100\n".repeat(ROWS)).getBytes(UTF_8));
            storage.create(in + "/day=2/b.jsonl.gz", gzip("{\"n\":20}"));
            new Exporter(session, null, false).toFile("SELECT 3 AS n", in + "/day=3/c.parquet");

            assertThat(imported(warehouse, in, "db.folder")).isEqualTo(Row.of(ROWS + 2L, 100L * ROWS + 23));
            assertThat(imported(warehouse, in + "/*/[bc].*", "db.glob")).isEqualTo(Row.of(2L, 23L));
            assertThat(warehouse.sql("SELECT n FROM db.folder WHERE day = 2").toList())
                    .containsExactly(Row.of(20L));

            String out = bucket.location() + "/out.parquet";
            new Exporter(session, null, false).toFile("db.folder", out);
            assertThatThrownBy(() -> new Exporter(session, null, false).toFile("db.glob", out))
                    .hasMessageContaining("--overwrite");
            new Exporter(session, null, true).toFile("db.glob", out);
            assertThat(imported(warehouse, out, "db.again")).isEqualTo(Row.of(2L, 23L));

            String dataFile = (String) warehouse
                    .sql("SELECT file_path FROM db.glob.files")
                    .toList()
                    .get(0)
                    .get(0);
            assertThatThrownBy(() -> new Exporter(session, null, true).toFile("SELECT 1", dataFile))
                    .hasMessageContaining("a file of the table local.db.glob");
        }
    }

    /** The count and sum of the table. */
    private static Row imported(Warehouse warehouse, String files, String table) {
        try (SqlSession session = warehouse.sqlSession();
                Importer importer = new Importer(session, table, APPEND)) {
            importer.run(List.of(files), InputStream.nullInputStream());
        }
        return warehouse.sql("SELECT count(*), sum(n) FROM " + table).toList().get(0);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
