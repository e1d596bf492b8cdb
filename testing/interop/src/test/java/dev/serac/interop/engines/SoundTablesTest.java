package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.interop.peer.PyIcebergPeer;
import dev.serac.scenario.Soundness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifying finds nothing in what other engines write, through their own maintenance, upgrades and rollbacks. */
class SoundTablesTest extends BesideSpark {
    /** No time lies in the last second of 1969, which ORC stores as a second later. */
    private static final String ROWS = """
            SELECT id, CAST(id %% 3 AS STRING), IF(id %% 5 = 0, NULL, repeat('é😀', id)),
                CASE id %% 4 WHEN 0 THEN double('NaN') WHEN 1 THEN double('-0.0') WHEN 2 THEN NULL ELSE id END,
                CAST(id / 7 - 1 AS DECIMAL(9, 2)), timestamp_micros(id * 2234567 - 20000001),
                IF(id %% 2 = 0, NULL, named_struct('x', IF(id %% 3 = 0, NULL, float(id)), 'y', unhex('ff00'))), array(id, NULL), map('k', id)
            FROM (SELECT int(id) AS id FROM range(%d, %d, 1, 1))""";

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void sparkTakesATableFromVersionOneToThree(String format) {
        spark.execute(
                """
                CREATE TABLE db.t (id INT NOT NULL, shop STRING, text STRING, x DOUBLE, price DECIMAL(9, 2), at TIMESTAMP,
                    point STRUCT<x: FLOAT, y: BINARY>, list ARRAY<INT>, pairs MAP<STRING, INT>) PARTITIONED BY (shop)
                TBLPROPERTIES ('format-version' = '1', 'write.format.default' = '%s', 'commit.manifest.min-count-to-merge' = '4')""".formatted(format),
                insert(0, 12),
                "DELETE FROM db.t WHERE id = 3",
                "ALTER TABLE db.t ADD PARTITION FIELD days(at)",
                insert(12, 24),
                "ALTER TABLE db.t SET TBLPROPERTIES ('format-version' = '2', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')",
                "ALTER TABLE db.t WRITE ORDERED BY x DESC, id",
                insert(24, 36),
                "DELETE FROM db.t WHERE id IN (1, 13, 25)",
                "ALTER TABLE db.t CREATE BRANCH side",
                "UPDATE db.t SET text = 'new' WHERE id IN (4, 28)",
                "CALL system.rewrite_position_delete_files(table => 'db.t', options => map('rewrite-all', 'true'))",
                "ALTER TABLE db.t DROP PARTITION FIELD days(at)",
                "ALTER TABLE db.t SET TBLPROPERTIES ('format-version' = '3')",
                "DELETE FROM db.t WHERE id IN (7, 31)",
                "DELETE FROM db.t.branch_side WHERE id = 8");
        long kept = serac.table("db.t").currentSnapshot().orElseThrow().id();
        spark.execute(
                "DELETE FROM db.t WHERE id = 10",
                "CALL system.rollback_to_snapshot('db.t', " + kept + ")",
                "ALTER TABLE db.t ALTER COLUMN id TYPE BIGINT",
                "UPDATE db.t SET text = 'newer' WHERE id = 34",
                "CALL system.rewrite_manifests('db.t')",
                "DELETE FROM db.t WHERE shop = '2'",
                "CALL system.rewrite_data_files(table => 'db.t', strategy => 'sort', options => map('rewrite-all', 'true'))",
                "CALL system.compute_table_stats(table => 'db.t', columns => array('id', 'shop'))",
                // Spark cannot write partition statistics as ORC.
                "ALTER TABLE db.t SET TBLPROPERTIES ('write.format.default' = '" + format.replace("orc", "parquet")
                        + "')",
                "CALL system.compute_partition_stats('db.t')");
        Soundness.assertAllSound(serac, "db");

        spark.execute(
                "CALL system.expire_snapshots(table => 'db.t', older_than => TIMESTAMP '2100-01-01', retain_last => 3)",
                "REPLACE TABLE db.t USING iceberg PARTITIONED BY (shop) AS SELECT 'a' AS id, 1 AS shop");
        Soundness.assertAllSound(serac, "db");
    }

    @Test
    void pyIcebergAppendsOverwritesUpsertsAndExpires() throws Exception {
        PyIcebergPeer.run(warehouse, """
                from datetime import datetime
                schema = pa.schema([("id", pa.int64()), ("shop", pa.string()), ("x", pa.float64()), ("at", pa.timestamp("us")),
                                    ("point", pa.struct([("x", pa.float32())])), ("tags", pa.list_(pa.string()))])
                def rows(ids):
                    return pa.Table.from_pylist([{"id": i, "shop": [None, "a/b", "é😀" + "z" * 20][i % 3], "x": [float("nan"), -0.0, None, 1.5][i % 4],
                        "at": datetime(1969, 12, 31, 23, i), "point": None if i % 2 else {"x": i}, "tags": ["x", None]} for i in ids], schema)
                for version in ("1", "2"):
                    table = catalog.create_table("db.t" + version, schema, properties={"format-version": version})
                    table.append(rows(range(0, 12)))
                    with table.update_spec() as spec:
                        spec.add_identity("shop")
                    table.append(rows(range(12, 24)))
                    table.delete("id = 13")
                    table.overwrite(rows([30, 31]), overwrite_filter="id < 3")
                    kept = table.current_snapshot().snapshot_id
                    table.manage_snapshots().create_tag(kept, "kept").commit()
                    table.dynamic_partition_overwrite(rows([40]))
                    table.manage_snapshots().rollback_to_snapshot(kept).commit()
                    with table.transaction() as change:
                        change.upgrade_table_version(2)
                        change.set_properties({"commit.manifest-merge.enabled": "true", "commit.manifest.min-count-to-merge": "2"})
                    table.append(rows([41]))
                    table.delete("id = 14")
                    table.append(rows([42]))
                    table.maintenance.expire_snapshots().by_id(table.snapshots()[0].snapshot_id).commit()
                    table.overwrite(rows([50]))
                keyed = pa.schema([("id", pa.int64()), ("v", pa.string())])
                table = catalog.create_table("db.keyed", keyed)
                table.append(pa.Table.from_pylist([{"id": 1, "v": "a"}, {"id": 2, "v": "b"}], keyed))
                table.upsert(pa.Table.from_pylist([{"id": 2, "v": "c"}, {"id": 3, "v": "d"}], keyed), join_cols=["id"])
                """);
        assertThat(serac.listTables("db")).hasSize(3);
        Soundness.assertAllSound(serac, "db");
    }

    private static String insert(int from, int to) {
        return "INSERT INTO db.t " + ROWS.formatted(from, to);
    }
}
