package dev.serac.interop.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import dev.serac.internal.Warehouse;
import dev.serac.interop.peer.Peers;
import dev.serac.sql.internal.SqlSession;
import dev.serac.transfer.internal.Follower;
import dev.serac.transfer.internal.ImportOptions;
import dev.serac.transfer.internal.Importer;
import dev.serac.transfer.internal.NewTableLayout;
import dev.serac.transfer.internal.export.Exporter;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real files are imported, and Spark finds in the tables what its own readers find in the files. */
class ImportsBesideSparkTest extends BesideSpark {
    @Test
    void birdStrikes() {
        Path file = importReal("birdstrikes.csv");
        assertThat(spark.reply("SELECT flight_date, cost_total, speed_ias_in_knots, wildlife_size FROM db.t LIMIT 1")
                        .types())
                .containsExactly("date", "bigint", "bigint", "string");
        assertSparkAgrees(10_000, "csv OPTIONS (header 'true', inferSchema 'true', path '" + file + "')", "*", "*");
    }

    @Test
    void zipCodes() {
        Path file = importReal("zipcodes.csv");
        assertBothGive(
                "SELECT zip_code, latitude FROM db.t ORDER BY zip_code LIMIT 1",
                Row.of("00501", new BigDecimal("40.922326")));
        assertSparkAgrees(
                42_049,
                "csv OPTIONS (header 'true', path '" + file + "')",
                "*",
                "zip_code, CAST(latitude AS DECIMAL(30,20)), CAST(longitude AS DECIMAL(30,20)), city, state, county");
    }

    @Test
    void movies() {
        Path file = importReal("movies.json");
        assertBothGive(
                "SELECT release_date, imdb_rating, us_gross FROM db.t WHERE title = 'The Land Girls'",
                Row.of(LocalDate.of(1998, 6, 12), new BigDecimal("6.1"), 146_083L));
        assertSparkAgrees(
                3201,
                "json OPTIONS (multiLine 'true', path '" + file + "')",
                "title, worldwide_gross, us_dvd_sales, director, release_date, CAST(imdb_rating AS DOUBLE)",
                "Title, `Worldwide Gross`, `US DVD Sales`, Director, to_date(`Release Date`, 'MMM dd yyyy'), `IMDB Rating`");
    }

    @Test
    void aFollowedStreamOfUpserts() {
        String lines = IntStream.range(0, 7)
                .mapToObj(i -> "{\"id\":" + i % 3 + ",\"v\":" + i + "}\n")
                .collect(joining());
        new Follower(
                        (Warehouse) serac,
                        "db.t",
                        options(ImportOptions.Mode.UPSERT, List.of("id")),
                        new Follower.Pace(2, Duration.ofMinutes(1), 10))
                .run("lines", new ByteArrayInputStream(lines.getBytes(UTF_8)), batch -> {});
        assertBothGive("SELECT id, v FROM db.t", Row.of(0L, 6L), Row.of(1L, 4L), Row.of(2L, 5L));
    }

    @Test
    void whatSparkWritesAndReadsAsFiles(@TempDir Path folder) {
        String rows =
                "SELECT id, id % 2 AS part, named_struct('l', array(id, NULL)) AS s, map('k', 1.5) AS m, TIMESTAMP '2026-03-04 10:00:00Z' AS at FROM range(3)";
        for (String format : List.of("parquet", "orc")) {
            spark.execute("INSERT OVERWRITE DIRECTORY '" + folder.resolve(format) + "' USING " + format + " " + rows);
            importFile(folder.resolve(format), "db." + format);
            assertThat(spark.sql("SELECT id, part, s, m, unix_micros(CAST(at AS TIMESTAMP)) FROM db." + format))
                    .as(format)
                    .containsExactlyInAnyOrderElementsOf(
                            spark.sql("SELECT id, part, s, m, unix_micros(at) FROM (" + rows + ")"));
        }
        try (SqlSession session = ((Warehouse) serac).sqlSession()) {
            new Exporter(session, null, false)
                    .toFile("db.parquet", folder.resolve("out.parquet").toString());
        }
        spark.execute(
                "CREATE TEMPORARY VIEW exported USING parquet OPTIONS (path '" + folder.resolve("out.parquet") + "')");
        assertThat(spark.sql("SELECT * FROM exported"))
                .containsExactlyInAnyOrderElementsOf(spark.sql("SELECT * FROM db.parquet"));
    }

    private void assertSparkAgrees(long rows, String source, String ours, String theirs) {
        spark.execute("CREATE TEMPORARY VIEW source USING " + source);
        assertBothGive("SELECT count(*) FROM db.t", Row.of(rows));
        assertThat(spark.sql("SELECT count(*) FROM source")).containsExactly(Row.of(rows));
        assertThat(spark.sql("SELECT " + ours + " FROM db.t EXCEPT ALL SELECT " + theirs + " FROM source"))
                .isEmpty();
    }

    private Path importReal(String name) {
        Path file = Peers.tool("vega/node_modules/vega-datasets/data/" + name);
        importFile(file, "db.t");
        return file;
    }

    private void importFile(Path file, String table) {
        try (SqlSession session = ((Warehouse) serac).sqlSession();
                Importer importer = new Importer(session, table, options(ImportOptions.Mode.APPEND, List.of()))) {
            importer.run(List.of(file.toString()), InputStream.nullInputStream());
        }
    }

    private static ImportOptions options(ImportOptions.Mode mode, List<String> key) {
        return new ImportOptions(
                mode,
                key,
                false,
                false,
                false,
                NewTableLayout.NONE,
                Map.of(),
                TextOptions.DEFAULT,
                ValueOptions.DEFAULT,
                null,
                ImportOptions.USUAL_SAMPLE);
    }
}
