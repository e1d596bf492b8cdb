package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In an auditing session, only publishing changes the rows of an audited table's main branch. */
class WriteAuditPublishTest extends TestWarehouse {
    private static final String AUDITED = "TBLPROPERTIES ('write.wap.enabled' = 'true')";
    private static final String MAINTAIN =
            "CALL system.rewrite_data_files('db.t', options => map('rewrite-all', 'true')); CALL system.rewrite_manifests('db.t')";

    private void create(String properties) {
        run("CREATE TABLE t (id INT NOT NULL) TBLPROPERTIES ('write.wap.enabled' = 'true', 'identifier-fields' = '[id]'"
                + properties + "); INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3)");
    }

    private List<String> main() {
        return lines(serac.sql("FROM db.t"));
    }

    private static String publish(String setting) {
        return setting.equals("id")
                ? "CALL system.publish_changes('t', 'audit')"
                : "CALL system.fast_forward('t', 'main', 'audit')";
    }

    @ParameterizedTest
    @ValueSource(strings = {"branch", "id"})
    void everyWriteIsStagedOrRefused(String setting) {
        create("");
        run("CREATE TABLE plain AS SELECT 7 AS id");
        Path file = pathOf(one("SELECT file_path FROM plain.files"));
        String first = one("SELECT snapshot_id FROM t.snapshots WHERE parent_id IS NULL");
        Schema schema = session.table("t").schema();
        run("SET spark.wap." + setting + " = audit");
        for (String refused : List.of(
                "CREATE OR REPLACE TABLE t AS SELECT 99 AS id",
                "REPLACE TABLE t (id INT)",
                "REPLACE TABLE t TBLPROPERTIES ('write.wap.enabled' = 'false') AS SELECT 99 AS id",
                "CALL system.add_files('t', '`parquet`.`" + file + "`')",
                "CALL system.rollback_to_snapshot('t', " + first + ")",
                "CALL system.set_current_snapshot('t', " + first + ")",
                "ALTER TABLE t REPLACE BRANCH main AS OF VERSION " + first)) {
            assertThat(refusal(refused)).contains("audit", "RESET spark.wap." + setting);
        }
        assertThatThrownBy(() -> session.newTable("t", schema).createOrReplace())
                .hasMessageContaining("audit");

        run("TRUNCATE TABLE t; INSERT OVERWRITE t VALUES (4); " + MAINTAIN);
        session.table("t").append(List.of(Row.of(5)));
        session.table("t").overwrite(Filter.all(), List.of(Row.of(6)));
        UpsertWriter writer = session.table("t").upsertWriter("w");
        writer.delete(Row.of(1));
        writer.commit(0);
        assertThat(main()).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"branch", "id"})
    void theFirstRowsOfANewTableAreStaged(String setting) {
        run("SET spark.wap." + setting + " = audit; CREATE TABLE t " + AUDITED + " AS SELECT 1 AS id");
        assertThat(main()).isEmpty();
        run(publish(setting));
        assertThat(main()).containsExactly("1");
    }

    @Test
    void aWriteToATableThatIsNotAuditedSaysWhereItWent() {
        List<String> notices = new ArrayList<>();
        reopen(folder, builder -> builder.notices(notices::add));
        create("");
        run(
                "CREATE TABLE plain (id INT); INSERT INTO plain VALUES (1); SET spark.wap.branch = audit; INSERT INTO t VALUES (4)");
        run(
                "ALTER TABLE plain CREATE BRANCH b; INSERT INTO plain.branch_b VALUES (2); CALL system.rewrite_manifests('plain')");
        assertThat(notices).isEmpty();
        run("INSERT INTO plain VALUES (2); CREATE OR REPLACE TABLE plain AS SELECT 3 AS id");
        assertThat(notices)
                .hasSize(2)
                .allSatisfy(notice -> assertThat(notice).contains("db.plain", "went to main", "write.wap.enabled"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        branch | copy-on-write | INSERT INTO t VALUES (4)                                   | 1 2 3 4
        branch | merge-on-read | DELETE FROM t WHERE id = 1; UPDATE t SET id = 5 WHERE id = 3 | 2 5
        id     | copy-on-write | INSERT INTO t VALUES (4)                                   | 1 2 3 4
        id     | copy-on-write | UPDATE t SET id = 5 WHERE id = 1                           | 2 3 5
        id     | merge-on-read | DELETE FROM t WHERE id = 1                                 | 2 3""")
    void publishesAfterMaintenance(String setting, String mode, String writes, String ids) {
        create(", 'format-version' = '3', " + MERGE_ON_READ.replace("merge-on-read", mode));
        String rowId = one("SELECT _row_id FROM t WHERE id = 2");
        run("SET spark.wap." + setting + " = audit; " + writes);
        serac.execute(MAINTAIN);
        run(
                publish(setting)
                        + "; RESET; INSERT INTO t VALUES (9); CALL system.expire_snapshots('t', TIMESTAMP '2200-01-01 00:00:00')");
        check("FROM t", (ids + " 9").split(" "));
        check("SELECT count(*) = count(DISTINCT _row_id) FROM t", "true");
        check("SELECT _row_id FROM t WHERE id = 2", rowId);
        assertThat(serac.table("db.t").verify().execute().findings()).isEmpty();
    }

    @Test
    void publishesAfterTheCommonSnapshotsHaveExpired() {
        create("");
        run("SET spark.wap.branch = audit; DELETE FROM t WHERE id = 1");
        serac.execute(
                MAINTAIN + "; " + MAINTAIN + "; CALL system.expire_snapshots('db.t', TIMESTAMP '2200-01-01 00:00:00')");
        run(publish("branch"));
        assertThat(main()).containsExactly("2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"branch", "id"})
    void publishingDiscardsNoWriteThatMaintenanceFollowed(String setting) {
        create("");
        run("SET spark.wap." + setting + " = audit; DELETE FROM t WHERE id = 1");
        serac.execute("INSERT INTO db.t VALUES (4); " + MAINTAIN);
        refusal(publish(setting));
        assertThat(main()).containsExactly("1", "2", "3", "4");
    }
}
