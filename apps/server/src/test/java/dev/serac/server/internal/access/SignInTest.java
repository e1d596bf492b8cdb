package dev.serac.server.internal.access;

import static dev.serac.server.internal.Requests.eventually;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.TestServer.bearer;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.TestServer.Answer;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
    private static final String NAMESPACES = "/v1/namespaces";

    private final TestClock clock = new TestClock();
    private TestServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void start() {
        server = new TestServer(folder, new ServerSettings().clock(clock).notices(notice -> {}));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void withoutPrincipalsOnlyThisMachineAndNoOtherPageGetsIn() throws IOException {
        assertThat(server.get(NAMESPACES).status()).isEqualTo(200);
        assertThat(folder.resolve("catalog.db")).doesNotExist();
        assertThat(server.get(NAMESPACES, "Origin", server.server.uri().toString())
                        .status())
                .isEqualTo(200);
        for (String origin : new String[] {"http://pages.example", "null", "http://127.0.0.1:1"}) {
            assertThat(server.send("POST", NAMESPACES, "{}", "Origin", origin).status())
                    .isEqualTo(403);
        }
        assertThat(statusAs(server, "localhost:1")).isEqualTo(200);
        assertThat(statusAs(server, "[::1]")).isEqualTo(200);
        assertThat(statusAs(server, "pages.example")).isEqualTo(403);
        assertThat(statusAs(server, "127.0.0.1.pages.example")).isEqualTo(403);

        server.signIn("ann");
        assertThat(statusAs(server, "pages.example")).isEqualTo(401);
    }

    @Test
    void anotherAddressNeedsPrincipalsOrTheExplicitFlag() throws IOException {
        assertThatThrownBy(() -> new TestServer(folder, new ServerSettings().host("0.0.0.0")))
                .hasMessageContaining("--allow-anonymous");
        try (TestServer open = new TestServer(folder, new ServerSettings().allowAnonymous(true))) {
            assertThat(statusAs(open, "catalog.example")).isEqualTo(200);
            assertThat(open.get(NAMESPACES, "Origin", "http://pages.example").status())
                    .isEqualTo(403);
        }
    }

    @Test
    void removingTheLastPrincipalLocksEveryoneOut() {
        String[] ann = server.signIn("ann", onCatalog(Level.READ));
        assertThat(server.get(NAMESPACES, ann).status()).isEqualTo(200);
        server.principals().remove("ann");
        server.services.signIn().reload();
        assertThat(server.get(NAMESPACES, ann).status()).isEqualTo(401);
        assertThat(server.get(NAMESPACES).status()).isEqualTo(401);

        server.signIn("ann", onCatalog(Level.READ));
        assertThat(server.get(NAMESPACES, ann).status()).isEqualTo(401);
    }

    @Test
    void aSecretFitsOnlyItsOwnNameAndIsKeptNowhere() throws IOException {
        String secret = server.principals().add("ann@example.com");
        server.principals().add("bob");
        assertThat(server.token("bob", secret).json().string("error")).isEqualTo("invalid_client");
        assertThat(server.token("ann@example.com", secret + "0").status()).isEqualTo(401);
        assertThat(server.token("ann@example.com", "").status()).isEqualTo(401);
        assertThat(server.token(secret, "ann").status()).isEqualTo(401);
        assertThat(server.get("/v1/config", bearer(secret)).status()).isEqualTo(401);

        Answer granted = post("grant_type=client_credentials&scope=catalog", basic("ann%40example.com:" + secret));
        assertThat(granted.json().longValue("expires_in")).isEqualTo(3600);
        String token = granted.json().string("access_token");
        assertThat(server.get("/v1/config", bearer(token)).status()).isEqualTo(200);
        assertThat(Files.readString(folder.resolve("catalog.db"), ISO_8859_1) + server.auditLines)
                .contains("ann@example.com")
                .doesNotContain(secret, token);
    }

    @Test
    void malformedSignInsGetOAuthErrors() {
        server.principals().add("ann");
        assertThat(post("grant_type=password").json().string("error")).isEqualTo("unsupported_grant_type");
        assertThat(post("grant_type=%").json().string("error")).isEqualTo("invalid_request");
        assertThat(post("grant_type=client_credentials", "Authorization", "Basic !")
                        .status())
                .isEqualTo(401);
        assertThat(post(exchange("a") + "&actor_token=b").json().string("error"))
                .isEqualTo("invalid_request");
        assertThat(post("a".repeat(70_000)).status()).isEqualTo(413);
    }

    @Test
    void aTokenRenewsItselfForADayAndThenNeedsTheSecret() {
        String secret = server.principals().add("ann");
        String first = server.token("ann", secret).json().string("access_token");
        String token = first;
        for (int renewal = 0; renewal < 26; renewal++) {
            clock.advance(Duration.ofMinutes(55));
            token = post(exchange(token), bearer(token)).json().string("access_token");
        }
        assertThat(post(exchange(first)).json().string("error")).isEqualTo("invalid_grant");
        clock.advance(Duration.ofMinutes(55));
        assertThat(server.get("/v1/config", bearer(token)).status()).isEqualTo(200);
        assertThat(post(exchange(token), bearer(token)).json().string("error")).isEqualTo("invalid_grant");
        assertThat(post(exchange(token), basic("ann:" + secret)).status()).isEqualTo(200);
        assertThat(server.warehouse.catalogs().defaultDatabase().query("SELECT * FROM serac_tokens"))
                .hasSize(2);
    }

    @Test
    void serversShareTokensAndFollowARevocation() throws InterruptedException {
        String[] ann = server.signIn("ann", onCatalog(Level.READ));
        try (TestServer second = new TestServer(folder)) {
            assertThat(second.get(NAMESPACES, ann).status()).isEqualTo(200);
            server.principals().revoke("ann", Resource.ofCatalog("local"));
            eventually(() -> second.get(NAMESPACES, ann).status() == 403);
            server.principals().rotate("ann");
            eventually(() -> second.get(NAMESPACES, ann).status() == 401);
        }
    }

    @Test
    void tablesOfALaterReleaseAreRefusedAndLetNobodyIn() throws InterruptedException {
        String[] ann = server.signIn("ann", onCatalog(Level.READ));
        server.warehouse.catalogs().defaultDatabase().update("UPDATE serac_server SET layout_version = 2");
        assertThatThrownBy(() -> new TestServer(folder)).hasMessageContaining("version 2");
        assertThatThrownBy(() -> server.principals().add("bob")).hasMessageContaining("version 2");
        assertThat(server.get("/ready").status()).isEqualTo(503);
        assertThat(server.get("/health").status()).isEqualTo(200);
        eventually(() -> server.get(NAMESPACES, ann).status() == 503);
    }

    private Answer post(String form, String... headers) {
        return server.send("POST", "/v1/oauth/tokens", form, headers);
    }

    private static String exchange(String token) {
        return "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=" + token;
    }

    private static String[] basic(String credential) {
        return new String[] {"Authorization", "Basic " + Base64.getEncoder().encodeToString(credential.getBytes(UTF_8))
        };
    }

    /** The request goes to the loopback port, whatever its Host says. */
    private static int statusAs(TestServer to, String host) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), to.server.uri().getPort())) {
            socket.getOutputStream()
                    .write(("GET /v1/config HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readAllBytes(), UTF_8).split(" ")[1]);
        }
    }
}
