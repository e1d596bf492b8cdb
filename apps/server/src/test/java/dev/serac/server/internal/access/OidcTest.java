package dev.serac.server.internal.access;

import static dev.serac.server.internal.Requests.onCatalog;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Level;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With a provider on loopback that serves its discovery document and its keys. */
class OidcTest {
    private final TestClock clock = new TestClock();
    private final AtomicInteger keyFetches = new AtomicInteger();
    private volatile JWK published;
    private volatile boolean down;
    private ECKey key;
    private HttpServer provider;
    private String issuer;
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException, JOSEException {
        key = new ECKeyGenerator(Curve.P_256).keyID("first").generate();
        published = key;
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer = "http://127.0.0.1:" + provider.getAddress().getPort() + "/realm";
        provider.createContext(
                "/realm/.well-known/openid-configuration",
                exchange -> answer(exchange, Json.write(Json.object("issuer", issuer, "jwks_uri", issuer + "/keys"))));
        provider.createContext("/realm/keys", exchange -> {
            keyFetches.incrementAndGet();
            answer(exchange, new JWKSet(published).toString());
        });
        provider.start();
        server = new TestServer(
                folder, new ServerSettings().clock(clock).notices(notice -> {}).oidc(issuer, "serac", "sub"));
        server.principals().addExternal("idp|ann");
        server.principals().grant("idp|ann", onCatalog(Level.READ));
        server.services.signIn().reload();
    }

    @AfterEach
    void stop() {
        server.close();
        provider.stop(0);
    }

    @Test
    void aGoodTokenHasItsPrincipalsGrantsUntilItExpires() throws JOSEException {
        String token = signed(claims());
        assertThat(status(token)).isEqualTo(200);
        assertThat(server.send("DELETE", "/v1/namespaces/a", null, TestServer.bearer(token))
                        .status())
                .isEqualTo(403);
        clock.advance(Duration.ofMinutes(12));
        assertThat(status(token)).isEqualTo(401);
    }

    @Test
    void everyOtherTokenIsRefused() throws JOSEException {
        ECKey impostor = new ECKeyGenerator(Curve.P_256).keyID("first").generate();
        for (String token : List.of(
                signed(claims().issuer(issuer + "2")),
                signed(claims().audience("another-service")),
                signed(claims().audience(List.of())),
                signed(claims().expirationTime(null)),
                signed(claims().subject(null)),
                signed(claims().notBeforeTime(in(Duration.ofMinutes(5)))),
                signed(claims(), JWSAlgorithm.ES256, "first", new ECDSASigner(impostor)),
                signed(
                        claims(),
                        JWSAlgorithm.HS256,
                        "first",
                        new MACSigner(key.toPublicKey().getEncoded())),
                new PlainJWT(claims().build()).serialize(),
                "bnVsbA.bnVsbA.bnVsbA",
                "e30.e30.e30.e30.e30",
                "not a token")) {
            assertThat(status(token)).as(token).isEqualTo(401);
        }
    }

    @Test
    void aNameAtTheProviderIsNotAPrincipalWithASecret() throws JOSEException {
        String[] etl = server.signIn("etl", onCatalog(Level.ADMIN));
        assertThat(server.get("/v1/namespaces", etl).status()).isEqualTo(200);
        assertThat(status(signed(claims().subject("etl")))).isEqualTo(403);
        assertThat(status(signed(claims().subject("stranger")))).isEqualTo(403);
        assertThat(server.token("idp%7Cann", "").status()).isEqualTo(401);
    }

    @Test
    void aNewKeyIsFetchedAndMadeUpOnesDoNotFloodTheProvider() throws JOSEException {
        String old = signed(claims());
        assertThat(status(old)).isEqualTo(200);
        RSAKey next = new RSAKeyGenerator(2048).keyID("second").generate();
        published = next;
        assertThat(status(signed(claims(), JWSAlgorithm.RS256, "second", new RSASSASigner(next))))
                .isEqualTo(200);
        assertThat(status(old)).isEqualTo(401);
        for (int i = 0; i < 40; i++) {
            assertThat(status(signed(claims(), JWSAlgorithm.ES256, "made-up" + i, new ECDSASigner(key))))
                    .isEqualTo(401);
        }
        assertThat(keyFetches).hasValueLessThan(20);
    }

    @Test
    void aProviderThatIsDownIsAskedAgainLater() throws JOSEException {
        down = true;
        assertThat(status(signed(claims()))).isEqualTo(503);
        down = false;
        clock.advance(Duration.ofSeconds(6));
        assertThat(status(signed(claims()))).isEqualTo(200);
        down = true;
        assertThat(status(signed(claims()))).isEqualTo(200);
    }

    @Test
    void keysAreNotFetchedInTheClear() {
        assertThatThrownBy(() -> new ServerSettings().oidc("http://login.example", "serac", "sub"))
                .hasMessageContaining("https");
    }

    private JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .issuer(issuer)
                .audience(List.of("account", "serac"))
                .subject("idp|ann")
                .expirationTime(in(Duration.ofMinutes(10)));
    }

    private Date in(Duration time) {
        return Date.from(clock.instant().plus(time));
    }

    private String signed(JWTClaimsSet.Builder claims) throws JOSEException {
        return signed(claims, JWSAlgorithm.ES256, key.getKeyID(), new ECDSASigner(key));
    }

    private static String signed(JWTClaimsSet.Builder claims, JWSAlgorithm algorithm, String keyId, JWSSigner signer)
            throws JOSEException {
        SignedJWT token =
                new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
        token.sign(signer);
        return token.serialize();
    }

    private int status(String token) {
        return server.get("/v1/namespaces", TestServer.bearer(token)).status();
    }

    private void answer(HttpExchange exchange, String json) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(down ? 503 : 200, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }
}
