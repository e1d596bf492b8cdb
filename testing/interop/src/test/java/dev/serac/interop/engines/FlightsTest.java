package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Serac;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.data.Row;
import dev.serac.error.SeracException;
import dev.serac.interop.peer.Peers;
import dev.serac.interop.peer.PyIcebergPeer;
import dev.serac.interop.peer.SparkPeer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** 3,000,000 real US flights, from January 1 to the first minute of July 2001. */
class FlightsTest {
    private static final Row TOTALS = Row.of(3_000_000L, 20_003_603L, 229L);
    private static final String TOTALS_QUERY = "SELECT count(*), sum(delay), count(DISTINCT origin) FROM air.flights";
    private static final String ONE_DAY = "SELECT count(*), sum(delay) FROM air.flights"
            + " WHERE date >= TIMESTAMP_NTZ '2001-03-15 00:00:00' AND date < TIMESTAMP_NTZ '2001-03-16 00:00:00'";

    @TempDir
    static Path warehouse;

    @BeforeAll
    static void load() {
        String source = Peers.tool("vega/node_modules/vega-datasets/data/flights-3m.parquet")
                .toString();
        try (Serac serac = Serac.open(warehouse)) {
            serac.createNamespace("air");
            long start = System.nanoTime();
            serac.execute(
                    "CREATE TABLE air.flights USING iceberg PARTITIONED BY (days(date)) AS SELECT * FROM read_parquet('"
                            + source.replace("'", "''") + "')");
            System.out.println("Loaded the flights in "
                    + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms.");
        }
    }

    @Test
    void seracSparkAndPyIcebergAgree() throws Exception {
        try (Serac serac = Serac.open(warehouse)) {
            assertThat(serac.sql(TOTALS_QUERY).toList()).containsExactly(TOTALS);
        }
        assertThat(SparkPeer.on(warehouse).sql(TOTALS_QUERY)).containsExactly(TOTALS);
        assertThat(PyIcebergPeer.run(warehouse, """
                rows = catalog.load_table("air.flights").scan().to_arrow()
                print([rows.num_rows, pc.sum(rows["delay"]).as_py(), pc.count_distinct(rows["origin"]).as_py()])
                """)).containsExactly(TOTALS.toString());
    }

    /** The engine opens local files itself, so only taking the others away proves that it leaves them alone. */
    @Test
    void aQueryForOneDayNeedsOneDataFile(@TempDir Path aside) throws IOException {
        List<Row> expected = SparkPeer.on(warehouse).sql(ONE_DAY);
        assertThat((Long) expected.get(0).get(0)).isPositive();
        try (Serac serac = Serac.open(warehouse)) {
            assertThat(serac.sql("SELECT count(*) FROM air.flights.files").toList())
                    .containsExactly(Row.of(182L));
            List<Path> others = serac
                    .sql("SELECT file_path FROM air.flights.files f WHERE f.partition.date_day <> DATE '2001-03-15'")
                    .toList()
                    .stream()
                    .map(row -> new LocalStorage().localPath((String) row.get(0)))
                    .toList();
            assertThat(others).hasSize(181);
            for (int i = 0; i < others.size(); i++) {
                Files.move(others.get(i), aside.resolve("file" + i));
            }
            try {
                assertThat(serac.sql(ONE_DAY).toList()).isEqualTo(expected);
                assertThatThrownBy(() -> serac.execute(TOTALS_QUERY))
                        .isInstanceOf(SeracException.class)
                        .hasMessageContaining(".parquet");
            } finally {
                for (int i = 0; i < others.size(); i++) {
                    Files.move(aside.resolve("file" + i), others.get(i));
                }
            }
        }
    }
}
