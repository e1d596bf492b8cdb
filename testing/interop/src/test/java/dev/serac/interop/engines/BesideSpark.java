package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.data.Row;
import dev.serac.interop.peer.SparkPeer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new warehouse with a namespace {@code db}, which Serac and Spark both have open. */
abstract class BesideSpark {
    Path warehouse;
    Serac serac;
    SparkPeer spark;

    @BeforeEach
    void open(@TempDir Path folder) {
        warehouse = folder;
        serac = Serac.builder(folder).notices(notice -> {}).open();
        serac.createNamespace("db");
        spark = SparkPeer.on(folder);
    }

    @AfterEach
    void close() {
        serac.close();
    }

    void assertBothGive(String query, Row... rows) {
        assertThat(serac.sql(query).toList()).as("Serac: %s", query).containsExactlyInAnyOrder(rows);
        assertThat(spark.sql(query)).as("Spark: %s", query).containsExactlyInAnyOrder(rows);
    }
}
