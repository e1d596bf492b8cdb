package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.TableMetadata;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files hold the ids of columns and partition specs. Another writer must not be able to give those another meaning before they land. */
class ShiftedIdsTest extends SessionCase {
    private static final String CLEAN = "CALL system.expire_snapshots(table => 'db.t', clean_expired_metadata => true)";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ADD COLUMN ours INT      | ADD COLUMN theirs INT",
                "ADD PARTITION FIELD a    | ADD PARTITION FIELD b",
                "WRITE ORDERED BY a       | WRITE ORDERED BY b"
            })
    void aTransactionConflictsWhenAnotherWriterTookItsNewIds(String ours, String theirs) {
        run("CREATE TABLE t (a INT, b INT); BEGIN; ALTER TABLE t " + ours);
        run("INSERT INTO t VALUES (1, 2" + (ours.contains("COLUMN") ? ", 3)" : ")"));
        serac.execute("ALTER TABLE db.t " + theirs);
        assertThatThrownBy(session::commit)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("run it again");
        check("SELECT count(*) FROM t", "0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "; ALTER TABLE db.t ADD PARTITION FIELD bucket(4, b)"})
    void rowsConflictWhenTheirSpecWasRemoved(String then) {
        run("CREATE TABLE t (a INT, b INT); ALTER TABLE t ADD PARTITION FIELD a; BEGIN; INSERT INTO t VALUES (1, 2)");
        serac.execute("ALTER TABLE db.t DROP PARTITION FIELD a; " + CLEAN + then);
        assertThatThrownBy(session::commit)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("run it again");
        check("SELECT count(*) FROM t", "0");
    }

    @Test
    void rowsLandUnderAnOlderSpecThatIsStillThere() {
        run("CREATE TABLE t (a INT, b INT) PARTITIONED BY (a); BEGIN; INSERT INTO t VALUES (1, 2)");
        serac.execute("ALTER TABLE db.t REPLACE PARTITION FIELD a WITH b; ALTER TABLE db.t ADD COLUMN c INT");
        session.commit();
        check("SELECT a, b, _spec_id FROM t WHERE a = 1", "1 | 2 | 0");
        assertThat(serac.find("t").orElseThrow().spec().id()).isEqualTo(1);
    }

    /** The other writer comes after our commit was planned, and before the catalog applies it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSpecCannotGoAtTheLastMoment(boolean stillTheDefault) {
        run("CREATE TABLE t (a INT, b INT); ALTER TABLE t ADD PARTITION FIELD a");
        String drop = "ALTER TABLE db.t DROP PARTITION FIELD a";
        Catalog catalog = serac.get("local");
        Catalog racing = (Catalog) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Catalog.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit")) {
                        serac.execute((stillTheDefault ? drop + "; " : "") + CLEAN);
                    }
                    try {
                        return method.invoke(catalog, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        Engine engine = serac.engine();
        TableName name = new TableName(List.of("db"), "t");
        TableMetadata seen = catalog.findTable(name).orElseThrow();
        Change append = FileChange.append(
                Destination.MAIN,
                new DuckDbDataEngine(engine)
                        .write(
                                WriteSpec.forData(seen),
                                List.of(List.<Object>of(1, 2)).iterator()));
        if (!stillTheDefault) {
            serac.execute(drop);
        }
        assertThatThrownBy(() -> new Committer(racing, engine.environment()).apply(name, seen, List.of(append)))
                .isInstanceOf(CommitConflictException.class);
        check("SELECT count(*) FROM t", "0");
    }
}
