package dev.serac.server.internal.access;

import static dev.serac.server.internal.Requests.commit;
import static dev.serac.server.internal.Requests.identifier;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.onNamespace;
import static dev.serac.server.internal.Requests.onTable;
import static dev.serac.server.internal.Requests.setProperty;
import static dev.serac.server.internal.Requests.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantsTest {
    private static final String SALES = "/v1/namespaces/sales/tables";

    private TestServer server;
    private String[] root;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new TestServer(folder);
        for (String name : List.of("sales.orders", "sales.secret", "local.sales.eu.orders", "hr.wages")) {
            server.warehouse.execute("CREATE TABLE " + name + " (id INT)");
        }
        root = server.signIn("root", onCatalog(Level.ADMIN));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void listsAndErrorsShowOnlyWhatIsGranted() {
        String[] ann = server.signIn("ann", onTable(Level.READ, "sales", "orders"));
        assertThat(server.get("/v1/namespaces", ann).body()).contains("sales").doesNotContain("hr");
        assertThat(server.get("/v1/namespaces?parent=sales", ann).body()).doesNotContain("eu");
        assertThat(server.get("/v1/namespaces?parent=hr", ann).status())
                .isEqualTo(server.get("/v1/namespaces?parent=nowhere", ann).status());
        assertThat(server.get(SALES, ann).body()).contains("orders").doesNotContain("secret");
        assertThat(server.get(SALES + "/orders", ann).status()).isEqualTo(200);
        assertThat(server.get(SALES + "/secret", ann).status()).isEqualTo(403);
        assertThat(server.get(SALES + "/missing", ann).status()).isEqualTo(403);
    }

    @Test
    void aNamespacesGrantReachesInwardOnly() {
        String[] outer = server.signIn("outer", onNamespace(Level.WRITE, "sales"));
        String[] inner = server.signIn("inner", onNamespace(Level.WRITE, "sales", "eu"));
        Object change = commit(setProperty("a", "b"));
        assertThat(server.send("POST", "/v1/namespaces/sales%1Feu/tables/orders", change, outer)
                        .status())
                .isEqualTo(200);
        assertThat(server.send("POST", SALES + "/orders", change, inner).status())
                .isEqualTo(403);
    }

    @Test
    void aDottedNameIsNoWayIntoANestedNamespace() {
        String[] ann = server.signIn("ann", onNamespace(Level.ADMIN, "sales.eu"));
        assertThat(server.get("/v1/namespaces/sales.eu/tables/orders", ann).status())
                .isEqualTo(404);
    }

    @Test
    void grantsFollowARenameAndEndWithADrop() {
        String[] ann =
                server.signIn("ann", onTable(Level.READ, "sales", "orders"), onTable(Level.ADMIN, "sales", "old"));
        assertThat(rename("sales", "orders", "sales", "secret", root)).isEqualTo(409);
        assertThat(server.get(SALES + "/orders", ann).status()).isEqualTo(200);

        assertThat(rename("sales", "orders", "sales", "old", root)).isEqualTo(204);
        assertThat(rename("sales", "secret", "sales", "orders", root)).isEqualTo(204);
        assertThat(server.get(SALES + "/old", ann).status()).isEqualTo(200);
        assertThat(server.get(SALES + "/orders", ann).status()).isEqualTo(403);
        assertThat(server.send("DELETE", SALES + "/old", null, ann).status()).isEqualTo(403);

        assertThat(server.send("DELETE", SALES + "/old", null, root).status()).isEqualTo(204);
        assertThat(server.send("POST", SALES, table("old"), root).status()).isEqualTo(200);
        assertThat(server.get(SALES + "/old", ann).status()).isEqualTo(403);
    }

    @Test
    void grantsFollowStatementsThatPassTheServerToo() {
        server.warehouse.execute("CREATE NAMESPACE lab");
        server.signIn(
                "ann",
                onTable(Level.READ, "sales", "orders"),
                onTable(Level.READ, "hr", "wages"),
                onNamespace(Level.READ, "lab"));
        for (String statement :
                List.of("ALTER TABLE sales.orders RENAME TO sales.old", "DROP TABLE hr.wages", "DROP NAMESPACE lab")) {
            server.warehouse.execute(statement);
        }
        assertThat(server.principals().all().get(0).grants()).containsExactly(onTable(Level.READ, "sales", "old"));
    }

    @Test
    void aNewTableGetsNoGrantOfOneThatAnotherEngineDropped() {
        server.signIn("ann", onTable(Level.READ, "hr", "wages"));
        server.warehouse.catalogs().defaultDatabase().update("DELETE FROM iceberg_tables WHERE table_name = 'wages'");
        server.warehouse.execute("CREATE TABLE hr.wages (id INT)");
        assertThat(server.principals().all().get(0).grants()).isEmpty();
    }

    @Test
    void aDroppedNamespaceTakesItsGrantsAlong() {
        String[] ann = server.signIn("ann", onNamespace(Level.ADMIN, "lab"));
        Object lab = Json.object("namespace", List.of("lab"));
        assertThat(server.send("POST", "/v1/namespaces", lab, ann).status()).isEqualTo(200);
        assertThat(server.send("DELETE", "/v1/namespaces/lab", null, ann).status())
                .isEqualTo(204);
        assertThat(server.send("POST", "/v1/namespaces", lab, ann).status()).isEqualTo(403);
    }

    @Test
    void aRenameNeedsBothEnds() {
        String[] ann = server.signIn("ann", onNamespace(Level.ADMIN, "sales"), onNamespace(Level.READ, "hr"));
        assertThat(rename("sales", "orders", "hr", "orders", ann)).isEqualTo(403);
        assertThat(rename("hr", "wages", "sales", "wages", ann)).isEqualTo(403);
    }

    @Test
    void aTransactionNeedsEveryTable() {
        String[] ann = server.signIn("ann", onTable(Level.WRITE, "sales", "orders"), onNamespace(Level.READ, "sales"));
        Object both = Json.object("table-changes", List.of(change("orders"), change("secret")));
        assertThat(server.send("POST", "/v1/transactions/commit", both, ann).status())
                .isEqualTo(403);
        assertThat(server.get(SALES + "/orders", ann).body()).doesNotContain("touched");
        assertThat(server.auditLines)
                .anyMatch(line -> line.contains("\"principal\":\"ann\"") && line.contains("local.sales.secret"));
    }

    @Test
    void aGrantOnANameDoesNotCreateItsTable() {
        String[] ann = server.signIn("ann", onTable(Level.WRITE, "sales", "next"));
        Object create = Json.object("requirements", List.of(Map.of("type", "assert-create")), "updates", List.of());
        assertThat(server.send("POST", SALES + "/next", create, ann).status()).isEqualTo(403);
    }

    private static Object change(String name) {
        Map<String, Object> change = commit(setProperty("touched", "yes"));
        change.put("identifier", identifier("sales", name));
        return change;
    }

    private int rename(String namespace, String name, String toNamespace, String toName, String[] caller) {
        Object names =
                Json.object("source", identifier(namespace, name), "destination", identifier(toNamespace, toName));
        return server.send("POST", "/v1/tables/rename", names, caller).status();
    }
}
