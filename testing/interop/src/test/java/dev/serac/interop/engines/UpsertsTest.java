package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import dev.serac.interop.peer.FlinkPeer;
import dev.serac.scenario.Soundness;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Equality deletes, both ways. */
class UpsertsTest extends BesideSpark {
    @Test
    void seracReadsWhatFlinkUpserted() throws Exception {
        Map<String, String> tables = Map.of(
                "db.two", "PARTITIONED BY (shop) WITH ('format-version' = '2',",
                "db.three", "WITH ('format-version' = '3',");
        List<String> statements = new ArrayList<>();
        tables.forEach((table, layout) -> statements.addAll(List.of(
                "CREATE TABLE " + table + " (id INT, shop STRING, v STRING, PRIMARY KEY (id, shop) NOT ENFORCED) "
                        + layout + " 'write.upsert.enabled' = 'true')",
                "INSERT INTO " + table + " VALUES (1, 'a', 'old'), (2, 'a', 'kept'), (1, 'b', 'kept')",
                "INSERT INTO " + table + " VALUES (1, 'a', 'new'), (3, 'b', 'first'), (3, 'b', 'second')")));
        FlinkPeer.execute(warehouse, statements);
        Soundness.assertAllSound(serac, "db");

        Row[] rows = {Row.of(1, "a", "new"), Row.of(2, "a", "kept"), Row.of(1, "b", "kept"), Row.of(3, "b", "second")};
        for (String table : tables.keySet()) {
            // The key that came twice in one commit takes a position delete, or a vector.
            assertBothGive("SELECT DISTINCT content FROM " + table + ".delete_files", Row.of(1), Row.of(2));
            assertBothGive("SELECT * FROM " + table, rows);
            assertBothGive("SELECT count(*) FROM " + table, Row.of(4L));
            try (Serac plainJava = Serac.builder(warehouse).nativeEngine(false).open()) {
                assertThat(plainJava.table(table).scan().rows().toList()).containsExactlyInAnyOrder(rows);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkReadsDeletesThatAreScopedToAPartition(int version) {
        UpsertWriter writer = writer(version, "id, shop");
        writer.upsert(Row.of(1, "a", "new"));
        writer.upsert(Row.of(1, "b", "first"));
        writer.upsert(Row.of(1, "b", "second"));
        writer.delete(Row.of(2, "a"));
        writer.commit(1);

        assertBothGive("SELECT * FROM db.t", Row.of(1, "a", "new"), Row.of(1, "b", "second"), Row.of(3, "b", "old"));
        assertBothGive(
                "SELECT DISTINCT content, f.partition.shop FROM db.t.delete_files f", Row.of(2, "a"), Row.of(2, "b"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkReadsGlobalDeletesWhenAKeyMovesBetweenPartitions(int version) {
        UpsertWriter writer = writer(version, "id");
        writer.upsert(Row.of(1, "b", "moved"));
        writer.delete(Row.of(3));
        writer.commit(1);

        Row[] rows = {Row.of(1, "b", "moved"), Row.of(2, "a", "old")};
        assertBothGive("SELECT * FROM db.t", rows);
        assertBothGive("SELECT v FROM db.t WHERE shop = 'a'", Row.of("old"));
        assertBothGive("SELECT DISTINCT content, f.partition.shop FROM db.t.delete_files f", Row.of(2, null));
        spark.execute("CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");
        assertBothGive("SELECT * FROM db.t", rows);
    }

    private UpsertWriter writer(int version, String key) {
        serac.execute("""
                CREATE TABLE db.t (id INT NOT NULL, shop STRING NOT NULL, v STRING) PARTITIONED BY (shop)
                    TBLPROPERTIES ('format-version' = '%d');
                ALTER TABLE db.t SET IDENTIFIER FIELDS %s""".formatted(version, key));
        UpsertWriter writer = serac.table("db.t").upsertWriter("test");
        List.of(Row.of(1, "a", "old"), Row.of(2, "a", "old"), Row.of(3, "b", "old"))
                .forEach(writer::upsert);
        writer.commit(0);
        return writer;
    }
}
