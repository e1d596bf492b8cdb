package dev.serac.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every catalog must do. Each test has a namespace of its own, written {@code $} in its SQL. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class CatalogContract {
    private Client one;
    private Client other;
    private Catalog catalog;
    private int tests;
    private List<String> db;
    private TableName t;
    private TableName u;

    /** Starts an empty catalog, and gives its properties. */
    protected abstract Map<String, String> start(Path folder) throws Exception;

    protected void stop() throws Exception {}

    @BeforeAll
    void open(@TempDir Path folder) throws Exception {
        Map<String, String> properties = start(folder);
        one = new Client(folder, properties);
        other = new Client(folder, properties);
        catalog = one.catalog;
    }

    @AfterAll
    void close() throws Exception {
        one.close();
        other.close();
        stop();
    }

    @BeforeEach
    void makeNamespace() {
        db = List.of("db" + ++tests + "x");
        t = new TableName(db, "t");
        u = new TableName(db, "u");
        catalog.createNamespace(db, Map.of());
    }

    @Test
    void namespacesNestAndHaveProperties() {
        List<String> inner = List.of(db.get(0), "in ner");
        catalog.createNamespace(inner, Map.of("owner", "me", "gone", "soon"));
        catalog.updateNamespace(inner, Map.of("owner", "you"), Set.of("gone"));
        assertThat(other.catalog.namespaceProperties(inner))
                .containsEntry("owner", "you")
                .doesNotContainKey("gone");
        assertThat(catalog.listNamespaces(List.of())).contains(db).doesNotContain(inner);
        assertThat(catalog.listNamespaces(db)).containsExactly(inner);
        assertThatThrownBy(() -> catalog.createNamespace(inner, Map.of())).isInstanceOf(AlreadyExistsException.class);
        run("CREATE TABLE $.`in ner`.t (id INT)");
        assertThat(catalog.listTables(db)).isEmpty();
        assertThat(catalog.findTable(TableName.of(db.get(0) + ".in ner", "t"))).isEmpty();
        assertThatThrownBy(() -> catalog.dropNamespace(inner)).isInstanceOf(InvalidInputException.class);
        run("DROP NAMESPACE $ CASCADE");
        assertThat(catalog.namespaceExists(inner) || catalog.namespaceExists(db))
                .isFalse();
    }

    @Test
    void whatIsMissingIsEmptyOrNotFound() {
        List<String> none = List.of("none");
        for (List<String> namespace : List.of(none, List.<String>of())) {
            assertThat(catalog.listTables(namespace)).isEmpty();
            assertThat(catalog.listViews(namespace)).isEmpty();
            assertThat(catalog.namespaceExists(namespace)).isFalse();
            assertThat(catalog.findTable(new TableName(namespace, "t"))).isEmpty();
        }
        assertThat(catalog.listNamespaces(none)).isEmpty();
        assertThat(catalog.findView(t)).isEmpty();
        List.<Runnable>of(
                        () -> catalog.namespaceProperties(none),
                        () -> catalog.updateNamespace(none, Map.of("a", "b"), Set.of()),
                        () -> catalog.dropNamespace(none),
                        () -> catalog.dropTable(t),
                        () -> catalog.renameTable(t, u),
                        () -> catalog.dropView(t),
                        () -> catalog.updateViewProperties(t, Map.of("a", "b"), Set.of()))
                .forEach(call -> assertThatThrownBy(call::run).isInstanceOf(NotFoundException.class));
    }

    @Test
    void aTableIsRenamedDroppedAndRegistered() {
        run("CREATE TABLE $.t AS SELECT 1 AS id");
        TableMetadata table = load(t);
        assertThatThrownBy(() -> catalog.renameTable(t, TableName.of("none", "t")))
                .isInstanceOf(NotFoundException.class);
        catalog.renameTable(t, u);
        assertThat(other.catalog.listTables(db)).containsExactly(u);
        assertThat(catalog.findTable(t)).isEmpty();
        catalog.dropTable(u);
        assertThat(catalog.registerTable(t, table.fileLocation()).uuid()).isEqualTo(table.uuid());
        assertThatThrownBy(() -> catalog.registerTable(t, table.fileLocation()))
                .isInstanceOf(AlreadyExistsException.class);
        assertThat(texts("SELECT id FROM $.T")).containsExactly("1");
        String file = texts("SELECT file_path FROM $.t.files").get(0);
        run("DROP TABLE $.t PURGE");
        assertThat(catalog.storage().exists(file)).isFalse();
    }

    @Test
    void aTableIsCopiedToAPlaceOfTheCatalogsChoice() {
        run("CREATE TABLE $.t AS SELECT 1 AS id; CALL system.copy_table('$.t', '$.u'); DROP TABLE $.t PURGE");
        assertThat(texts("SELECT id FROM $.u")).containsExactly("1");
    }

    @Test
    void tablesAndViewsShareTheirNames() {
        run("CREATE TABLE $.t AS SELECT 1 AS id; CREATE VIEW $.u AS SELECT id FROM $.t");
        assertThat(catalog.listTables(db)).containsExactly(t);
        assertThat(catalog.listViews(db)).containsExactly(u);
        assertThat(catalog.findTable(u)).isEmpty();
        assertThat(catalog.findView(t)).isEmpty();
        List.<Runnable>of(
                        () -> one.serac.newTable(u.toString(), load(t).schema()).create(),
                        () -> catalog.saveView(
                                t, catalog.findView(u).orElseThrow().definition(), Map.of(), true),
                        () -> catalog.saveView(
                                u, catalog.findView(u).orElseThrow().definition(), Map.of(), false),
                        () -> catalog.renameTable(t, u),
                        () -> catalog.renameView(u, t))
                .forEach(call -> assertThatThrownBy(call::run).isInstanceOf(AlreadyExistsException.class));
        assertThatThrownBy(() -> catalog.dropTable(u)).isInstanceOf(NotFoundException.class);
        run("CREATE OR REPLACE VIEW $.u AS SELECT id + 1 AS n, 'x' AS more FROM $.t;"
                + " ALTER VIEW $.u SET TBLPROPERTIES ('a' = 'b'); ALTER VIEW $.u RENAME TO $.v");
        assertThat(texts("SELECT n FROM $.v")).containsExactly("2");
        assertThat(catalog.findView(new TableName(db, "v")).orElseThrow().properties())
                .containsEntry("a", "b");
        run("DROP VIEW $.v");
        assertThat(catalog.listViews(db)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's; --", "a b+c", "50% ?#&=", "sl/ash", "d.ot", "größe 表"})
    void aNameIsAnyText(String name) {
        run("CREATE TABLE $.`" + name + "` AS SELECT 1 AS id; INSERT INTO $.`" + name + "` VALUES (2)");
        assertThat(catalog.listTables(db)).containsExactly(new TableName(db, name));
        assertThat(texts("SELECT sum(id) FROM $.`" + name + "`")).containsExactly("3");
    }

    @Test
    void aStaleCommitChangesNoTable() {
        run("CREATE TABLE $.t (id INT); CREATE TABLE $.u (id INT)");
        Map<TableName, Commit> commits = new LinkedHashMap<>();
        Update mark = new Update.SetProperties(Map.of("marked", "yes"));
        commits.put(t, Commit.of(load(t), List.of(mark)));
        commits.put(u, Commit.of(load(u), List.of(mark)));
        run("DROP TABLE $.u; CREATE TABLE $.u (id INT)");
        assertThatThrownBy(() -> catalog.commit(commits)).isInstanceOf(StaleCommitException.class);
        assertThat(List.of(load(t), load(u)))
                .noneMatch(table -> table.properties().containsKey("marked"));
        commits.put(u, Commit.of(load(u), List.of(mark)));
        assertThat(catalog.commit(commits).values())
                .hasSize(2)
                .allMatch(table -> table.properties().containsKey("marked"));
        catalog.dropTable(t);
        assertThatThrownBy(() -> catalog.commit(Map.of(t, commits.get(t)))).isInstanceOf(StaleCommitException.class);
    }

    @Test
    void aTransactionChangesTwoTables() {
        run("CREATE TABLE $.t AS SELECT 1 AS id; CREATE TABLE $.u (id INT);"
                + " BEGIN; INSERT INTO $.u SELECT * FROM $.t; DELETE FROM $.t; COMMIT");
        assertThat(texts("SELECT 't' FROM $.t UNION ALL SELECT 'u' FROM $.u")).containsExactly("u");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aReplacementKeepsTheHistory(int version) {
        run("CREATE OR REPLACE TABLE $.t PARTITIONED BY (id) TBLPROPERTIES ('format-version' = '" + version
                + "') AS SELECT 1 AS id, named_struct('a', array(1)) AS s;"
                + " REPLACE TABLE $.t PARTITIONED BY (truncate(1, name)) AS SELECT 'xy' AS name, 2 AS id");
        assertThat(texts("SELECT name || id FROM $.t WHERE name = 'xy'")).containsExactly("xy2");
        assertThat(load(t).snapshots()).hasSize(2);
        assertThat(load(t).formatVersion()).isEqualTo(version);
    }

    @Test
    void ofManyCreatorsOneWins() throws Exception {
        List<String> endings = Client.race(4, i -> clientOf(i).run(sql("CREATE TABLE $.t AS SELECT " + i + " AS id")));
        assertThat(endings).containsOnlyOnce("done");
        assertThat(texts("SELECT id FROM $.t")).containsExactly(String.valueOf(endings.indexOf("done")));
    }

    @Test
    void everyCommitOfManyWritersIsThereOnce() throws Exception {
        run(
                "CREATE TABLE $.t TBLPROPERTIES ('format-version' = '3') AS SELECT 0 AS id; ALTER TABLE $.t CREATE BRANCH b");
        List<String> endings = Client.race(4, i -> {
            for (int n = 1; n <= 4; n++) {
                clientOf(i).run(sql("INSERT INTO $.t" + (i < 2 ? "" : ".branch_b") + " VALUES (" + (10 * i + n) + ")"));
            }
        });
        assertThat(endings).containsOnly("done");
        assertThat(
                        texts(
                                "SELECT count(*) || ' ' || count(DISTINCT id) || ' ' || count(DISTINCT r) FROM"
                                        + " (SELECT id, _row_id AS r FROM $.t UNION ALL SELECT id, _row_id FROM $.t.branch_b WHERE id > 0)"))
                .containsExactly("17 17 17");
    }

    private Client clientOf(int number) {
        return number % 2 == 0 ? one : other;
    }

    private TableMetadata load(TableName name) {
        return catalog.findTable(name).orElseThrow();
    }

    private void run(String script) {
        one.run(sql(script));
    }

    private List<String> texts(String query) {
        return other.texts(sql(query));
    }

    private String sql(String text) {
        return text.replace("$", db.get(0));
    }
}
