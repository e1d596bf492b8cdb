package dev.serac.interop.access;

import static dev.serac.server.internal.Requests.eventually;
import static dev.serac.server.internal.Requests.identifier;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.onTable;
import static dev.serac.server.internal.Requests.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.format.internal.json.Json;
import dev.serac.internal.SeracBuilder;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Level;
import dev.serac.services.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers on one PostgreSQL database, and Apache Iceberg's client. */
class SharedSignInTest {
    private static final String TABLES = "/v1/namespaces/db/tables";
    private static final TableIdentifier TABLE = TableIdentifier.of("db", "t");

    private final Postgres.Database database = Postgres.newDatabase();

    @TempDir
    Path folder;

    @Test
    void twoServersShareTokensGrantsAndFolders() throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (TestServer one = serve(new ServerSettings());
                TestServer two = serve(new ServerSettings())) {
            one.warehouse.execute("CREATE TABLE db.t (id INT)");
            String[] root = one.signIn("root", onCatalog(Level.ADMIN));
            String[] ann = one.signIn("ann", onTable(Level.READ, "db", "t"));
            eventually(() -> two.get(TABLES + "/t").status() == 401);
            assertThat(two.get(TABLES + "/t", ann).status()).isEqualTo(200);

            Object names = Json.object("source", identifier("db", "t"), "destination", identifier("db", "u"));
            assertThat(one.send("POST", "/v1/tables/rename", names, root).status())
                    .isEqualTo(204);
            eventually(() -> two.get(TABLES + "/u", ann).status() == 200);
            one.principals().remove("ann");
            eventually(() -> two.get(TABLES + "/u", ann).status() == 401);

            List<CompletableFuture<Integer>> statuses = IntStream.range(0, 8)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> (i % 2 == 0 ? one : two)
                                    .send(
                                            "POST",
                                            TABLES,
                                            table("t" + i, folder + "/wanted" + "/in".repeat(i), Map.of()),
                                            root)
                                    .status(),
                            threads))
                    .toList();
            assertThat(statuses.stream().map(CompletableFuture::join))
                    .containsOnly(200, 403)
                    .containsOnlyOnce(200);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void theJavaClientRenewsItsTokenAlsoBeyondADay() throws IOException, InterruptedException {
        TestClock clock = new TestClock();
        try (TestServer server = serve(new ServerSettings().clock(clock).tokenLifetime(Duration.ofSeconds(3)))) {
            server.warehouse.execute("CREATE TABLE db.t (id INT)");
            String secret = server.principals().add("ann");
            server.principals().grant("ann", onTable(Level.READ, "db", "t"));
            assertThatThrownBy(() -> connect(server, "ann:wrong").close()).isInstanceOf(NotAuthorizedException.class);
            try (RESTCatalog catalog = connect(server, "ann:" + secret)) {
                assertThatThrownBy(() -> catalog.dropTable(TABLE, false)).isInstanceOf(ForbiddenException.class);
                long atFirst = tokensIssuedBy(server);
                eventually(() -> tokensIssuedBy(server) >= atFirst + 2);
                eventually(() -> loads(catalog));
                clock.advance(Duration.ofDays(2));
                assertThat(loads(catalog)).isFalse();
                eventually(() -> loads(catalog));
            }
        }
    }

    private TestServer serve(ServerSettings settings) {
        SeracBuilder warehouse = new SeracBuilder(folder).property("warehouse", folder.toString());
        database.properties().forEach(warehouse::property);
        return new TestServer(warehouse, settings);
    }

    private static long tokensIssuedBy(TestServer server) {
        return server.auditLines.stream()
                .filter(line -> line.contains("\"status\":200,\"client\":\"ann\""))
                .count();
    }

    private static boolean loads(RESTCatalog catalog) {
        try {
            return catalog.loadTable(TABLE).schema().findField("id") != null;
        } catch (NotAuthorizedException expired) {
            return false;
        }
    }

    private static RESTCatalog connect(TestServer server, String credential) {
        RESTCatalog catalog = new RESTCatalog();
        catalog.initialize(
                "serac",
                Map.of(
                        "uri",
                        server.server.uri().toString(),
                        "credential",
                        credential,
                        "io-impl",
                        "org.apache.iceberg.inmemory.InMemoryFileIO"));
        return catalog;
    }
}
