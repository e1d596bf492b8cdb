package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.serac.error.SeracException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Catalogs from a file and the environment. */
class ConfigurationTest {
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path folder;

    @Test
    void oneQueryJoinsCatalogsAndABrokenOneStopsOnlyItself() throws IOException {
        try (Serac serac = configured("""
                # Paths start at this file's folder.
                default-catalog = sales
                [catalog.sales]
                uri = jdbc:sqlite:sales.db
                warehouse = "sales tables"
                [catalog.old]
                type = hive
                """).open()) {
            serac.execute("CREATE TABLE db.orders AS SELECT 1 AS id, 10 AS amount;"
                    + " CREATE NAMESPACE db2; CREATE TABLE SALES.db2.t (id INT)");
            assertThatThrownBy(() -> serac.execute("SELECT * FROM old.db.t"))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContainingAll("old", "'hive'", "REST");
        }
        try (Serac serac =
                builder().configFile(folder.resolve("c.ini")).catalog("local").open()) {
            serac.execute("CREATE TABLE db.names AS SELECT 1 AS id, 'ann' AS name");
            assertThat(texts(serac, "SELECT name || amount FROM sales.db.orders JOIN local.db.names USING (id)"))
                    .containsExactly("ann10");
            assertThat(texts(serac, "SHOW CATALOGS")).containsExactly("local", "old", "sales");
            assertThat(serac.table("sales.db.orders").location()).contains(folder + "/sales tables/db/");
        }
        assertThat(folder.resolve("sales.db")).exists();
    }

    @Test
    void propertiesWinOverVariablesAndThoseOverTheFile() throws IOException {
        Files.createDirectories(folder.resolve(".config/serac"));
        Files.writeString(folder.resolve(".config/serac/config.ini"), """
                [catalog.My-Lake]
                s3.endpoint = from-file
                s3.region = from-file
                s3.access-key-id = from-file
                s3.secret-access-key = a\\b${env:KEY}#$c
                """);
        variables.putAll(Map.of(
                "HOME", folder.toString(),
                "KEY", "${env:HOME}",
                "SERAC_DEFAULT_CATALOG", "my-lake",
                "SERAC_CATALOG__MY_LAKE__S3__ACCESS_KEY_ID", "from-variable",
                "SERAC_CATALOG__MY_LAKE__S3__REGION", "from-variable",
                "SERAC_CATALOG__OTHER__TYPE", "jdbc"));
        try (Warehouse serac =
                builder().configFromEnvironment().property("s3.region", "given").open()) {
            assertThat(serac.catalogs().names()).containsExactly("My-Lake", "other");
            assertThat(serac.catalogs().properties("My-Lake"))
                    .isEqualTo(Map.of(
                            "s3.endpoint", "from-file",
                            "s3.region", "given",
                            "s3.access-key-id", "from-variable",
                            "s3.secret-access-key", "a\\b${env:HOME}#$c"));
            assertThat(serac.catalogs().properties("other")).containsOnlyKeys("type");
        }
        try (Warehouse unasked = builder().open()) {
            assertThat(unasked.catalogs().names()).containsExactly("local");
        }
    }

    @Test
    void readsValuesAsPeopleTypeAndPasteThem() throws IOException {
        try (Warehouse serac = configured("""
                Default-Catalog = c
                \u00a0[catalog.c]
                s3.region\u00a0=\u00a0pasted\u00a0
                s3.access-key-id = 'single'
                s3.secret-access-key = "a #b"
                """).open()) {
            assertThat(serac.catalogs().properties(serac.catalogs().defaultName()))
                    .isEqualTo(Map.of(
                            "s3.region", "pasted", "s3.access-key-id", "single", "s3.secret-access-key", "a #b"));
        }
    }

    @Test
    void aCatalogMayHaveAnotherNameInItsDatabase() throws IOException {
        try (Serac serac = configured("[catalog.alias]\ncatalog-name = local").open()) {
            serac.execute("CREATE TABLE db.t AS SELECT 'x' AS a");
            assertThat(texts(serac, "SELECT a FROM alias.db.t")).containsExactly("x");
        }
    }

    @Test
    void aMistypedCatalogMakesNoLocalOneBesideADefinedOne() throws IOException {
        try (Serac serac = configured("[catalog.prod]\nuri = jdbc:sqlite:prod.db")
                .catalog("prod")
                .open()) {
            serac.execute("CREATE TABLE prdo.db.t (a INT)");
            assertThat(texts(serac, "SHOW CATALOGS")).containsExactly("prod");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [catalog.c];hunter2                                     | Line 2 of
            [c]                                                     | [catalog.NAME]
            token = hunter2                                         | out of place
            [catalog.c];token = a;token = hunter2                   | Line 3 of
            [catalog.c];[catalog.c]                                 | again
            default-catalog = prdo;[catalog.prod]                   | The nearest match is 'prod'
            [catalog.c];s3.endpiont = hunter2                       | The nearest match is 's3.endpoint'
            [catalog.c];xHunter2/hunter2==                          | key is no name
            [catalog.c];jdbc.password = ${env:UNSET}                | 'jdbc.password' of the catalog c needs the environment variable UNSET
            [catalog.c];token = hunter2  # checked                  | seems to end in a comment
            [catalog.c];token = "hunter2" # checked                 | seems to end in a comment
            [catalog.c];catalog-name =                              | 'catalog-name' of the catalog c is empty
            [catalog.c];warehouse =                                 | 'warehouse' of the catalog c is empty
            [catalog.c];type = glue                                 | rest.signing-name=glue
            [catalog.c];type = hadoop                               | iceberg.
            [catalog.c];uri = thrift://hunter2@ADDRESS              | 'hive'
            [catalog.c];catalog-impl = org.apache.iceberg.nessie.NessieCatalog | 19120/iceberg
            [catalog.c];uri = jdbc:mysql://ADDRESS/d?password=hunter2| 'mysql'
            [catalog.c];uri = hunter2                               | 'uri' of the catalog c must be
            [catalog.c];uri = jdbc:postgresql://ADDRESS/d           | 'warehouse' of the catalog c
            [catalog.c];warehouse = w;uri = jdbc:postgresql://u:hunter2/x@ADDRESS/d     | jdbc:postgresql://HOST:PORT/DATABASE
            """)
    void aMistakeIsNamedAndNoSecretQuoted(String lines, String expected) throws IOException {
        String stopped;
        try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            stopped = "127.0.0.1:" + own.getLocalPort();
        }
        SeracBuilder builder = configured(lines.replace(';', '\n').replace("ADDRESS", stopped));
        SeracException failure = catchThrowableOfType(SeracException.class, () -> {
            try (Serac serac = builder.open()) {
                serac.execute("SHOW TABLES IN c.db");
            }
        });
        assertThat(failure).hasMessageContaining(expected).hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "s3://bucket/lake, --conf warehouse=s3://",
        "https://host/api, --conf uri=https://",
        "jdbc:postgresql://host/db?password=hunter2, --conf uri=jdbc:postgresql://",
        "file:///data, plain path"
    })
    void aUrlIsNoWarehouseFolder(String url, String remedy) {
        assertThatThrownBy(() -> Serac.open(Path.of(url)))
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("hunter2");
    }

    private SeracBuilder builder() {
        return new SeracBuilder(folder.resolve("warehouse"))
                .variables(variables)
                .notices(notice -> {});
    }

    private SeracBuilder configured(String text) throws IOException {
        return builder().configFile(Files.writeString(folder.resolve("c.ini"), text));
    }

    private static List<String> texts(Serac serac, String query) {
        return serac.sql(query).toList().stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }
}
