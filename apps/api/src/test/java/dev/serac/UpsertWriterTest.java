package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.data.Row;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.dml.WriteTarget;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streaming upserts, and the equality deletes that they write. */
class UpsertWriterTest extends TestWarehouse {
    private UpsertWriter writerOf(String layout) {
        run("CREATE TABLE t (id INT NOT NULL, p STRING NOT NULL, v INT) " + layout
                + "; ALTER TABLE t SET IDENTIFIER FIELDS id");
        return session.table("t").upsertWriter("w");
    }

    private static void commit(UpsertWriter writer, Row... rows) {
        Stream.of(rows).forEach(writer::upsert);
        assertThat(writer.commit(writer.lastCommittedBatch().orElse(-1) + 1)).isTrue();
    }

    /** Both engines must agree, for any projection. */
    private void holds(String... expected) {
        check("FROM t", expected);
        check("SELECT count(*) FROM t", String.valueOf(expected.length));
        try (Serac plain = Serac.builder(folder).nativeEngine(false).open()) {
            assertThat(lines(plain.table("db.t").scan().rows())).containsExactlyInAnyOrder(expected);
            assertThat(lines(plain.table("db.t").scan().select("v").rows())).hasSize(expected.length);
        }
    }

    @ParameterizedTest
    @CsvSource({"parquet, true", "orc, true", "avro, true", "parquet, false", "orc, false", "avro, false"})
    void keepsTheLastChangeOfEachKey(String format, boolean nativeEngine) {
        reopen(folder, builder -> builder.nativeEngine(nativeEngine));
        UpsertWriter writer = writerOf("USING " + format + " PARTITIONED BY (bucket(2, id))");
        commit(writer, Row.of(1, "a", 1), Row.of(2, "a", 1), Row.of(1, "a", 2), Row.of(3, "a", 1), Row.of(4, "a", 1));
        writer.delete(Row.of(2));
        writer.delete(Row.of(3));
        writer.delete(Row.named(List.of("v", "id"), List.of(0, 4)));
        commit(writer, Row.of(3, "b", 3));
        holds("1 | a | 2", "3 | b | 3");
        check("SELECT count(*) FROM t.snapshots", "2");
    }

    @Test
    void ignoresABatchThatIsRepeatedAfterARestart() {
        commit(writerOf(""), Row.of(1, "a", 1));
        run("UPDATE t SET v = 2");
        reopen(folder, builder -> {});
        UpsertWriter writer = session.table("t").upsertWriter("w");
        List<Path> before = files();
        writer.upsert(Row.of(1, "a", 1));
        assertThat(writer.lastCommittedBatch()).hasValue(0);
        assertThat(writer.commit(0)).isFalse();
        assertThat(files()).isEqualTo(before);
        assertThat(writer.commit(1)).isTrue();
        commit(session.table("t").upsertWriter("another"), Row.of(2, "a", 1));
        holds("1 | a | 2", "2 | a | 1");
    }

    @Test
    void reachesAKeyThatMovesToAnotherPartition() {
        UpsertWriter writer = writerOf("PARTITIONED BY (p)");
        commit(writer, Row.of(1, "a", 1), Row.of(2, "a", 1));
        commit(writer, Row.of(1, "b", 2));
        holds("1 | b | 2", "2 | a | 1");
        check("SELECT id FROM t WHERE p = 'a'", "2");
    }

    @Test
    void reachesRowsOfAnOlderSpecAndSchema() {
        UpsertWriter writer = writerOf("PARTITIONED BY (bucket(2, id))");
        commit(writer, Row.of(1, "a", 1), Row.of(2, "a", 1));
        writer.upsert(Row.of(1, "a", 2));
        run(
                "ALTER TABLE t REPLACE PARTITION FIELD bucket(2, id) WITH truncate(5, id); ALTER TABLE t ALTER COLUMN id TYPE BIGINT; ALTER TABLE t ALTER COLUMN v FIRST");
        commit(writer);
        holds("2 | 1 | a", "1 | 2 | a");
    }

    @Test
    void keepsTheColumnsThatItBeganWithWhenAnotherReordersThem() {
        run("CREATE TABLE t (id INT NOT NULL, v INT, w INT); ALTER TABLE t SET IDENTIFIER FIELDS id");
        UpsertWriter writer = session.table("t").upsertWriter("w");
        run("ALTER TABLE t ALTER COLUMN w AFTER id");
        commit(writer, Row.of(1, 10, 20));
        commit(writer, Row.of(2, 10, 20));
        check("SELECT id, v, w FROM t", "1 | 10 | 20", "2 | 10 | 20");
    }

    @Test
    void appliesSeveralKeySetsEvenAfterAKeyColumnIsDropped() {
        commit(writerOf(""), Row.of(1, "a", 1), Row.of(2, "b", 1), Row.of(3, "c", 1));
        commit(session.table("t").upsertWriter("w"), Row.of(1, "d", 2));
        run("ALTER TABLE t SET IDENTIFIER FIELDS p");
        commit(session.table("t").upsertWriter("w"), Row.of(4, "b", 3));
        holds("1 | d | 2", "3 | c | 1", "4 | b | 3");
        run("ALTER TABLE t DROP COLUMN id");
        holds("d | 2", "c | 1", "b | 3");
        run("UPDATE t SET v = v + 10 WHERE p < 'd'");
        holds("d | 2", "c | 11", "b | 13");
    }

