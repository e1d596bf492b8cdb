package dev.serac.interop.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.services.FaultyProxy;
import dev.serac.services.GcsStandIn;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GcsOverHttpTest extends RemoteStorageContract {
    private final GcsStandIn server = new GcsStandIn();

    @AfterEach
    void stop() {
        server.close();
    }

    @Override
    URI newBucket() {
        root = "gs://" + GcsStandIn.BUCKET;
        return server.endpoint();
    }

    @Override
    Map<String, String> propertiesThrough(FaultyProxy proxy) {
        return Map.of("gcs.service.host", proxy.endpoint().toString(), "gcs.oauth2.token", GcsStandIn.TOKEN);
    }

    @Override
    Map<String, String> wrongCredentials() {
        return Map.of("gcs.oauth2.token", "a-wrong-token");
    }

    @Override
    String missingBucket() {
        return "gs://missing";
    }

    @Override
    String endpointProperty() {
        return "gcs.service.host";
    }

    @Override
    boolean finishesUpload(FaultyProxy.Request request) {
        return request.headers().getOrDefault("content-range", "").endsWith("/" + LARGE.length);
    }

    @Test
    void theKeyAndThePayerGoWithEachRequestForBytes() throws IOException {
        String key = Base64.getEncoder().encodeToString(new byte[32]);
        reopen(Map.of("gcs.encryption-key", key, "gcs.user-project", "payer"));
        String file = create("file", "text");
        storage.read(file);
        storage.read(file, 1, 2);
        storage.put(staged(LARGE), root + "/large");
        assertThat(proxy.exchanges(request -> !request.query().contains("upload_id")))
                .hasSize(4)
                .allSatisfy(exchange -> {
                    assertThat(exchange.request().headers()).containsEntry("x-goog-encryption-key", key);
                    assertThat(exchange.request().query()).contains("userProject=payer");
                });
    }
}
