package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.UnsupportedFeatureException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The procedures that keep files, from SQL and from Java. Their depth is tested beside them. */
class UpkeepTest {
    private static final String EXPIRE = "CALL local.system.expire_snapshots('db.t', TIMESTAMP '2100-01-01 00:00:00'";

    @TempDir
    Path root;

    private Serac serac;
    private Table table;

    @BeforeEach
    void open() {
        serac = Serac.builder(root.resolve("wh")).notices(notice -> {}).open();
        serac.execute(
                "CREATE TABLE db.t (id INT, part STRING) PARTITIONED BY (part); INSERT INTO db.t VALUES (1, 'a'); INSERT OVERWRITE db.t VALUES (2, 'a')");
        table = serac.table("db.t");
    }

    @AfterEach
    void close() {
        serac.close();
    }

    private static List<List<Object>> rows(TableCatalog catalog, String sql) {
        return catalog.sql(sql).toList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(row::get)
                        .map(Object.class::cast)
                        .toList())
                .toList();
    }

    private List<List<Object>> rows(String sql) {
        return rows(serac, sql);
    }

    private String orphan(String name) throws IOException {
        Path file = Files.writeString(Path.of(URI.create(table.location())).resolve(name), "lost");
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
        return table.location() + "/" + name;
    }

    private String hiveFolder() throws IOException {
        Path written = Path.of(URI.create(
                (String) rows("SELECT file_path FROM db.t.files").get(0).get(0)));
        Files.copy(written, Files.createDirectories(root.resolve("hive/part=a")).resolve("0"));
        return root + "/hive";
    }

    @Test
    void expiresSnapshots() {
        List<List<Object>> counts = List.of(List.of(1L, 0L, 0L, 1L, 1L, 0L));
        try (Serac readOnly = Serac.builder(root.resolve("wh")).readOnly(true).open()) {
            assertThat(rows(readOnly, EXPIRE + ", dry_run => true)")).isEqualTo(counts);
            assertThatThrownBy(() -> readOnly.execute(EXPIRE + ")")).hasMessageContaining("read-only");
            assertThatThrownBy(() -> readOnly.table("db.t").expireSnapshots().execute())
                    .hasMessageContaining("read-only");
        }
        assertThat(rows(EXPIRE + ", 2, 4, true)").get(0)).containsOnly(0L);
        assertThat(table.expireSnapshots()
                        .olderThan(Instant.MAX)
                        .dryRun(true)
                        .execute()
                        .freedBytes())
                .isPositive();
        assertThat(rows("CALL system.expire_snapshots(table => 'DB.T', snapshot_ids => ARRAY("
                        + table.snapshots().get(0).id() + "), clean_expired_metadata => true)"))
                .isEqualTo(counts);
        assertThat(rows("SELECT id FROM db.t")).containsExactly(List.of(2));
    }

    @Test
    void removesOrphans() throws IOException {
        String first = orphan("first");
        String second = orphan("second");
        assertThat(rows("CALL system.remove_orphan_files('db.t')")).isEmpty();
        assertThatThrownBy(() -> rows("CALL system.remove_orphan_files('db.t', now())"))
                .hasMessageContaining("24 hours");
        assertThatThrownBy(() -> rows("CALL system.remove_orphan_files('db.t', prefix_mismatch_mode => 'skip')"))
                .hasMessageContaining("one of error, ignore, delete");
        assertThat(rows("CALL system.remove_orphan_files('db.t', now(), dry_run => true, ignore_min_age => true)"))
                .containsExactly(List.of(first), List.of(second));
        assertThat(
                        rows(
                                "CREATE TEMPORARY VIEW listed AS SELECT explode(array('" + first
                                        + "', file_path)) AS file_path, TIMESTAMP '2000-01-01 00:00:00' AS last_modified FROM db.t.files;"
                                        + "CALL system.remove_orphan_files(table => 'db.t', file_list_view => 'listed', prefix_mismatch_mode => 'IGNORE')"))
                .containsExactly(List.of(first));
        assertThat(table.removeOrphanFiles()
                        .olderThan(Instant.now().minus(Duration.ofHours(25)))
                        .execute()
                        .orphanFiles())
                .containsExactly(second);
    }

    @Test
    void bringsFilesIn() throws IOException {
        String folder = hiveFolder();
        assertThat(rows("CALL system.add_files('db.t', '`parquet`.`" + folder + "`', map('part', 'a'))"))
                .containsExactly(List.of(1L, 1L));
        assertThat(table.addFiles("parquet", folder)
                        .checkDuplicateFiles(false)
                        .execute()
                        .addedFiles())
                .isOne();
        assertThat(rows("CALL system.snapshot('parquet.`" + folder + "`', 'db.s', properties => map('a', 'b'))"))
                .containsExactly(List.of(1L));
        serac.snapshotTable("parquet", folder, "db.u").execute();
        assertThat(rows("SELECT count(*) FROM db.t JOIN db.s USING (id) JOIN db.u USING (id)"))
                .containsExactly(List.of(3L));

        assertThatThrownBy(() -> rows("CALL system.migrate('db.t')"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("system.snapshot");
        assertThatThrownBy(() -> rows("CALL system.snapshot('db.t', 'db.v')")).hasMessageContaining("copy_table");
        assertThatThrownBy(() -> rows("CALL system.add_files('db.t', '" + folder + "')"))
                .hasMessageContaining("a format and a folder");
    }

    @Test
    void movesTables() {
        assertThat(rows("CALL system.copy_table('db.t', 'db.a')").get(0)).endsWith(2L, 6L);
        serac.execute("CALL system.copy_table(source_location => '" + table.location() + "', table => 'db.b')");
        serac.copyTable("db.a", "db.c").execute();
        serac.copyTableFrom(table.location(), "db.d").execute();
        assertThat(rows("SELECT id FROM db.b JOIN db.c USING (id) JOIN db.d USING (id)"))
                .containsExactly(List.of(2));
        assertThatThrownBy(() -> rows("CALL system.copy_table(table => 'db.e')"))
                .hasMessageContaining("either");

        String latest =
                table.rewriteTablePath(table.location(), "/elsewhere").execute().latestVersion();
        assertThat(rows("CALL system.rewrite_table_path('db.t', '" + root
                        + "', 's3://bucket/wh', create_file_list => false)"))
                .containsExactly(List.of(latest, "N/A", 3, 0));
    }

    @Test
    void computesStatistics() {
        long first = table.snapshots().get(0).id();
        assertThat((String) rows("CALL system.compute_table_stats('db.t', '" + first + "', array('id'))")
                        .get(0)
                        .get(0))
                .contains(first + "-")
                .endsWith(".stats");
        assertThat((String) rows("CALL system.compute_partition_stats('db.t', " + first + ")")
                        .get(0)
                        .get(0))
                .contains("partition-stats-" + first);
        assertThat(table.computeTableStats().execute().distinctValues()).isEqualTo(Map.of("id", 1L, "part", 1L));
        assertThat(table.computePartitionStats().execute().statisticsFile()).endsWith(".parquet");
        assertThat(rows(EXPIRE + ")").get(0)).endsWith(2L);
    }

    @Test
    void refusesToDeleteInATransaction() {
        try (Session session = serac.session()) {
            session.execute("BEGIN");
            assertThatThrownBy(() -> session.execute(EXPIRE + ")")).hasMessageContaining("transaction");
            assertThatThrownBy(() -> session.table("db.t").removeOrphanFiles().execute())
                    .hasMessageContaining("transaction");
        }
    }
}
