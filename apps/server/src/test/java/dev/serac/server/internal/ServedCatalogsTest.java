package dev.serac.server.internal;

import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServedCatalogsTest {
    private static final String TABLES = "/v1/namespaces/db/tables";

    @TempDir
    Path folder;

    @Test
    void theOperatorsOtherCatalogsAndTheirFileAreOutOfReach() throws IOException {
        Path config = Files.writeString(
                Files.createDirectory(folder.resolve("etc")).resolve("config.ini"),
                "[catalog.private]\nuri = jdbc:sqlite:" + folder.resolve("private.db") + "\n");
        try (TestServer server = new TestServer(new SeracBuilder(folder).configFile(config), new ServerSettings())) {
            server.warehouse.execute(
                    "CREATE TABLE db.t (id INT); CREATE TABLE second.db.t (id INT); CREATE TABLE private.db.t (id INT)");
            assertThat(server.services.catalogs().names()).containsExactly("local", "second");
            assertThat(server.get("/v1/private/namespaces").status()).isEqualTo(404);
            String seconds = server.get("/v1/second/namespaces/db/tables/t")
                    .json()
                    .object("metadata")
                    .string("location");
            assertThat(server.send("POST", TABLES, table("u", seconds, Map.of()))
                            .status())
                    .isEqualTo(403);
            assertThat(server.send("POST", TABLES, table("u", folder + "/etc", Map.of()))
                            .status())
                    .isEqualTo(403);
        }
    }

    @Test
    void aTableOfARestCatalogIsConfinedToItsFoldersToo() {
        try (TestServer origin = new TestServer(folder.resolve("origin"))) {
            origin.warehouse.execute("CREATE TABLE db.t (id INT)");
            SeracBuilder remote = new SeracBuilder(folder.resolve("front"))
                    .property("uri", origin.server.uri().toString());
            try (TestServer front = new TestServer(remote, new ServerSettings())) {
                Catalog catalog = front.services.catalogs().get("local");
                TableMetadata table = catalog.findTable(TableName.of("db", "t")).orElseThrow();
                Storage storage = front.services.confinement().storageOf(catalog, table);
                assertThat(storage.read(table.fileLocation())).isNotEmpty();
                assertThatThrownBy(() -> storage.read(folder + "/origin/catalog.db"))
                        .isInstanceOf(LocationRefusedException.class);
                assertThat(front.get("/metrics", front.signIn("ann")).status()).isEqualTo(200);
            }
        }
    }

    @Test
    void aReadOnlyServerSignsInAndChangesNothing() {
        String secret;
        try (TestServer server = new TestServer(folder)) {
            server.warehouse.execute("CREATE TABLE db.t (id INT)");
            secret = server.principals().add("root");
            server.principals().grant("root", onCatalog(Level.ADMIN));
        }
        try (TestServer server = new TestServer(new SeracBuilder(folder).readOnly(true), new ServerSettings())) {
            String[] root =
                    TestServer.bearer(server.token("root", secret).json().string("access_token"));
            assertThat(server.get(TABLES + "/t", root).status()).isEqualTo(200);
            assertThat(server.send("POST", TABLES, table("u"), root).errorMessage())
                    .contains("read-only");
            assertThat(server.send("DELETE", TABLES + "/t", null, root).errorMessage())
                    .contains("read-only");
        }
    }
}
