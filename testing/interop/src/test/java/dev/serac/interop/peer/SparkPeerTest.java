package dev.serac.interop.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Serac;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkPeerTest {
    @Test
    void warehousesAreApartAndValuesAreThoseOfSerac(@TempDir Path first, @TempDir Path second) {
        SparkPeer spark = SparkPeer.on(first);
        spark.execute("CREATE NAMESPACE db", """
                CREATE TABLE db.t AS SELECT 1 AS i, 2.50 AS d, TIMESTAMP '2024-03-01 20:00:00' AS moment, X'00ff' AS bytes,
                    named_struct('days', array(DATE '1969-12-31', NULL)) AS s, map('k', 7L) AS m""");

        try (Serac serac = Serac.open(first)) {
            assertThat(spark.sql("SELECT * FROM db.t"))
                    .hasSize(1)
                    .isEqualTo(serac.sql("SELECT * FROM db.t").toList());
        }
        assertThatThrownBy(() -> SparkPeer.on(second).sql("SELECT * FROM db.t"))
                .isInstanceOf(SparkPeer.Refusal.class)
                .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    }

    @Test
    void aMissingToolNamesTheScriptThatInstallsIt() {
        assertThatThrownBy(() -> Peers.tool("absent")).hasMessageContaining(".ci/install-peers");
    }
}