    /** Identifiers are never NULL, so this delete is made as another engine would make it. */
    @ParameterizedTest
    @CsvSource({"1, 1 | b, NULL | a", ", NULL | b, 1 | a"})
    void anEqualityDeleteMatchesNullOnlyWithNullAndOnlyInItsPartition(
            Integer key, String sameKeyElsewhere, String otherKey) {
        run(
                "CREATE TABLE t (v INT, p STRING) PARTITIONED BY (p); INSERT INTO t VALUES (1, 'a'), (2, 'a'), (NULL, 'a'); INSERT INTO t VALUES ("
                        + key + ", 'b')");
        Warehouse warehouse = (Warehouse) serac;
        try (SqlSession internal = warehouse.sqlSession()) {
            internal.run(execution -> {
                        WriteTarget target = WriteTarget.find(execution, List.of("db", "t"));
                        WriteSpec spec = WriteSpec.forEqualityDeletes(
                                target.table(),
                                List.of(1),
                                target.table().spec().id());
                        execution.apply(
                                target.place(),
                                FileChange.upsert(
                                        target.destination(),
                                        new TableWriter(execution.workspace(), spec)
                                                .writePartition(
                                                        new Partition(spec.specId(), List.of("a")),
                                                        "SELECT CAST(" + key + " AS INT) AS v")));
                        return Outcome.done("");
                    })
                    .close();
        }
        holds("2 | a", sameKeyElsewhere, otherKey);
    }

    @Test
    void ignoresARepeatedBatchAfterItsSnapshotExpired() {
        commit(writerOf(""), Row.of(1, "a", 1));
        run(
                "UPDATE t SET v = 2; CALL system.expire_snapshots('t', older_than => now() + INTERVAL 1 MINUTE, retain_last => 1)");
        check("SELECT count(*) FROM t.snapshots", "1");
        UpsertWriter restarted = session.table("t").upsertWriter("w");
        restarted.upsert(Row.of(1, "a", 1));
        assertThat(restarted.commit(0)).isFalse();
        holds("1 | a | 2");
    }

    @Test
    void keysByFieldsInStructsAndInAnyOrder() {
        run(
                "CREATE TABLE t (s STRUCT<a: INT, k: INT NOT NULL> NOT NULL, p STRING NOT NULL, v INT) PARTITIONED BY (p); ALTER TABLE t SET IDENTIFIER FIELDS p, s.k");
        UpsertWriter writer = session.table("t").upsertWriter("w");
        commit(writer, Row.of(Row.of(0, 1), "a", 1), Row.of(Row.of(0, 2), "a", 1), Row.of(Row.of(0, 1), "b", 1));
        writer.delete(session.sql("FROM t WHERE s.k = 2").toList().get(0));
        commit(writer, Row.of(Row.of(5, 1), "a", 2));
        holds("{a: 5, k: 1} | a | 2", "{a: 0, k: 1} | b | 1");
    }

    @Test
    void aTransactionsUpsertNeverDoublesAKeyThatAnotherWroteMeanwhile() {
        UpsertWriter writer = writerOf("");
        session.begin();
        commit(writer, Row.of(1, "a", 1));
        commit(serac.table("db.t").upsertWriter("another"), Row.of(1, "b", 2));
        session.commit();
        holds("1 | a | 1");
    }

    @Test
    void aRewriteConflictsWithAnUpsertOfItsRows() {
        commit(
                writerOf("TBLPROPERTIES ('write.update.isolation-level' = 'snapshot')"),
                Row.of(1, "a", 1),
                Row.of(2, "a", 1));
        run("BEGIN; UPDATE t SET v = 5 WHERE id = 2");
        commit(serac.table("db.t").upsertWriter("w"), Row.of(1, "b", 2));
        assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
        holds("1 | b | 2", "2 | a | 1");
    }

    @Test
    void refusesWhatItCannotKey() {
        run(
                "CREATE TABLE plain (id INT); CREATE TABLE old (id INT NOT NULL) TBLPROPERTIES ('format-version' = '1', 'identifier-fields' = '[id]')");
        assertThatThrownBy(() -> session.table("plain").upsertWriter("w"))
                .hasMessageContaining("SET IDENTIFIER FIELDS");
        assertThatThrownBy(() -> commit(session.table("old").upsertWriter("w"), Row.of(1)))
                .hasMessageContaining("format version 2");
        UpsertWriter writer = writerOf("");
        assertThatThrownBy(() -> writer.upsert(Row.of(null, "a", 1))).hasMessageContaining("'id'");
        writer.upsert(Row.of(1, "a", 1));
        run("ALTER TABLE t SET IDENTIFIER FIELDS p");
        assertThatThrownBy(() -> writer.commit(0)).hasMessageContaining("identifier fields");
        holds();
    }
}
