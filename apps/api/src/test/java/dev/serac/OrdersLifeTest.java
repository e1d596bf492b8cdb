package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrdersLifeTest {
    @Test
    void theDemosTableEvolvesTravelsAndIsMaintained(@TempDir Path warehouse) {
        try (Serac serac = Serac.builder(warehouse).notices(notice -> {}).open()) {
            serac.execute("""
                    CREATE TABLE prod.analytics.orders (order_id BIGINT, customer_id BIGINT, order_date DATE,
                        amount DECIMAL(10,2), status STRING, region STRING) USING iceberg
                    PARTITIONED BY (days(order_date)) TBLPROPERTIES ('format-version' = '3')""");
            for (int id = 0; id < 6; id++) {
                serac.execute("INSERT INTO prod.analytics.orders VALUES (" + id
                        + ", 1, DATE '2026-03-01', 9.50, 'new', 'eu')");
            }
            SnapshotInfo fifth =
                    serac.table("prod.analytics.orders").snapshots().get(4);

            serac.execute("ALTER TABLE prod.analytics.orders ADD COLUMN channel STRING");
            serac.execute("ALTER TABLE prod.analytics.orders RENAME COLUMN status TO order_status");
            List<Row> byId = serac.sql("SELECT * FROM prod.analytics.orders VERSION AS OF " + fifth.id())
                    .toList();
            assertThat(byId)
                    .hasSize(5)
                    .allSatisfy(row -> assertThat(row.get("status")).isEqualTo("new"));
            assertThat(serac.sql("SELECT * FROM prod.analytics.orders TIMESTAMP AS OF '" + fifth.committedAt() + "'")
                            .toList())
                    .containsExactlyInAnyOrderElementsOf(byId);

            serac.execute("CALL prod.system.rollback_to_snapshot('analytics.orders', " + fifth.id() + ")");
            serac.execute("CALL prod.system.expire_snapshots('analytics.orders', TIMESTAMP '2026-03-01 00:00:00')");
            serac.execute("CALL prod.system.rewrite_data_files('analytics.orders')");

            assertThat(serac.sql(
                                    "SELECT count(*), count(order_status), count(channel), count(DISTINCT _file) FROM prod.analytics.orders")
                            .toList())
                    .containsExactly(Row.of(5L, 5L, 0L, 1L));
        }
    }
}
