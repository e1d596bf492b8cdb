package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.error.CommitConflictException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls from Java inside and beside a transaction. */
class TransactionApiTest extends TestWarehouse {
    @Test
    void javaPublishesTheSnapshotThatHadTheId() {
        run("CREATE TABLE t AS SELECT 1 AS id; INSERT INTO t VALUES (2)");
        String stage = "SET spark.wap.id = job; INSERT INTO db.t VALUES ";
        serac.execute("ALTER TABLE db.t SET TBLPROPERTIES ('write.wap.enabled' = 'true'); " + stage + "(5)");
        session.begin();
        session.table("t").alter().publish("job").commit();
        serac.execute(stage + "(9)");
        session.commit();
        check("FROM t", "1", "2", "5");
    }

    @Test
    void aSessionKeepsNamedValues() {
        session.bind("note", "it's");
        session.bind("ids", List.of(1, 2));
        session.bind("nothing", null);
        check("SELECT :note, array_contains(:ids, 2), :nothing IS NULL", "it's | true | true");
    }

    @Test
    void closingASessionLeavesNoFile() {
        run("CREATE TABLE b (id INT)");
        List<Path> before = files();
        try (Session other = serac.session()) {
            other.begin();
            other.table("db.b").append(List.of(Row.of(1)));
        }
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void aBatchThatATransactionRepeatsLandsOnce() {
        run("CREATE TABLE b (id INT)");
        run(
                "CREATE TABLE k (id INT NOT NULL) TBLPROPERTIES ('identifier-fields' = '[id]'); BEGIN; INSERT INTO b VALUES (1)");
        for (TableCatalog side : List.of(session, serac)) {
            UpsertWriter writer = side.table("db.k").upsertWriter("w");
            writer.upsert(Row.of(1));
            writer.commit(0);
        }
        session.commit();
        check("SELECT count(*) FROM k.snapshots", "1");
    }

    @ParameterizedTest
    @CsvSource({"1, true", "2, false"})
    void aJavaScanMindsEqualityDeletesOfItsKeys(int deleted, boolean conflicts) {
        createKeyed();
        session.begin();
        assertThat(session.table("t").scan().where(Filter.equal("id", 1)).rows().toList())
                .hasSize(1);
        session.table("t").append(List.of(Row.of(50, 0)));
        deleteByKey(deleted);
        commit(conflicts);
    }

    @Test
    void aConversionOfEqualityDeletesChangesNoAnswer() {
        createKeyed();
        deleteByKey(1);
        run("BEGIN; FROM t; INSERT INTO t VALUES (50, 0)");
        serac.execute("USE db; CALL system.convert_equality_deletes('t')");
        commit(false);
    }

    private void deleteByKey(int key) {
        UpsertWriter writer = serac.table("db.t").upsertWriter("w");
        writer.delete(Row.of(key));
        writer.commit(0);
    }

    private void commit(boolean conflicts) {
        if (conflicts) {
            String before = lines(serac.sql("FROM db.t")).toString();
            assertThatThrownBy(session::commit).isInstanceOf(CommitConflictException.class);
            assertThat(lines(serac.sql("FROM db.t"))).hasToString(before);
        } else {
            session.commit();
        }
    }

    /** The keys 1 and 2 are in one file, and 11 and 12 in another. */
    private void createKeyed() {
        run(
                "CREATE TABLE t (id INT NOT NULL, n INT) TBLPROPERTIES ('identifier-fields' = '[id]'); INSERT INTO t VALUES (1, 0), (2, 0); INSERT INTO t VALUES (11, 0), (12, 0)");
    }
}
