package dev.serac.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.engine.internal.sql.Sql;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import dev.serac.services.SparkApplication;
import dev.serac.services.StandaloneCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Rewrites of data that is unlike {@code lineitem}, in tables with default settings: real flights, a wide table of text, and nested
 * columns. Each runs at two sizes, on local disk and on MinIO, beside a warm Spark, and both must end with the same rows.
 * {@code -Ddata=text,nested} and {@code -Dstores=local} pick some.
 */
class OtherDataBenchmark {
    private static final int GROWTH = 10;
    private static final int TEXT_COLUMNS = 40;

    /**
     * @param query for DuckDB, of the larger size's rows, with a column {@code id} that counts from 0
     * @param updated an assignment
     */
    private record Data(String name, long rows, String query, String partitioning, String updated, String sortKey) {
        List<Step> steps() {
            return List.of(
                    new Step(
                            "Load",
                            0,
                            "CREATE TABLE $t USING iceberg PARTITIONED BY (" + partitioning
                                    + ") AS SELECT * FROM $rows"),
                    new Step("Delete a row", 0, "DELETE FROM $t WHERE id = 1234"),
                    new Step("Delete 5%", 0, "DELETE FROM $t WHERE id % 20 = 3"),
                    new Step("Update", 0, "UPDATE $t SET " + updated + " WHERE id % 20 = 4"),
                    new Step(
                            "Merge",
                            0,
                            "MERGE INTO $t t USING (SELECT * FROM $rows WHERE id % 50 IN (3, 7)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"),
                    Step.BINPACK,
                    new Step("Sort", 0, Step.SORT.statement().replace("l_partkey", sortKey)));
        }
    }

    @TempDir
    Path folder;

    @Test
    void theGainsHoldOnOtherData() throws IOException, InterruptedException, SQLException {
        Processes processes = new Processes(folder);
        processes.awaitClassArchive();
        List<Data> chosen = all().stream()
                .filter(data -> System.getProperty("data", data.name).contains(data.name))
                .toList();
        for (Data data : chosen) {
            write(data, data.rows / GROWTH);
            write(data, data.rows);
        }
        System.out.println(
                "| Data | Store | Step | Small | Over Spark | Large | Over Spark | Growth |\n| --- | --- | --- |"
                        + " ---: |".repeat(5));
        for (String store : System.getProperty("stores", "local,MinIO").split(",")) {
            Map<String, String> catalog = catalog(store);
            String[] options = catalog.entrySet().stream()
                    .flatMap(entry -> Stream.of("--conf", entry.getKey() + "=" + entry.getValue()))
                    .toArray(String[]::new);
            // The first use of S3 has the launcher make another class archive.
            Timed.bySerac(processes, "CREATE TABLE b.first_" + store + " AS SELECT 1 AS id", options);
            processes.awaitClassArchive();
            try (StandaloneCluster installed = new StandaloneCluster(Path.of("target", "other-data"), true);
                    SparkApplication spark = installed.application(StandaloneCluster.withIceberg("local", catalog))) {
                for (Data data : chosen) {
                    String name = "b." + store.toLowerCase(Locale.ROOT) + "_" + data.name;
                    List<Timed> ourSmall = bySerac(processes, options, data, name + "_small", data.rows / GROWTH);
                    List<Timed> ourLarge = bySerac(processes, options, data, name + "_large", data.rows);
                    bySpark(spark, data, name + "_warm", data.rows / GROWTH);
                    List<Timed> theirSmall = bySpark(spark, data, name + "_small_spark", data.rows / GROWTH);
                    List<Timed> theirLarge = bySpark(spark, data, name + "_large_spark", data.rows);
                    for (int i = 0; i < ourSmall.size(); i++) {
                        double small = ourSmall.get(i).seconds();
                        double large = ourLarge.get(i).seconds();
                        System.out.printf(
                                "| %s | %s | %s | %s | %s | %s | %s | %s |%n",
                                data.name,
                                store,
                                data.steps().get(i).name(),
                                Timed.text(small),
                                Timed.ratio(theirSmall.get(i).seconds() / small),
                                Timed.text(large),
                                Timed.ratio(theirLarge.get(i).seconds() / large),
                                Timed.ratio(large / small));
                    }
                    compare(spark, name + "_small");
                    compare(spark, name + "_large");
                }
            }
        }
    }

