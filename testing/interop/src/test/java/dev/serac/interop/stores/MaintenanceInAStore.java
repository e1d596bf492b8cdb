package dev.serac.interop.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.UpsertWriter;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.data.Row;
import dev.serac.services.Bucket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table's whole life in an object store, with every procedure that touches files. */
abstract class MaintenanceInAStore {
    private static final String ORPHANS =
            "CALL system.remove_orphan_files('%s', older_than => TIMESTAMP '2999-01-01 00:00:00', ignore_min_age => true)";

    @TempDir
    Path temp;

    Lake lake;
    Serac serac;
    StorageRouter storage;

    abstract Bucket newBucket();

    @BeforeEach
    void open() {
        lake = new Lake(newBucket(), temp);
        serac = lake.serac().open();
        storage = lake.storage();
        serac.createNamespace("db");
    }

    @AfterEach
    void close() {
        serac.close();
        storage.close();
    }

    void assertHolds(String table, List<Row> rows) {
        assertThat(sql("SELECT * FROM " + table)).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void rewritesExpiresCleansAndPurges() {
        List<Row> rows = fill(2, "parquet");
        String location = serac.table("db.t").location();
        assertThat(first("CALL system.convert_equality_deletes('db.t')")).isNotEqualTo("0");
        assertThat(first("CALL system.rewrite_position_delete_files('db.t', map('rewrite-all', 'true'))"))
                .isNotEqualTo("0");
        assertHolds("db.t", rows);
        assertThat(first("CALL system.rewrite_manifests('db.t')")).isNotEqualTo("0");
        assertThat(
                        first(
                                "CALL system.rewrite_data_files('db.t', sort_order => 'id', options => map('rewrite-all', 'true'))"))
                .isNotEqualTo("0");
        List<String> statistics = List.of(
                first("CALL system.compute_table_stats('db.t')"), first("CALL system.compute_partition_stats('db.t')"));
        sql("CALL system.expire_snapshots('db.t', TIMESTAMP '2999-01-01 00:00:00')");
        assertThat(listed(location)).containsAll(statistics);
        assertThat(listed(location + "/data"))
                .containsExactlyInAnyOrderElementsOf(column("SELECT file_path FROM db.t.files"));

        List<String> strays = List.of(location + "/data/a b+c%.parquet", location + "/metadata/stray.avro");
        strays.forEach(stray -> storage.create(stray, new byte[1]));
        storage.create(location + "2/neighbour", new byte[1]);
        assertThat(column(ORPHANS.formatted("db.t"))).containsExactlyInAnyOrderElementsOf(strays);
        assertThat(listed(location)).doesNotContainAnyElementsOf(strays);
        assertHolds("db.t", rows);

        sql("DROP TABLE db.t PURGE");
        assertThat(listed(lake.bucket().location())).containsExactly(location + "2/neighbour");
    }

    @Test
    void adoptsFilesWhereTheyLie() throws IOException, SQLException {
        String folder = lake.bucket().location() + "/landing";
        Path local = temp.resolve("part.parquet");
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute("COPY (SELECT range AS id FROM range(3)) TO '" + local + "'");
        }
        byte[] file = Files.readAllBytes(local);
        for (String region : List.of("eu", "us west")) {
            storage.create(folder + "/region=" + region + "/part.parquet", file);
        }
        List<Row> rows = Stream.of("eu", "us west")
                .flatMap(region -> Stream.of(0L, 1L, 2L).map(id -> Row.of(id, region)))
                .toList();
        assertThat(first("CALL system.snapshot('`parquet`.`" + folder + "`', 'db.trial')"))
                .isEqualTo("2");
        assertHolds("db.trial", rows);
        sql("CREATE TABLE db.t (id BIGINT, region STRING) PARTITIONED BY (region)");
        assertThat(first("CALL system.add_files('db.t', '`parquet`.`" + folder + "`')"))
                .isEqualTo("2");
        assertHolds("db.t", rows);
        sql("CREATE TABLE db.one (id BIGINT)");
        sql("CALL system.add_files('db.one', '`parquet`.`" + folder + "/region=eu/part.parquet`')");
        assertHolds("db.one", List.of(Row.of(0L), Row.of(1L), Row.of(2L)));
    }

    @Test
    void copiesATableToDiskAndBack() {
        List<Row> rows = fill(3, "orc");
        sql("CALL system.copy_table('db.t', 'db.on_disk', location => '" + temp.resolve("copy") + "')");
        sql("DROP TABLE db.t PURGE");
        sql("CALL system.copy_table('db.on_disk', 'db.back')");
        sql("DROP TABLE db.on_disk PURGE");
        sql("CALL system.copy_table(source_location => '"
                + serac.table("db.back").location() + "', table => 'db.again')");
        sql("DROP TABLE db.back PURGE");
        assertThat(serac.table("db.again").location()).startsWith(lake.warehouse());
        assertThat(column(ORPHANS.formatted("db.again"))).isEmpty();
        assertHolds("db.again", rows);
    }

    @Test
    void stagesAMoveForAnotherTool() {
        List<Row> rows = fill(2, "avro");
        String source = serac.table("db.t").location();
        String target = lake.bucket().location() + "/moved";
        Row staged = sql("CALL system.rewrite_table_path('db.t', '" + source + "', '" + target + "')")
                .get(0);
        new String(storage.read((String) staged.get("file_list_location")), UTF_8)
                .lines()
                .map(line -> line.split(","))
                .forEach(pair -> storage.create(pair[1], storage.read(pair[0])));
        assertThat(storage.deleteAll(listed(source))).isEmpty();
        sql("CALL system.register_table('db.moved', '" + target + "/metadata/" + staged.get("latest_version") + "')");
        assertHolds("db.moved", rows);
    }

    /** Makes {@code db.t} with odd partition values and both kinds of deletes, and gives its rows. */
    private List<Row> fill(int version, String format) {
        sql(
                "CREATE TABLE db.t (id BIGINT NOT NULL, place STRING NOT NULL, n BIGINT) PARTITIONED BY (place) TBLPROPERTIES ("
                        + "'format-version' = '" + version + "', 'write.format.default' = '" + format
                        + "', 'write.delete.mode' = 'merge-on-read')");
        sql("ALTER TABLE db.t SET IDENTIFIER FIELDS id, place");
        sql("INSERT INTO db.t VALUES (1, 'a b', 1), (2, 'a b', 2), (3, '#é+%/', 3)");
        sql("INSERT INTO db.t VALUES (4, 'a b', 4), (5, '#é+%/', 5), (6, '#é+%/', 6)");
        sql("DELETE FROM db.t WHERE id IN (2, 5)");
        UpsertWriter writer = serac.table("db.t").upsertWriter("feed");
        writer.upsert(Row.of(1L, "a b", 10L));
        writer.commit(0);
        return List.of(Row.of(1L, "a b", 10L), Row.of(3L, "#é+%/", 3L), Row.of(4L, "a b", 4L), Row.of(6L, "#é+%/", 6L));
    }

    private List<Row> sql(String statement) {
        return serac.sql(statement).toList();
    }

    private List<String> column(String statement) {
        return sql(statement).stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    private String first(String statement) {
        return column(statement).get(0);
    }

    private List<String> listed(String folder) {
        try (Stream<Storage.Listed> files = storage.list(folder)) {
            return files.map(Storage.Listed::location).toList();
        }
    }
}
