package dev.serac.interop.storage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.data.Row;
import dev.serac.services.Azurite;
import dev.serac.services.Bucket;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What queries ask of a real S3 store, counted by a proxy in front of it. */
class QueriesOnMinioTest {
    private static final long MEGABYTE = 1 << 20;
    private static final String ROWS = "(SELECT id, id % 4 AS part, "
            + IntStream.range(0, 14)
                    .mapToObj(i -> "xxhash64(id, " + i + ") AS c" + i)
                    .collect(joining(", "))
            + " FROM range(200000))";
    private static final String DIGEST = "SELECT count(*), sum(xxhash64(*)::DECIMAL(20)) FROM ";

    @TempDir
    Path temp;

    private final Bucket bucket = Minio.newBucket();
    private final FaultyProxy proxy = FaultyProxy.before(bucket.endpoint());

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void aQueryFetchesOnlyWhatItNeedsAndThatOnce() {
        String twoColumns = "SELECT sum(c1::DECIMAL(20)), sum(c9::DECIMAL(20)) FROM ";
        try (Serac serac = open(100 * MEGABYTE)) {
            serac.execute("CREATE TABLE db.t PARTITIONED BY (part) AS FROM " + ROWS);
            long stored = storedBytes(serac);
            proxy.clearCounts();

            assertThat(one(serac, twoColumns + "db.t")).isEqualTo(one(serac, twoColumns + ROWS));
            assertThat(proxy.bytes(QueriesOnMinioTest::isForData)).isBetween(stored / 10, stored / 4);
            assertThat(proxy.exchanges(QueriesOnMinioTest::isForData))
                    .as("a footer and two chunks of each file")
                    .hasSize(4 * 3);

            proxy.clearCounts();
            assertThat(one(serac, DIGEST + "db.t WHERE part = 2"))
                    .isEqualTo(one(serac, DIGEST + ROWS + " WHERE part = 2"));
            assertThat(proxy.bytesByPath(QueriesOnMinioTest::isForData).keySet())
                    .singleElement()
                    .asString()
                    .containsPattern("/part(=|%3D)2/");
        }
        proxy.clearCounts();
        try (Serac serac = open(100 * MEGABYTE)) {
            assertThat(one(serac, twoColumns + "db.t")).isEqualTo(one(serac, twoColumns + ROWS));
            assertThat(proxy.exchanges(QueriesOnMinioTest::isForData)).isEmpty();
        }
    }

    @Test
    void aTableOfFiveTimesTheCacheIsScannedAndCompacted() {
        long cache = 4 * MEGABYTE;
        try (Serac serac = open(cache)) {
            serac.execute(
                    "CREATE TABLE db.t TBLPROPERTIES ('write.target-file-size-bytes' = '2000000') AS FROM " + ROWS);
            assertThat(storedBytes(serac)).isGreaterThan(5 * cache);
            String expected = one(serac, DIGEST + ROWS);
            assertThat(one(serac, DIGEST + "db.t")).isEqualTo(expected);

            serac.execute(
                    "CALL system.rewrite_data_files(table => 'db.t', options => map('target-file-size-bytes', '30000000'))");
            assertThat(one(serac, "SELECT count(*) FROM db.t.files")).isEqualTo("1");
            assertThat(filesSize(temp.resolve("cache"))).isBetween(1L, cache);
        }
        try (Serac serac = open(100 * MEGABYTE)) {
            assertThat(one(serac, DIGEST + "db.t")).isEqualTo(one(serac, DIGEST + ROWS));
        }
    }

    @Test
    void catalogsWithStoresOfTheirOwnAreJoinedAndCopiedBetween() throws IOException {
        Bucket container = Azurite.newContainer();
        StringBuilder configuration = new StringBuilder();
        Map.of("aws", bucket, "azure", container).forEach((name, store) -> {
            configuration.append("[catalog.%s]\nuri = jdbc:sqlite:%s\nwarehouse = %s\n"
                    .formatted(name, temp.resolve(name + ".db"), store.location()));
            store.properties().forEach((key, value) -> configuration.append(key + " = " + value + "\n"));
        });
        try (Serac serac = Serac.builder(temp.resolve("warehouse"))
                .configFile(Files.writeString(temp.resolve("config.ini"), configuration))
                .tempFolder(temp)
                .notices(notice -> {})
                .open()) {
            serac.execute("""
                    CREATE TABLE aws.db.t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT id FROM range(10);
                    DELETE FROM aws.db.t WHERE id % 2 = 0;
                    CREATE NAMESPACE azure.db;
                    CALL azure.system.copy_table(source_table => 'aws.db.t', table => 'azure.db.t');
                    CREATE TABLE local.db.t AS FROM aws.db.t;
                    MERGE INTO azure.db.t t USING (SELECT id + 1 AS id FROM aws.db.t) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
                    """);
            assertThat(
                            one(
                                    serac,
                                    "SELECT count(*), sum(id), count(a.id), count(l.id) FROM azure.db.t LEFT JOIN aws.db.t a USING (id) LEFT JOIN local.db.t l USING (id)"))
                    .isEqualTo("10 55 5 5");
        }
    }

    private Serac open(long cacheBytes) {
        Serac.Builder builder = Serac.builder(temp.resolve("warehouse"))
                .property("warehouse", bucket.location())
                .tempFolder(temp)
                .cacheFolder(temp.resolve("cache"))
                .cacheSize(cacheBytes)
                .notices(notice -> {});
        bucket.properties(proxy).forEach(builder::property);
        return builder.open();
    }

    private static long storedBytes(Serac serac) {
        return Long.parseLong(one(serac, "SELECT sum(file_size_in_bytes) FROM db.t.files"));
    }

    private static String one(Serac serac, String query) {
        Result result = serac.sql(query);
        Row row = result.toList().get(0);
        return IntStream.range(0, result.columns().size())
                .mapToObj(i -> String.valueOf(row.get(i)))
                .collect(joining(" "));
    }

    private static long filesSize(Path folder) {
        File[] children = folder.toFile().listFiles();
        return children == null
                ? folder.toFile().length()
                : Stream.of(children)
                        .mapToLong(child -> filesSize(child.toPath()))
                        .sum();
    }

    private static boolean isForData(FaultyProxy.Request request) {
        return request.path().contains("/data/");
    }
}