    private static List<Data> all() {
        String flights =
                Sql.string(StandaloneCluster.built(".ci/tools/vega/node_modules/vega-datasets/data/flights-3m.parquet")
                        .toString());
        // Some columns have few values, some have many, some are long, and some are mostly null.
        String texts = IntStream.range(0, TEXT_COLUMNS)
                .mapToObj(i -> List.of(
                                        "'état ' || hash(id, #) % 30",
                                        "'https://example.org/items/' || hash(id, #) % 1000000",
                                        "repeat(md5(CAST(hash(id, #) % 50000 AS VARCHAR))[1:9] || ' and then ', CAST(1 + id % 7 AS INT))",
                                        "if(hash(id, #) % 10 = 0, md5(CAST(id + # AS VARCHAR)), NULL)")
                                .get(i % 4)
                                .replace("#", String.valueOf(i))
                        + " AS t" + i)
                .collect(joining(", "));
        String nested =
                "{name: 'user ' || hash(id) % 90000, address: if(id % 9 = 0, NULL, {city: 'city ' || id % 400, zip: CAST(hash(id, 1) % 99999 AS INT)})} AS person,"
                        + " list_transform(range(id % 6), lambda n: {sku: CAST(hash(id, n) % 20000 AS BIGINT), price: CAST(hash(n, id) % 9000 / 8 AS DOUBLE)}) AS items,"
                        + " MAP {'source': 's' || id % 11, 'k' || id % 5: 'v' || id % 1000} AS tags, CAST(hash(id, 2) % 100000 AS INT) AS score";
        return List.of(
                new Data(
                        "flights",
                        3_000_000,
                        "SELECT file_row_number AS id, * FROM read_parquet(" + flights + ")",
                        "months(date)",
                        "delay = 0",
                        "origin"),
                new Data(
                        "text",
                        300_000,
                        "SELECT id, " + texts + " FROM range(300000) AS r(id)",
                        "bucket(4, id)",
                        "t0 = 'changed'",
                        "t1"),
                new Data(
                        "nested",
                        2_000_000,
                        "SELECT id, " + nested + " FROM range(2000000) AS r(id)",
                        "bucket(4, id)",
                        "score = 0",
                        "score"));
    }

    private Map<String, String> catalog(String store) {
        Map<String, String> catalog = new TreeMap<>(Map.of(
                "uri",
                "jdbc:sqlite:" + folder.resolve("w/catalog.db"),
                "warehouse",
                folder.resolve("w").toString()));
        if (!store.equals("local")) {
            Bucket bucket = Minio.newBucket();
            catalog.putAll(bucket.properties());
            catalog.put("warehouse", bucket.location() + "/wh");
            catalog.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        }
        return catalog;
    }

    private void write(Data data, long rows) throws SQLException {
        try (Connection connection = BareDuckDb.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (FROM (" + data.query + ") WHERE id < " + rows + ") TO " + file(data, rows));
        }
    }

    private String file(Data data, long rows) {
        return Sql.string(folder.resolve(data.name + "-" + rows + ".parquet").toString());
    }

    private List<Timed> bySerac(Processes processes, String[] options, Data data, String table, long rows)
            throws IOException, InterruptedException {
        List<Timed> times = new ArrayList<>();
        for (Step step : data.steps()) {
            times.add(Timed.bySerac(processes, step.on(table, "read_parquet(" + file(data, rows) + ")", ""), options));
        }
        return times;
    }

    private List<Timed> bySpark(SparkApplication spark, Data data, String table, long rows) {
        spark.sql("CREATE OR REPLACE TEMPORARY VIEW rows_in USING parquet OPTIONS (path " + file(data, rows) + ")");
        return data.steps().stream()
                .map(step -> Timed.bySpark(spark, step.on(table, "rows_in", "")))
                .toList();
    }

    private static void compare(SparkApplication spark, String table) {
        String digest = "SELECT count(*), sum(hash(to_json(struct(*)))) FROM " + table;
        assertThat(spark.sql(digest)).as(table).isEqualTo(spark.sql(digest + "_spark"));
        String bytes = "SELECT sum(file_size_in_bytes) FROM %s.data_files";
        System.out.printf(
                Locale.ROOT,
                "%s has %.2f times the bytes of Spark's%n",
                table,
                Double.parseDouble(spark.sql(bytes.formatted(table)))
                        / Double.parseDouble(spark.sql(bytes.formatted(table + "_spark"))));
    }
}
