package dev.serac.catalog.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcCatalogTest extends OnSqliteBench {
    private static final ViewMetadata.Definition VIEW = new ViewMetadata.Definition(
            Schema.of(Field.optional("n", Types.INT).withId(1)), Map.of("serac", "SELECT 1"), null, List.of("db"));

    @Test
    void namespacesNestAndAreDroppedOnlyWhenEmpty() {
        bench.catalog.createNamespace(List.of("a", "b"), Map.of("owner", "me"));
        assertThat(bench.catalog.listNamespaces(List.of())).containsExactly(List.of("a"));
        assertThat(bench.catalog.namespaceProperties(List.of("a", "b"))).isEqualTo(Map.of("owner", "me"));
        assertThatThrownBy(() -> bench.catalog.createNamespace(List.of("a", "b"), Map.of()))
                .isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> bench.catalog.dropNamespace(List.of("a"))).hasMessageContaining("a.b");
        bench.catalog.dropNamespace(List.of("a", "b"));
        assertThat(bench.catalog.listNamespaces(List.of())).isEmpty();
    }

    @Test
    void tablesAndViewsShareTheirNames() {
        String uuid = bench.create(2).uuid();
        bench.catalog.saveView(U, VIEW, Map.of(), false);
        assertThatThrownBy(() -> bench.create(U))
                .isInstanceOf(AlreadyExistsException.class)
                .hasMessageContaining("view");
        assertThatThrownBy(() -> bench.catalog.saveView(T, VIEW, Map.of(), true))
                .isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> bench.catalog.renameTable(T, U)).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> bench.catalog.dropTable(U)).isInstanceOf(NotFoundException.class);
        bench.catalog.dropView(U);
        bench.catalog.renameTable(T, U);
        assertThat(bench.catalog.listTables(List.of("db"))).containsExactly(U);
        assertThat(bench.committer.load(U).uuid()).isEqualTo(uuid);
    }

    @Test
    void aNameSteersNeitherSqlNorPaths() {
        TableName odd = TableName.of("db", "../it's; --");
        assertThat(bench.storage
                        .localPath(bench.create(odd).location())
                        .normalize()
                        .getParent())
                .isEqualTo(bench.folder.resolve("db"));
        assertThat(bench.catalog.listTables(List.of("db"))).containsExactly(odd);
    }

    @Test
    void theOlderLayoutIsReadAsItIsAndCanBeWritten() throws SQLException {
        bench.create(2);
        bench.close();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + bench.folder.resolve("catalog.db"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("ALTER TABLE iceberg_tables DROP COLUMN iceberg_type");
        }
        try (CatalogDatabase readOnly = new CatalogDatabase(bench.folder.resolve("catalog.db"), true)) {
            JdbcCatalog catalog =
                    new JdbcCatalog("local", readOnly, Location.of(bench.folder), bench.storage, bench.environment);
            assertThat(catalog.listTables(List.of("db"))).containsExactly(T);
            assertThat(catalog.listViews(List.of("db"))).isEmpty();
            assertThatThrownBy(() -> catalog.dropTable(T)).hasMessageContaining("read-only");
        }
        bench.append(bench.data(1));
        bench.catalog.saveView(U, VIEW, Map.of(), false);
        assertThat(bench.paths()).hasSize(1);
        assertThat(bench.catalog.listTables(List.of("db"))).containsExactly(T);
    }

    @Test
    void dataAndMetadataGoWhereTheTableSays() {
        String data = Location.of(bench.folder.resolve("d"));
        String metadata = Location.of(bench.folder.resolve("m"));
        bench.create(
                T,
                "write.data.path",
                data + "/",
                "write.metadata.path",
                metadata,
                "write.metadata.compression-codec",
                "gzip");
        TableMetadata table = bench.append(bench.data(1));
        assertThat(table.fileLocation()).startsWith(metadata + "/00001-").endsWith(".gz.metadata.json");
        assertThat(bench.storage.read(table.fileLocation())).startsWith(0x1F, 0x8B);
        bench.assertTidy(table);
        Partition one = new Partition(0, List.of(1));
        assertThat(new TableLocations(table).dataFile(one, "f")).isEqualTo(data + "/part=1/f");
        assertThat(new TableLocations(bench.set("write.object-storage.enabled", "true")).dataFile(one, "f"))
                .matches(Pattern.quote(data) + "(/[01]{4}){3}/[01]{8}/db/t-\\w+/part=1/f");
        assertThat(new TableLocations(bench.set("write.object-storage.partitioned-paths", "false")).dataFile(one, "f"))
                .matches(Pattern.quote(data) + "(/[01]{4}){3}/[01]{8}-f");
    }

    @ParameterizedTest
    @CsvSource({"true,3", "false,5"})
    void oldMetadataFilesAreDeletedOnlyOnRequest(String enabled, int left) {
        bench.create(
                T, "write.metadata.delete-after-commit.enabled", enabled, "write.metadata.previous-versions-max", "2");
        IntStream.range(0, 4).forEach(i -> bench.set("n", String.valueOf(i)));
        assertThat(bench.table().metadataLog()).hasSize(2).allMatch(entry -> bench.storage.exists(entry.location()));
        assertThat(bench.metadataFiles(bench.table())).hasSize(left);
    }
}
