package dev.serac.explorer.internal;

import static dev.serac.server.internal.Requests.commit;
import static dev.serac.server.internal.Requests.identifier;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.onNamespace;
import static dev.serac.server.internal.Requests.onTable;
import static dev.serac.server.internal.Requests.setProperty;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.TestServer.Answer;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.http.RequestBody;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks the server's own table of routes, so a route that is added later is tried too. */
class EveryRouteTest {
    private static final TestClock CLOCK = new TestClock();
    private static TestServer server;
    private static String[] expired;
    private static String[] admin;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = new TestServer(folder, new ServerSettings().clock(CLOCK), Explorer::addTo);
        server.warehouse.execute("CREATE TABLE payroll.wages (id INT)");
        server.warehouse.execute("CREATE TABLE other.t (id INT)");
        expired = server.signIn("late", onCatalog(Level.ADMIN));
        CLOCK.advance(Duration.ofMinutes(61));
        admin = server.signIn("root", onCatalog(Level.ADMIN));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void onlyTheseRoutesAreOpen() {
        assertThat(routes(RequiredAccess.Kind.NOTHING).map(Route::toString))
                .allMatch(
                        route -> route.matches("GET /(health|ready)|POST /v1/oauth/tokens|GET /(explorer/assets/.*)?"));
        assertThat(routes(RequiredAccess.Kind.SIGN_IN).map(Route::toString))
                .allMatch(route -> route.matches("GET /(metrics|v1/config)|\\w+ /explorer/.*/(session|tasks/.*)"));
    }

    @Test
    void noTokenAndBadTokensGetNowhere() {
        List<String[]> strangers = List.of(
                new String[0],
                expired,
                TestServer.bearer("serac_token_" + "0".repeat(64)),
                TestServer.bearer(admin[1].substring("Bearer ".length()).toUpperCase(Locale.ROOT)),
                new String[] {"Authorization", "Basic cm9vdDo="});
        List<Route> guarded = routes(
                        RequiredAccess.Kind.SIGN_IN,
                        RequiredAccess.Kind.SIGHT,
                        RequiredAccess.Kind.ON_PATH,
                        RequiredAccess.Kind.ASKED)
                .toList();
        assertThat(guarded).hasSizeGreaterThan(30);
        for (Route route : guarded) {
            for (String[] stranger : strangers) {
                Answer answer = send(route, body(), stranger);
                assertThat(answer.status()).as(route.toString()).isEqualTo(401);
                assertThat(answer.headers().firstValue("WWW-Authenticate")).isPresent();
            }
        }
    }

    @Test
    void aGrantElsewhereOrTooWeakIsRefused() {
        String[] nothing = server.signIn("nothing");
        String[] elsewhere = server.signIn(
                "elsewhere",
                onNamespace(Level.ADMIN, "other"),
                onNamespace(Level.ADMIN, "pay"),
                onTable(Level.ADMIN, "other", "wages"));
        Map<Level, String[]> oneTooLow = Map.of(
                Level.READ, nothing,
                Level.WRITE, server.signIn("reader", onCatalog(Level.READ), onNamespace(Level.ADMIN, "other")),
                Level.ADMIN, server.signIn("writer", onCatalog(Level.WRITE), onNamespace(Level.ADMIN, "other")));
        routes(RequiredAccess.Kind.SIGHT, RequiredAccess.Kind.ON_PATH, RequiredAccess.Kind.ASKED)
                .forEach(route -> {
                    assertThat(send(route, body(), nothing).status())
                            .as(route.toString())
                            .isEqualTo(403);
                    if (route.template().contains("{namespace}")
                            || (route.template().startsWith("/v1")
                                    && route.need().kind() == RequiredAccess.Kind.ASKED)) {
                        assertThat(send(route, body(), elsewhere).status())
                                .as(route.toString())
                                .isEqualTo(403);
                        assertThat(send(
                                                route,
                                                body(),
                                                oneTooLow.get(route.need().level()))
                                        .status())
                                .as(route.toString())
                                .isEqualTo(403);
                    }
                });
        assertThat(server.get("/v1/namespaces/payroll/tables/wages", admin).status())
                .isEqualTo(200);
    }

    @Test
    void whatChangesTheCatalogNeedsMoreThanRead() {
        assertThat(server.server.routes())
                .filteredOn(route -> route.template().startsWith("/v1/{prefix}")
                        && !route.method().matches("GET|HEAD"))
                .filteredOn(route -> !route.template().matches(".*/(plan|plan/.*|tasks|metrics)"))
                .isNotEmpty()
                .allMatch(route -> route.need().level().includes(Level.WRITE));
    }

    @Test
    void thoseWhoOnlySignedInLearnNoName() {
        String[] nothing = server.signIn("curious");
        routes(RequiredAccess.Kind.SIGN_IN)
                .filter(route -> !route.template().contains("{"))
                .forEach(route -> assertThat(send(route, body(), nothing).body())
                        .as(route.toString())
                        .doesNotContain("payroll", "wages"));
    }

    @Test
    void noMalformedBodyIsAFault() {
        List<String> bodies = List.of(
                "",
                "{",
                "[]",
                "{}",
                "{\"a\":".repeat(RequestBody.MAX_DEPTH + 1) + 1 + "}".repeat(RequestBody.MAX_DEPTH + 1),
                "{\"name\":1,\"namespace\":{},\"updates\":[1],\"requirements\":7,\"source\":[],\"table-changes\":[{}],\"filter\":[],\"sql\":0}");
        server.server.routes().stream()
                .filter(route ->
                        route.method().equals("POST") && !route.template().endsWith("unregister"))
                .forEach(route -> bodies.forEach(
                        body -> assertThat(send(route, body, admin).status())
                                .as(route + " " + body)
                                .isLessThan(500)));
    }

    private static Stream<Route> routes(RequiredAccess.Kind... kinds) {
        return server.server.routes().stream()
                .filter(route -> List.of(kinds).contains(route.need().kind()));
    }

    /** It names payroll.wages in every way that a route looks for. */
    private static Object body() {
        Map<String, Object> change = commit(setProperty("a", "b"));
        change.put("identifier", identifier("payroll", "wages"));
        return Json.object(
                "namespace", List.of("payroll", "inner"),
                "source", identifier("payroll", "wages"),
                "destination", identifier("other", "stolen"),
                "table-changes", List.of(change));
    }

    private static Answer send(Route route, Object body, String[] headers) {
        String path = route.template()
                .replaceAll("\\{(prefix|catalog)}", "local")
                .replace("{namespace}", "payroll")
                .replaceAll("\\{(table|view)}", "wages")
                .replaceAll("\\{[^}]*}", "1");
        return server.send(route.method(), path, route.method().matches("GET|HEAD|DELETE") ? null : body, headers);
    }
}
