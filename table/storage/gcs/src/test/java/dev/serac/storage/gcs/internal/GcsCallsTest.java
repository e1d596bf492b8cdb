package dev.serac.storage.gcs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.cloud.storage.StorageOptions;
import com.sun.net.httpserver.HttpServer;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a server on loopback that refuses everything. */
class GcsCallsTest {
    private static final Map<String, String> TOKEN = Map.of("gcs.oauth2.token", "hunter2");
    private final GcsCalls calls = new GcsCalls(StorageOptions::http);
    private final List<String> signIns = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "404, No such object, NO_FILE",
        "404, The specified bucket does not exist., NO_BUCKET",
        "403, No, DENIED",
        "410, Gone, PASSING",
        "412, Taken, EXISTS",
        "503, Busy, PASSING"
    })
    void aRefusalHasItsMeaningAndIsNotRetried(int status, String words, Kind kind) throws IOException {
        StoreFailure failure = (StoreFailure) failureOf(TOKEN, status, words);
        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure)
                .hasMessageContaining(words)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
        assertThat(signIns).containsExactly("Bearer hunter2");
    }

    @Test
    void aTokenIsForItsOwnCallAlone() throws IOException {
        assertThat(failureOf(TOKEN, 403, "No")).isInstanceOf(StoreFailure.class);
        assertThat(failureOf(Map.of("gcs.no-auth", "true"), 403, "No")).isInstanceOf(StoreFailure.class);
        assertThat(signIns).containsExactly("Bearer hunter2", null);
    }

    @Test
    void aTokenAndNoSignInAreRefusedTogether() throws IOException {
        assertThat(failureOf(Map.of("gcs.no-auth", "true", "gcs.oauth2.token", "hunter2"), 403, "No"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("gcs.no-auth");
        assertThat(signIns).isEmpty();
    }

    private RuntimeException failureOf(Map<String, String> credentials, int status, String words) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            signIns.add(exchange.getRequestHeaders().getFirst("Authorization"));
            byte[] body = ("{\"error\": {\"code\": " + status + ", \"message\": \"" + words + "\"}}").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            RequestTarget target = new RequestTarget(
                    Location.parse("gs://b/f"),
                    new StoreSettings(Map.of(
                            "gcs.service.host",
                            "http://127.0.0.1:" + server.getAddress().getPort())),
                    new StoreSettings(credentials),
                    null);
            return catchThrowableOfType(
                    RuntimeException.class, () -> calls.make(target, client -> client.readAllBytes("b", "f")));
        } finally {
            server.stop(0);
        }
    }
}
