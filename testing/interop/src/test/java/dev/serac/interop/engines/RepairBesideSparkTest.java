package dev.serac.interop.engines;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.data.Row;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.internal.Warehouse;
import dev.serac.scenario.Soundness;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads, changes and expires a table of its own that was damaged and then repaired. */
class RepairBesideSparkTest extends BesideSpark {
    private static final TableName T = TableName.of("db", "t");

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkCarriesOnAfterEachRepair(int version) {
        spark.execute(
                "CREATE TABLE db.t (id INT, shop STRING) PARTITIONED BY (shop) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'format-version' = '"
                        + version + "')",
                "INSERT INTO db.t SELECT id, IF(id < 4, 'a', IF(id < 7, 'b', 'c')) FROM range(1, 10, 1, 1)",
                "DELETE FROM db.t WHERE id IN (1, 7)");
        String query = "SELECT id" + (version == 3 ? ", _row_id, _last_updated_sequence_number" : "") + " FROM db.t";
        Row[] kept = spark.sql(query + " WHERE id IN (3, 4, 5, 6)").toArray(Row[]::new);
        Warehouse parts = (Warehouse) serac;
        Tables tables =
                new Committer(parts.catalogs().get("local"), parts.engine().environment());
        Storage storage = tables.catalog().storage();
        Map<Object, ContentFile> files = new ScanPlanner(
                        Scan.of(tables.load(T)), storage, parts.engine().environment())
                .tasks()
                .collect(Collectors.toMap(task -> task.file().partition().get(0), ScanTask::file));

        // A file is listed twice, one has a second set of deletes, and one is lost.
        tables.apply(T, FileChange.append(Destination.MAIN, List.of(files.get("b"))));
        PositionSet second = new PositionSet();
        second.add(1);
        tables.apply(
                T,
                FileChange.upsert(
                        Destination.MAIN,
                        new PositionDeletes(
                                        tables.load(T),
                                        storage,
                                        new DuckDbDataEngine(parts.engine()),
                                        parts.engine().environment())
                                .write(Map.of(files.get("a"), second))));
        storage.delete(files.get("c").path());
        serac.table("db.t").repair().dropMissing(true).plan().commit();
        assertBothGive(query, kept);

        spark.execute("INSERT INTO db.t VALUES (10, 'd')");
        storage.delete(tables.load(T).currentSnapshot().orElseThrow().manifestList());
        serac.table("db.t").repair().rollBack(true).plan().commit();
        assertBothGive(query, kept);

        serac.table("db.t")
                .expireSnapshots()
                .olderThan(Instant.parse("2100-01-01T00:00:00Z"))
                .retainLast(2)
                .execute();
        spark.execute(
                "DELETE FROM db.t WHERE id = 4",
                "CALL system.expire_snapshots(table => 'db.t', older_than => TIMESTAMP '2100-01-01')");
        assertBothGive("SELECT id FROM db.t", Row.of(3), Row.of(5), Row.of(6));
        Soundness.assertAllSound(serac, "db");
    }
}
