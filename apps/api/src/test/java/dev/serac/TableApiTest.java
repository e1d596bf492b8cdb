package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows through the Java API, with the native engine and without. */
class TableApiTest extends TestWarehouse {
    private static final Schema ORDERS = Schema.of(
            Field.required("id", Types.LONG), Field.optional("region", Types.STRING), Field.optional("n", Types.INT));

    private Table orders(boolean nativeEngine) {
        reopen(folder, builder -> builder.nativeEngine(nativeEngine));
        Table table = serac.newTable("db.orders", ORDERS)
                .partitionBy(Term.identity("region"))
                .sortBy(Term.identity("id").descending())
                .identifiedBy("id")
                .property("format-version", "3")
                .create();
        table.append(List.of(
                Row.of(1, "eu", 10), Row.of(2, "eu", null), Row.named(List.of("region", "ID"), List.of("us", 3))));
        return table;
    }

    private static List<Object> ids(TableScan scan) {
        return scan.select("id").rows().toList().stream()
                .map(row -> row.get(0))
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void scansWithFiltersColumnsAndVersions(boolean nativeEngine) {
        Table table = orders(nativeEngine);
        SnapshotInfo first = table.currentSnapshot().orElseThrow();
        table.alter().createTag("first").renameColumn("n", "count").commit();
        assertThat(ids(table.scan().atTime(first.committedAt()))).containsExactly(1L, 2L, 3L);
        table.append(List.of(Row.of(4, null, 40)));
        assertThat(ids(table.scan().where(Filter.notEqual("count", 10)))).containsExactly(4L);
        assertThat(ids(table.scan().where(Filter.isNull("count")).where(Filter.startsWith("region", "e"))))
                .containsExactly(2L);
        assertThat(ids(table.scan()
                        .where(Filter.not(Filter.atMost("id", 3).and(Filter.greaterThan("id", 1)))
                                .or(Filter.in("region", List.of())))))
                .containsExactly(1L, 4L);
        assertThat(ids(table.scan().atSnapshot(first.id()).where(Filter.notNull("n"))))
                .containsExactly(1L);
        assertThat(ids(table.scan().atRef("first").where(Filter.atLeast("id", 3))))
                .containsExactly(3L);
        assertThat(table.scan().where(Filter.lessThan("id", 3)).files()).hasSize(1);
        assertThat(lines(table.scan()
                        .where(Filter.equal("region", "eu"))
                        .select("_pos", "_last_updated_sequence_number")
                        .rows()))
                .containsExactly("0 | 1", "1 | 1");
        assertThat(lines(table.scan().select("_row_id").rows())).containsExactly("0", "1", "2", "3");
        assertThat(lines(table.scan()
                        .where(Filter.equal("id", 3))
                        .select("_spec_id", "_partition")
                        .rows()))
                .containsExactly("0 | {region: us}");
        assertThat(table.inspect("files").toList()).hasSize(3);
        assertThatThrownBy(() -> table.scan().select("regoin").rows()).hasMessageContaining("region");
        assertThatThrownBy(() -> table.scan().where(Filter.equal("id", "one")).rows())
                .isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changesRows(boolean nativeEngine) {
        Table table = orders(nativeEngine);
        table.overwrite(Filter.equal("region", "us"), List.of(Row.of(4, "us", 4)));
        table.overwritePartitions(List.of(Row.of(5, "eu", 5), Row.of(6, "eu", 6), Row.of(7, null, 7)));
        table.overwritePartitions(List.of());
        table.delete(Filter.equal("id", 5));
        table.update(Filter.isNull("region"), Map.of("region", "it's"));
        table.update(Filter.equal("id", 4), Collections.singletonMap("n", null));
        check("FROM orders", "4 | us | NULL", "6 | eu | 6", "7 | it's | 7");
        assertThat(table.snapshots()).extracting(SnapshotInfo::sequenceNumber).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefusedWriteLeavesNoFile(boolean nativeEngine) {
        Table table = orders(nativeEngine);
        List<Path> before = files();
        assertThatThrownBy(() -> table.append(List.of(Row.of(4, "eu", 1), Row.of(null, "us", 1))))
                .hasMessageContaining("'id'");
        assertThatThrownBy(() -> table.append(List.of(Row.of(4, "eu")))).hasMessageContaining("3 columns");
        assertThatThrownBy(() -> table.append(List.of(Row.of(4, "eu", 1L << 40))))
                .hasMessageContaining("'n'");
        assertThatThrownBy(() -> table.overwrite(Filter.equal("id", 1), List.of(Row.of(1, "eu", 1))))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> table.onBranch("nope").append(List.of(Row.of(4, "eu", 1))))
                .hasMessageContaining("nope");
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void readOnlyRefusesAnAppend() {
        run("CREATE TABLE src (id INT, name STRING)");
        reopen(folder, builder -> builder.readOnly(true));
        assertThatThrownBy(() -> serac.table("db.src").append(List.of(Row.of(1, "a"))))
                .hasMessageContaining("read-only");
    }

    @Test
    void worksOnBranchesAndMovesAmongSnapshots() {
        Table table = orders(true);
        long first = table.currentSnapshot().orElseThrow().id();
        table.alter()
                .createBranch("a b")
                .createBranch("old", first)
                .createTag("v1", first)
                .retainRef("v1", Duration.ofDays(1))
                .retainSnapshots("old", 2, Duration.ofHours(1))
                .commit();
        Table branch = table.onBranch("a b");
        branch.append(List.of(Row.of(4, "eu", 4)));
        long appended = branch.currentSnapshot().orElseThrow().id();
        branch.delete(Filter.equal("id", 1));
        assertThat(ids(branch.scan())).containsExactly(2L, 3L, 4L);
        assertThat(branch.changes()
                        .afterSnapshot(first)
                        .upToSnapshot(appended)
                        .rows()
                        .toList())
                .containsExactly(Row.of(4L, "eu", 4, "INSERT", 0, appended));
        assertThat(branch.changes()
                        .afterTime(Instant.EPOCH)
                        .upToTime(Instant.now().plusSeconds(60))
                        .rows()
                        .toList())
                .hasSize(5);
        check(
                "SELECT name, max_reference_age_in_ms, min_snapshots_to_keep FROM orders.refs WHERE name IN ('v1', 'old')",
                "v1 | 86400000 | NULL",
                "old | NULL | 2");
        table.alter().fastForward("main", "a b").dropBranch("old").dropTag("v1").commit();
        assertThat(table.refs()).containsOnlyKeys("main", "a b");
        table.alter().rollbackTo(first).cherryPick(appended).commit();
        assertThat(ids(table.scan())).containsExactly(1L, 2L, 3L, 4L);
        table.alter()
                .rollbackTo(Instant.now().plusSeconds(60))
                .setCurrentSnapshot(first)
                .setProperty("write.wap.enabled", "true")
                .commit();
        run("SET spark.wap.id = job");
        session.table("orders").append(List.of(Row.of(9, "eu", 9)));
        assertThat(ids(table.scan())).containsExactly(1L, 2L, 3L);
        table.alter().publish("job").commit();
        assertThat(ids(table.scan())).containsExactly(1L, 2L, 3L, 9L);
    }

    @Test
    void altersInOneCommitOrNotAtAll() {
        Table table = orders(true);
        table.alter()
                .addColumn(Field.optional("at", Types.struct(Field.optional("x", Types.INT))))
                .addColumn("at", Field.optional("y", Types.INT))
                .addColumn(Field.required("state", Types.STRING).withDefault("old"))
                .setDefault("state", "new")
                .setType("n", Types.LONG)
                .setComment("n", "a count")
                .moveFirst("state")
                .moveAfter("region", "at")
                .dropColumn("at.x")
                .setIdentifiers()
                .setRequired("id", false)
                .addPartitionField(Term.bucket(2, "id"), "shard")
                .addPartitionField(Term.truncate(5, "n"))
                .replacePartitionField(Term.identity("shard"), Term.bucket(4, "id"))
                .dropPartitionField(Term.identity("region"))
                .sortBy()
                .setProperty("a", "1")
                .setProperty("b", "2")
                .unsetProperty("a")
                .commit();
        assertThatThrownBy(() ->
                        table.alter().setProperty("c", "3").dropColumn("id").commit())
                .hasMessageContaining("id");
        assertThat(table.schema().asStruct())
                .hasToString("struct<state: string, id: long, n: long, at: struct<y: int>, region: string>");
        assertThat(table.schema().field("n").orElseThrow().doc()).isEqualTo("a count");
        assertThat(table.partitionSpec().fields())
                .extracting(field -> field.transform().toString())
                .containsExactly("truncate[5]", "bucket[4]");
        assertThat(table.sortOrder().isUnsorted()).isTrue();
        assertThat(table.properties()).containsEntry("b", "2").doesNotContainKeys("a", "c");
        check("SELECT count(*) FROM orders.metadata_log_entries", "3");
        table.append(List.of(Row.named(List.of("id"), List.of(4))));
        check("SELECT id, state FROM orders WHERE id > 2", "3 | old", "4 | new");
    }

    @Test
    void managesTablesViewsAndNamespaces() {
        Table table = orders(true);
        String metadata = one("SELECT max(file) FROM orders.metadata_log_entries");
        serac.createNamespace("`a b`");
        serac.renameTable("db.orders", "db.`new orders`");
        assertThatThrownBy(table::schema).isInstanceOf(NotFoundException.class);
        assertThat(serac.table("DB.`NEW orders`").name()).isEqualTo("local.db.`new orders`");
        serac.dropTable("db.`new orders`", false);
        assertThat(ids(serac.registerTable("db.again", metadata).scan())).hasSize(3);
        serac.saveView("db.v", "SELECT max(id) AS id FROM db.again -- the last");
        serac.renameView("db.v", "w");
        check("FROM w", "3");
        assertThatThrownBy(() -> serac.saveView("db.v", "SELECT 1; DROP TABLE db.again"))
                .hasMessageContaining("one statement");
        assertThatThrownBy(() -> serac.dropTable("db.again PURGE", false)).isInstanceOf(InvalidInputException.class);
        assertThat(serac.listViews("db")).containsExactly("w");
        assertThat(serac.listTables("db")).containsExactly("again");
        assertThatThrownBy(() -> serac.newTable("db.again", ORDERS).create())
                .isInstanceOf(AlreadyExistsException.class);
        Table replaced = serac.newTable("db.again", ORDERS).createOrReplace();
        assertThat(ids(replaced.scan())).isEmpty();
        assertThat(replaced.snapshots()).hasSize(1);
        assertThat(replaced.formatVersion()).isEqualTo(3);
        assertThat(serac.newTable("db.placed", ORDERS)
                        .location(temp + "/placed")
                        .create()
                        .location())
                .endsWith("/placed");
        serac.dropView("db.w");
        serac.dropTable("db.placed", true);
        serac.dropTable("db.again", true);
        serac.dropNamespace("db");
        assertThat(serac.listNamespaces()).containsExactly("a b");
        assertThat(files()).noneMatch(file -> file.toString().endsWith(".parquet"));
    }

    @Test
    void takesPartInItsSessionsTransaction() {
        Table outside = orders(true);
        session.begin();
        Table inside = session.table("orders");
        inside.append(List.of(Row.of(4, "eu", 4)));
        UpsertWriter writer = inside.upsertWriter("w");
        writer.delete(Row.of(1));
        writer.commit(0);
        assertThat(ids(inside.scan())).containsExactly(2L, 3L, 4L);
        assertThat(ids(outside.scan())).containsExactly(1L, 2L, 3L);
        session.rollback();
        assertThat(ids(inside.scan())).containsExactly(1L, 2L, 3L);
        assertThat(writer.lastCommittedBatch()).isEmpty();
    }

    @Test
    void aNameIsNeverTakenForAVariable() {
        serac.newTable("db.t1", ORDERS).create();
        serac.newTable("db.`t${n}`", ORDERS).create();
        try (Session session = serac.session()) {
            session.execute("SET n = 1");
            session.saveView("db.`v${n}`", "SELECT ${n} AS one");
            assertThat(session.listViews("db")).containsExactly("v${n}");
            session.dropTable("db.`t${n}`", true);
            assertThat(session.listTables("db")).containsExactly("t1");
        }
    }
}
