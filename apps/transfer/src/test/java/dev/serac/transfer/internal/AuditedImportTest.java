package dev.serac.transfer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.Script;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under {@code spark.wap.id} or {@code spark.wap.branch}, an import's rows reach main only when they are published. */
class AuditedImportTest {
    private static final String AUDITED = "write.wap.enabled";

    @TempDir
    static Path folder;

    private static Warehouse warehouse;

    @BeforeAll
    static void open() {
        warehouse = new SeracBuilder(folder.resolve("w")).notices(notice -> {}).open();
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    @ParameterizedTest
    @CsvSource({
        "branch, APPEND, 1a 2b 2new 3c",
        "branch, OVERWRITE, 2new 3c",
        "branch, UPSERT, 1a 2new 3c",
        "id, APPEND, 1a 2b 2new 3c",
        "id, OVERWRITE, 2new 3c",
        "id, UPSERT, 1a 2new 3c"
    })
    void rowsAreStagedUntilPublished(String setting, ImportOptions.Mode mode, String published) throws IOException {
        String table = "db." + setting + "_" + mode;
        warehouse.execute("CREATE TABLE " + table + " TBLPROPERTIES ('" + AUDITED
                + "' = 'true') AS FROM (VALUES (1, 'a'), (2, 'b')) AS v(id, name)");

        // The new column makes an upsert a transaction of two changes.
        importInto(table, setting, mode, "id,name,added\n2,new,x\n3,c,y\n");

        assertThat(rowsOf(table)).isEqualTo("1a 2b");
        warehouse.execute(
                setting.equals("id")
                        ? "CALL system.publish_changes('" + table + "', 'audit')"
                        : "CALL system.fast_forward('" + table + "', 'main', 'audit')");
        assertThat(rowsOf(table)).isEqualTo(published);
    }

    @ParameterizedTest
    @CsvSource({"branch", "id"})
    void theRowsOfATableThatItCreatesAreStaged(String setting) throws IOException {
        String table = "db.new_" + setting;

        importInto(table, setting, ImportOptions.Mode.APPEND, "id,name\n1,a\n");

        assertThat(warehouse.sql("FROM " + table).toList()).isEmpty();
        assertThat(warehouse
                        .sql("FROM " + table + ".snapshots WHERE summary['added-records'] = '1'")
                        .toList())
                .hasSize(1);
    }

    private static Object rowsOf(String table) {
        return warehouse
                .sql("SELECT string_agg(id || name, ' ') WITHIN GROUP (ORDER BY id, name) FROM " + table)
                .toList()
                .get(0)
                .get(0);
    }

    private static void importInto(String table, String setting, ImportOptions.Mode mode, String csv)
            throws IOException {
        Path file = Files.writeString(folder.resolve(table + ".csv"), csv);
        ImportOptions options = new ImportOptions(
                mode,
                mode == ImportOptions.Mode.UPSERT ? List.of("id") : List.of(),
                true,
                false,
                false,
                new NewTableLayout(List.of(), List.of(), Map.of(AUDITED, "true")),
                Map.of(),
                TextOptions.DEFAULT,
                ValueOptions.DEFAULT,
                null,
                ImportOptions.USUAL_SAMPLE);
        try (SqlSession session = warehouse.sqlSession();
                Importer importer = new Importer(session, table, options)) {
            session.execute(Script.single("SET spark.wap." + setting + " = audit"))
                    .close();
            importer.run(List.of(file.toString()), InputStream.nullInputStream());
        }
    }
}
