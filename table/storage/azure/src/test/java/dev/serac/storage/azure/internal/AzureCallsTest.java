package dev.serac.storage.azure.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import dev.serac.core.internal.storage.remote.StoreSettings;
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
class AzureCallsTest {
    private static final AzureCalls CALLS = new AzureCalls();
    private static final Map<String, String> SIGNATURE = Map.of("adls.sas-token.lake", "sig=hunter2");
    private final List<String> requests = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "404, BlobNotFound, NO_FILE",
        "404, ContainerNotFound, NO_BUCKET",
        "409, BlobAlreadyExists, EXISTS",
        "412, LeaseIdMissing, OTHER",
        "400, InvalidAuthenticationInfo, DENIED",
        "400, Md5Mismatch, PASSING",
        "503, ServerBusy, PASSING"
    })
    void aRefusalHasItsMeaningAndIsNotRetried(int status, String code, Kind kind) throws IOException {
        StoreFailure failure = failureOf(SIGNATURE, status, code);
        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure).hasMessage("HTTP " + status + " " + code).hasNoCause();
        assertThat(requests).singleElement().asString().contains("sig=hunter2");
    }

    @Test
    void aSharedKeySignsTheRequest() throws IOException {
        assertThat(failureOf(
                                Map.of(
                                        "adls.auth.shared-key.account.name",
                                        "lake",
                                        "adls.auth.shared-key.account.key",
                                        "a2V5"),
                                403,
                                "No")
                        .kind())
                .isEqualTo(Kind.DENIED);
        assertThat(requests).singleElement().asString().contains("SharedKey lake:");
    }

    @Test
    void aTokenIsNotSentInTheClear() throws IOException {
        assertThat(failureOf(Map.of("adls.token", "hunter2"), 403, "No")).hasMessageContaining("only over https");
        assertThat(requests).isEmpty();
    }

    @Test
    void anotherAccountsCredentialsAreNotSent() throws IOException {
        assertThat(failureOf(Map.of("adls.sas-token.pond", "sig=hunter2"), 403, "No"))
                .hasMessageContaining("for the account lake");
        assertThat(requests).isEmpty();
    }

    private StoreFailure failureOf(Map<String, String> credentials, int status, String code) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().set("x-ms-error-code", code);
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        try {
            RequestTarget target = new RequestTarget(
                    Location.parse("abfss://c@lake.localhost/f"),
                    new StoreSettings(Map.of(
                            "adls.connection-string.lake",
                            "http://127.0.0.1:" + server.getAddress().getPort() + "/lake")),
                    new StoreSettings(credentials),
                    null);
            return catchThrowableOfType(
                    StoreFailure.class,
                    () -> CALLS.onBlob(
                            target, "f", (blob, context) -> blob.getPropertiesWithResponse(null, null, context)));
        } finally {
            server.stop(0);
        }
    }
}
