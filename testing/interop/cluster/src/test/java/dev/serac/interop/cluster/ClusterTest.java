package dev.serac.interop.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.UpsertWriter;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.data.Row;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.Requests;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Level;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import dev.serac.services.SparkApplication;
import dev.serac.services.StandaloneCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The built jar on a standalone cluster, with tables on MinIO. One application serves all tests but the first, with speculation at
 * its most eager, and tasks so small that every procedure needs several.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final String DIGEST =
            "SELECT count(*), sum(xxhash64(id, part, x, word, _row_id, _last_updated_sequence_number)::DECIMAL(20)) FROM ";
    private static final String SMALL_FILES =
            "options => map('rewrite-all', 'true', 'target-file-size-bytes', '100000'))";

    @TempDir
    static Path folder;

    private static StandaloneCluster cluster;
    private static SparkApplication application;
    private static Bucket bucket;
    private static Warehouse local;
    private static Path config;

    @BeforeAll
    static void start() throws IOException {
        cluster = new StandaloneCluster(Path.of("target", "cluster"), false).start();
        bucket = Minio.newBucket();
        config = folder.resolve("serac.ini");
        define(
                "prod",
                withStore(
                        "uri", "jdbc:sqlite:" + folder.resolve("catalog.db"), "warehouse", bucket.location() + "/wh"));
        local = new SeracBuilder(folder)
                .configFile(config)
                .catalog("prod")
                .notices(notice -> {})
                .open();
        local.createNamespace("db");
    }

    @AfterAll
    static void stop() {
        local.close();
        cluster.close();
    }

    @Test
    @Order(1)
    void theDocumentedSubmissionCompacts() throws IOException, InterruptedException {
        String before = fill("db.trips");
        String page = Files.readString(StandaloneCluster.built("docs/spark.md"));
        String command = page.split("```sh by=ClusterTest\n")[1]
                .split("```")[0]
                .replace("spark://master:7077", cluster.master())
                .replace(
                        "apps/spark/target/serac-spark.jar",
                        StandaloneCluster.built("apps/spark/target/serac-spark.jar")
                                .toString())
                .replace("--executor-cores 4", "--executor-cores 1")
                .replace("serac.ini", config.toString());

        Process submit = cluster.command("submit", List.of("sh", "-c", command)).start();
        String output = new String(submit.getInputStream().readAllBytes(), UTF_8);

        assertThat(submit.waitFor()).as("see %s", cluster.log("submit")).isZero();
        assertThat(output).contains("rewritten_data_files_count");
        assertThat(value("SELECT count(*) FROM db.trips.data_files")).isEqualTo("3");
        assertThat(value(DIGEST + "db.trips")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "strategy => 'sort', sort_order => 'x DESC', ",
                "strategy => 'sort', sort_order => 'zorder(id, x)', "
            })
    void compactionGivesTheRowsAndLineageOfTheLocalRunner(String strategy) {
        String table = "db.compacted" + strategy.length();
        fill(table);
        String call = "CALL system.rewrite_data_files(table => '" + table + "', " + strategy + SMALL_FILES;
        String expected = afterLocally(table, call);

        sql(call);

        assertThat(value(DIGEST + table)).isEqualTo(expected);
        assertThat(value("SELECT count(*) FROM " + table + ".delete_files")).isEqualTo("0");
        if (strategy.contains("DESC")) {
            assertThat(value(
                            "SELECT count(*) > 6, count(*) FILTER (WHERE low < lag_high) FROM (SELECT readable_metrics.x.lower_bound AS low,"
                                    + " lag(readable_metrics.x.upper_bound) OVER (PARTITION BY partition ORDER BY low) AS lag_high FROM "
                                    + table + ".data_files)"))
                    .as("many files, none overlapping")
                    .isEqualTo("true,0");
        }
        assertTidy(table);
    }

    @Test
    void anExecutorThatIsKilledMidwayCostsNoRowAndLeavesNoFile() throws IOException {
        fill("db.killed");
        String call = "CALL system.rewrite_data_files(table => 'db.killed', strategy => 'sort', sort_order => 'x', "
                + SMALL_FILES;
        String expected = afterLocally("db.killed", call);
        String pieces = local.table("db.killed").location() + "/data/sorting";
        TaskRunnerContract.await(
                () -> application() != null && cluster.executors().size() == 2);

        CompletableFuture<String> run = CompletableFuture.supplyAsync(() -> sql(call), Environment.ownThread("caller"));
        // More than the samples, so some task is dealing.
        TaskRunnerContract.await(() -> run.isDone() || filesIn(pieces).size() > 6);
        cluster.executors().get(0).destroyForcibly();
        assertThat(run).isNotDone();
        Environment.await(run);

        assertThat(Files.readString(cluster.log("driver"))).contains("Lost executor");
        assertThat(value(DIGEST + "db.killed")).isEqualTo(expected);
        assertTidy("db.killed");
    }

    @Test
    void apacheIcebergsRuntimeReadsTheResultOnTheSameExecutors() {
        fill("db.shared");
        sql("CALL system.rewrite_data_files(table => 'db.shared', " + SMALL_FILES);

        String totals = "SELECT count(*), sum(x), sum(_row_id), max(word) FROM prod.db.shared";
        assertThat(application().sql(totals).strip()).isEqualTo(value(totals));
    }

    @Test
    void deletesAndStatisticsAndManifestsAreKeptUp() {
        local.execute("""
                CREATE TABLE db.kept (id BIGINT NOT NULL, part INT NOT NULL) PARTITIONED BY (part)
                    TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.format.default' = 'orc');
                ALTER TABLE db.kept SET IDENTIFIER FIELDS id, part;
                INSERT INTO db.kept SELECT id, id % 3 FROM range(3000);
                DELETE FROM db.kept WHERE id % 10 = 1; DELETE FROM db.kept WHERE id % 10 = 2""");
        UpsertWriter upserts = local.table("db.kept").upsertWriter("stream");
        upserts.upsert(Row.of(3L, 0));
        upserts.commit(1);
        String rows = value("SELECT count(*), sum(id) FROM db.kept");

        sql("""
                CALL system.convert_equality_deletes('db.kept');
                CALL system.rewrite_position_delete_files(table => 'db.kept', options => map('rewrite-all', 'true'));
                CALL system.rewrite_manifests('db.kept');
                CALL system.compute_table_stats('db.kept');
                CALL system.compute_partition_stats('db.kept')""");

        assertThat(value("SELECT count(*), sum(id) FROM db.kept")).isEqualTo(rows);
        assertThat(value("SELECT count(*), max(content) FROM db.kept.delete_files"))
                .isEqualTo("3,1");
        TableMetadata table = local.catalogs()
                .get("prod")
                .findTable(TableName.of("db", "kept"))
                .orElseThrow();
        assertThat(MetadataWriter.toJson(table).replace(" ", "")).contains("\"ndv\":\"2400\"", "\"ndv\":\"3\"");
        assertThat(table.partitionStatistics()).hasSize(1);
        assertTidy("db.kept");
    }

    @Test
    void expiryAndOrphanRemovalDeleteWhatTheLocalRunnerWould() {
        String rows = fill("db.old");
        local.execute("CALL system.rewrite_data_files(table => 'db.old', options => map('rewrite-all', 'true'))");
        String location = local.table("db.old").location();
        List<String> orphans = Stream.of("a", "data/b", "data/part=1/c", "data/part=9/deep/er/d", "metadata/e.avro")
                .map(name -> location + "/" + name)
                .toList();
        orphans.forEach(file -> storage().create(file, new byte[3]));
        String expiry = "CALL system.expire_snapshots(table => 'db.old', older_than => now()";
        String foreseen = value(expiry + ", dry_run => true)");

        assertThat(sql(expiry + ")").lines().skip(1)).containsExactly(foreseen);
        assertThat(sql(orphanRemoval("db.old", false)).lines().skip(1)).containsExactlyInAnyOrderElementsOf(orphans);

        assertThat(foreseen).startsWith("6,");
        assertThat(filesIn(location + "/data")).hasSize(3);
        assertThat(value(DIGEST + "db.old")).isEqualTo(rows);
        assertTidy("db.old");
    }

    @Test
    void manyFilesAreImportedAndAdded() throws IOException {
        for (int file = 0; file < 4; file++) {
            int first = file * 5000;
            String rows = IntStream.range(first, first + 5000)
                    .mapToObj(id ->
                            id + (id % 10_000 == 9_999 ? ",too,many" : id == 17_000 ? ",1.5" : "," + id % 7) + "\n")
                    .collect(joining("", "id,n\n", ""));
            storage().create(bucket.location() + "/in/" + file + ".csv", rows.getBytes(UTF_8));
        }
        Path rejects = folder.resolve("bad.jsonl");

        serac("import", "--rejects", rejects.toString(), bucket.location() + "/in", "db.imported");

        assertThat(value("SELECT count(*), count(DISTINCT id), count(*) FILTER (WHERE n = 1.5) FROM db.imported"))
                .isEqualTo("19998,19998,1");
        assertThat(value("SELECT count(*) > 1 FROM db.imported.data_files")).isEqualTo("true");
        assertThat(Files.readAllLines(rejects))
                .satisfiesExactly(
                        line -> assertThat(line).contains("9999,too"),
                        line -> assertThat(line).contains("19999,too"));
        assertTidy("db.imported");

        local.execute("CREATE TABLE db.adopted AS FROM db.imported LIMIT 0");
        sql("CALL system.add_files('db.adopted', '`parquet`.`"
                + local.table("db.imported").location() + "/data`')");
        assertThat(value("SELECT count(*) FROM db.adopted")).isEqualTo("19998");
    }

    @Test
    void verifyAndMaintainEndAsTheyDoOnOneMachine() {
        fill("db.checked");
        local.execute("ALTER TABLE db.checked SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')");
        serac("maintain", "--apply", "db.checked");
        assertThat(value("SELECT count(*) FROM db.checked.snapshots")).isEqualTo("1");
        serac("verify", "--deep", "db.checked");
        String lost = value("SELECT min(file_path) FROM db.checked.data_files");
        storage().delete(lost);

        SparkApplication.Ending findings = application().serac(arguments("verify", "db.checked"));
        SparkApplication.Ending failure = application()
                .serac(arguments("sql", "-e", "CALL system.rewrite_data_files(table => 'db.checked', " + SMALL_FILES));

        assertThat(findings.status()).isEqualTo(5);
        assertThat(findings.output()).contains(lost);
        assertThat(failure.status()).isEqualTo(1);
        assertThat(failure.message()).contains(lost, "does not exist");
    }

    @Test
    void aWrongSettingIsNamed() {
        local.execute("CREATE TABLE db.plain AS SELECT 1 AS id");
        application().sql("SET spark.serac.task.maxBytes=much");

        SparkApplication.Ending ending =
                application().serac(arguments("sql", "-e", "CALL system.rewrite_data_files('db.plain')"));
        application().sql("SET spark.serac.task.maxBytes=100k");

        assertThat(ending.status()).isEqualTo(1);
        assertThat(ending.message()).startsWith("error: spark.serac.task.maxBytes must be a size");
    }

    @Test
    void executorsGetVendedCredentialsFromTheCatalogAlsoForANewTable() throws IOException {
        SeracBuilder served =
                new SeracBuilder(folder.resolve("served")).property("warehouse", bucket.location() + "/served");
        bucket.properties().forEach(served::property);
        try (TestServer server =
                new TestServer(served, new ServerSettings().sts("arn:aws:iam::123456789012:role/tables", null))) {
            server.warehouse.createNamespace("db");
            Map<String, String> client = withStore(
                    "uri",
                    server.server.uri().toString(),
                    "credential",
                    "etl:" + server.principals().add("etl"));
            server.principals().grant("etl", Requests.onNamespace(Level.WRITE, "db"));
            client.keySet().removeIf(StorageProperties::isCredential);
            client.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
            define("served", client);
            Path files = Files.createDirectory(folder.resolve("json"));
            for (int file = 0; file < 3; file++) {
                Files.writeString(
                        files.resolve(file + ".jsonl"), "{\"id\": " + file + ", \"k" + file + "\": [true]}\n");
            }

            serac("import", files.toString(), "served.db.t");
            assertThat(server.warehouse.sql("FROM db.t.data_files").toList()).hasSizeGreaterThan(1);
            sql("CALL served.system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");

            assertThat(server.warehouse.sql("FROM db.t.data_files").toList()).hasSize(1);
            assertThat(server.warehouse
                            .sql("SELECT count(*), count(k0), count(k2) FROM db.t")
                            .toList())
                    .containsExactly(Row.of(3L, 1L, 1L));
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void noLogHoldsASecret() throws IOException {
        application().close();
        Map<String, String> logs = new HashMap<>();
        Files.walkFileTree(cluster.log("driver").getParent(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (file.toString().matches(".*(\\.log|/std(err|out)|/events_[^/]*)")) {
                    logs.put(file.toString(), Files.readString(file, StandardCharsets.ISO_8859_1));
                }
                return FileVisitResult.CONTINUE;
            }

            /** The executors are still deleting their scratch folders. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(file, failure);
            }
        });
        assertThat(logs.values()).anyMatch(log -> log.contains("Serac: Rewriting data files"));
        assertThat(logs.keySet()).noneMatch(file -> logs.get(file).contains(Minio.SECRET_KEY));
    }

    private static synchronized SparkApplication application() {
        if (application == null) {
            List<String> settings = new ArrayList<>(List.of(
                    "spark.serac.task.maxBytes=100k",
                    "spark.executor.cores=1",
                    "spark.executor.memoryOverhead=1g",
                    "spark.speculation=true",
                    "spark.speculation.quantile=0.1",
                    "spark.speculation.multiplier=0.1",
                    "spark.speculation.efficiency.enabled=false",
                    "spark.eventLog.enabled=true",
                    "spark.eventLog.compress=false"));
            settings.addAll(StandaloneCluster.withIceberg(
                    "prod",
                    withStore(
                            "io-impl",
                            "org.apache.iceberg.aws.s3.S3FileIO",
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("catalog.db"),
                            "warehouse",
                            bucket.location() + "/wh")));
            try {
                application = cluster.application(settings);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return application;
    }

    /** Three partitions of two files each, with deletion vectors and rows of two ages. Gives its digest. */
    private static String fill(String table) {
        String rows =
                "SELECT id, CAST(id % 3 AS INT) AS part, pmod(xxhash64(id), 100000) AS x, md5(id || '') AS word FROM range(";
        local.execute("CREATE TABLE " + table
                + " PARTITIONED BY (part) TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read') AS "
                + rows + "60000); INSERT INTO " + table + " " + rows + "60000, 120000); DELETE FROM " + table
                + " WHERE x % 3 = 0");
        return value(DIGEST + table);
    }

    /** The digest that a statement gives here, which is then taken back. */
    private static String afterLocally(String table, String statement) {
        long before = local.table(table).currentSnapshot().orElseThrow().id();
        local.execute(statement);
        String digest = value(DIGEST + table);
        local.execute("CALL system.rollback_to_snapshot('" + table + "', " + before + ")");
        return digest;
    }

    /** A surplus attempt may still be at work when its command has ended. */
    private static void assertTidy(String table) {
        assertThat(local.table(table).verify().deep(true).execute().findings()).isEmpty();
        TaskRunnerContract.await(
                () -> local.sql(orphanRemoval(table, true)).toList().isEmpty());
    }

    private static String orphanRemoval(String table, boolean dryRun) {
        return "CALL system.remove_orphan_files(table => '" + table
                + "', older_than => now(), ignore_min_age => true, dry_run => " + dryRun + ")";
    }

    private static String sql(String statements) {
        return serac("sql", "--format", "csv", "-e", statements);
    }

    private static String serac(String... words) {
        SparkApplication.Ending ending = application().serac(arguments(words));
        assertThat(ending.status()).as(ending.message() + ending.output()).isZero();
        return ending.output();
    }

    private static List<String> arguments(String... words) {
        return Stream.concat(
                        Stream.of(words), Stream.of("--config", config.toString(), "--catalog", "prod", "--verbose"))
                .toList();
    }

    private static String value(String query) {
        return local.sql(query).toList().get(0).values().stream()
                .map(String::valueOf)
                .collect(joining(","));
    }

    private static List<Storage.Listed> filesIn(String location) {
        try (Stream<Storage.Listed> files = storage().list(location)) {
            return files.toList();
        }
    }

    private static Storage storage() {
        return local.catalogs().get("prod").storage();
    }

    private static Map<String, String> withStore(String... keysAndValues) {
        Map<String, String> properties = new TreeMap<>(bucket.properties());
        for (int i = 0; i < keysAndValues.length; i += 2) {
            properties.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return properties;
    }

    private static void define(String catalog, Map<String, String> properties) throws IOException {
        Files.writeString(
                config,
                properties.entrySet().stream()
                        .map(Object::toString)
                        .collect(joining("\n", "[catalog." + catalog + "]\n", "\n")),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
