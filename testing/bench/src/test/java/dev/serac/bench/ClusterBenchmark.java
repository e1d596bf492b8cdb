package dev.serac.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.data.Row;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import dev.serac.services.SparkApplication;
import dev.serac.services.StandaloneCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Serac's compaction beside Apache Iceberg's own Spark procedure, in one session on a standalone cluster of two one-core workers, with
 * the table on MinIO. Both are warmed up on a small table, and each run starts from the same snapshot.
 */
class ClusterBenchmark {
    private static final int GOAL = 2;
    private static final String DIGEST =
            "SELECT count(*), sum(hash(*)), sum(hash(_row_id, l_orderkey, l_linenumber)) FROM b.t";

    @TempDir
    Path folder;

    @Test
    void compactionIsTwiceAsFastAsApacheIcebergs() throws IOException, SQLException {
        String rows = TpchData.ofChosenScale().source("lineitem");
        Bucket bucket = Minio.newBucket();
        Map<String, String> catalog = new TreeMap<>(bucket.properties());
        catalog.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
        catalog.put("warehouse", bucket.location() + "/wh");
        catalog.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        List<String> settings = StandaloneCluster.withIceberg("local", catalog);
        settings.addAll(
                List.of("spark.executor.cores=1", "spark.executor.memory=3g", "spark.executor.memoryOverhead=2g"));
        Serac.Builder builder = Serac.builder(folder).notices(notice -> {});
        catalog.forEach(builder::property);

        try (Serac serac = builder.open();
                StandaloneCluster cluster = new StandaloneCluster(Path.of("target", "cluster"), true).start();
                SparkApplication session = cluster.application(settings)) {
            fill(serac, "b.warm", "(FROM " + rows + " WHERE l_orderkey % 25 = 0)");
            fill(serac, "b.t", rows);
            long start = serac.table("b.t").currentSnapshot().orElseThrow().id();
            List<Row> digest = serac.sql(DIGEST).toList();
            Map<String, Consumer<String>> engines = new LinkedHashMap<>();
            engines.put("Serac", call -> {
                List<String> arguments = new ArrayList<>(List.of("sql", "-e", call));
                catalog.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
                SparkApplication.Ending ending = session.serac(arguments);
                assertThat(ending.status()).as(ending.message()).isZero();
            });
            engines.put("Apache Iceberg", session::sql);

            System.out.println("| Step | Serac | Apache Iceberg | Ratio |\n| --- | ---: | ---: | ---: |");
            List<Double> ratios = new ArrayList<>();
            for (Step step : List.of(Step.BINPACK, Step.SORT)) {
                List<Double> seconds = new ArrayList<>();
                engines.values().forEach(engine -> engine.accept(step.on("b.warm", "", "")));
                engines.forEach((name, engine) -> {
                    long began = System.nanoTime();
                    engine.accept(step.on("b.t", "", ""));
                    seconds.add((System.nanoTime() - began) / 1e9);
                    assertThat(serac.table("b.t")
                                    .currentSnapshot()
                                    .orElseThrow()
                                    .id())
                            .isNotEqualTo(start);
                    assertThat(serac.sql(DIGEST).toList())
                            .as("the rows after %s", name)
                            .isEqualTo(digest);
                    serac.execute("CALL system.rollback_to_snapshot('b.t', " + start + ")");
                });
                ratios.add(seconds.get(1) / seconds.get(0));
                System.out.printf(
                        "| %s | %s | %s | %s |%n",
                        step.name(),
                        Timed.text(seconds.get(0)),
                        Timed.text(seconds.get(1)),
                        Timed.ratio(seconds.get(1) / seconds.get(0)));
            }
            System.out.println("Bytes: "
                    + serac.sql("SELECT sum(file_size_in_bytes) FROM b.t.data_files")
                            .toList());
            System.out.println("A task with next to no rows takes a core for "
                    + Timed.text(overhead(serac, engines.get("Serac"))));
            assertThat(ratios).allMatch(ratio -> ratio >= GOAL);
        }
    }

    private static double overhead(Serac serac, Consumer<String> onCluster) {
        int tasks = 200;
        serac.execute("CREATE TABLE b.tiny PARTITIONED BY (id) AS SELECT id, 1 AS n FROM range(" + tasks + ")");
        long began = System.nanoTime();
        onCluster.accept(Step.BINPACK.on("b.tiny", "", ""));
        return 2 * (System.nanoTime() - began) / 1e9 / tasks;
    }

    /** Four files and their deletion vectors for each year. */
    private static void fill(Serac serac, String table, String rows) {
        serac.execute(Step.creation(table, "years(l_shipdate)"));
        for (int part = 0; part < 4; part++) {
            serac.execute("INSERT INTO " + table + " SELECT * FROM " + rows + " WHERE l_suppkey % 4 = " + part);
        }
        serac.execute(Step.DELETE.on(table, "", ""));
    }
}
