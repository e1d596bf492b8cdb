package dev.serac.server.internal;

import static dev.serac.server.internal.Requests.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.reply.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListeningTest {
    private static final Executor OWN_THREAD = work -> new Thread(work).start();

    @TempDir
    Path folder;

    @Test
    void servesHttpsFromPemFiles() throws Exception {
        KeyStore store = selfSigned();
        Path certificate =
                pem("cert.pem", "CERTIFICATE", store.getCertificate("test").getEncoded());
        byte[] secret = store.getKey("test", "secret".toCharArray()).getEncoded();
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (TestServer server =
                new TestServer(folder, new ServerSettings().tls(certificate, pem("key.pem", "PRIVATE KEY", secret)))) {
            URI config = URI.create(server.server.uri() + "/v1/config");
            assertThat(config).hasScheme("https");
            assertThat(HttpClient.newBuilder()
                            .sslContext(context)
                            .build()
                            .send(HttpRequest.newBuilder(config).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("endpoints");
        }

        byte[] another = KeyPairGenerator.getInstance("EC")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        refused(certificate, pem("other.pem", "PRIVATE KEY", another), "is not the key of");
        refused(certificate, pem("old.pem", "EC PRIVATE KEY", secret), "openssl pkcs8");
        refused(folder.resolve("key.pem"), certificate, "has no BEGIN CERTIFICATE");
        refused(certificate, folder.resolve("missing.pem"), "Cannot read");
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        try (TestServer first = new TestServer(folder)) {
            int port = first.server.uri().getPort();
            assertThatThrownBy(() -> new TestServer(folder, new ServerSettings().port(port)))
                    .hasMessageContainingAll(":" + port, "--port");
        }
    }

    @Test
    void aStopAnswersTheRequestsUnderWayAndTakesNoMore() throws InterruptedException {
        CountDownLatch entered = new CountDownLatch(1);
        CompletableFuture<String> result = new CompletableFuture<>();
        TestServer server = new TestServer(
                folder,
                new ServerSettings(),
                (routes, services) -> routes.add("GET", "/slow", RequiredAccess.SIGN_IN, call -> {
                    entered.countDown();
                    return Reply.json(List.of(result.join()));
                }));
        CompletableFuture<TestServer.Answer> slow =
                CompletableFuture.supplyAsync(() -> server.get("/slow"), OWN_THREAD);
        entered.await();
        CompletableFuture<Void> stop = CompletableFuture.runAsync(server::close, OWN_THREAD);
        eventually(() -> {
            try {
                return server.get("/ready").status() == 503;
            } catch (UncheckedIOException refused) {
                return true;
            }
        });
        // Longer than idle connections are kept during a stop.
        Thread.sleep(500);
        assertThat(stop).isNotDone();
        result.complete("done");
        assertThat(slow.join().body()).isEqualTo("[\"done\"]");
        stop.join();
    }

    private void refused(Path certificate, Path key, String message) {
        assertThatThrownBy(() -> new TestServer(folder, new ServerSettings().tls(certificate, key)))
                .hasMessageContaining(message);
    }

    private KeyStore selfSigned() throws Exception {
        Path file = folder.resolve("test.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "test",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "secret",
                        "-keystore",
                        file.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(file.toFile(), "secret".toCharArray());
    }

    private Path pem(String name, String kind, byte[] content) throws IOException {
        return Files.writeString(
                folder.resolve(name),
                "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                        + kind + "-----\n");
    }
}
