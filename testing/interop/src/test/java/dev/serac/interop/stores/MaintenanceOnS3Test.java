package dev.serac.interop.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import dev.serac.services.Bucket;
import dev.serac.services.Minio;
import java.util.List;

/** Spark reads each result too. */
class MaintenanceOnS3Test extends MaintenanceInAStore {
    @Override
    Bucket newBucket() {
        return Minio.newBucket();
    }

    @Override
    void assertHolds(String table, List<Row> rows) {
        super.assertHolds(table, rows);
        assertThat(lake.spark().sql("SELECT * FROM " + table)).containsExactlyInAnyOrderElementsOf(rows);
    }
}
