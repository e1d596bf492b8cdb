package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.data.Row;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.internal.Warehouse;
import dev.serac.rows.internal.RowsEngine;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyApiTest {
    @ParameterizedTest
    @ValueSource(strings = {"shop", "bucket(4, shop)"})
    void anUpdateMovesRowsOutOfAWrongPartition(String partitioning, @TempDir Path warehouse) {
        try (Serac serac = Serac.builder(warehouse).notices(notice -> {}).open()) {
            serac.execute("CREATE TABLE db.t (id INT, shop STRING) PARTITIONED BY (" + partitioning + ")");
            Environment environment = ((Warehouse) serac).engine().environment();
            Tables tables = new Committer(((Warehouse) serac).catalogs().get("local"), environment);
            TableName name = TableName.of("db", "t");
            ContentFile file = new RowsEngine(tables.catalog().storage(), environment)
                    .write(
                            WriteSpec.forData(tables.load(name)),
                            List.of(List.<Object>of(1, "a")).iterator())
                    .get(0);
            tables.apply(
                    name,
                    FileChange.append(
                            Destination.MAIN,
                            List.of(file.withPartition(new Partition(0, Collections.singletonList(null))))));
            Table table = serac.table("db.t");
            assertThat(serac.tableAt(table.location())
                            .verify()
                            .deep(true)
                            .execute()
                            .findings())
                    .singleElement()
                    .satisfies(found -> {
                        assertThat(found.rule()).isEqualTo("partition-values");
                        assertThat(found.remedy()).contains("UPDATE");
                    });

            serac.execute("UPDATE db.t SET id = id WHERE _file = ?", file.path());
            assertThat(table.onBranch("main").verify().deep(true).execute().isSound())
                    .isTrue();
            assertThat(serac.sql("SELECT id FROM db.t WHERE shop = 'a'").toList())
                    .containsExactly(Row.of(1));
        }
    }
}
