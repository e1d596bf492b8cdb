package dev.serac.interop.user;

import dev.serac.services.Azurite;
import dev.serac.services.Bucket;
import dev.serac.services.GcsStandIn;
import dev.serac.services.Minio;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged product reaches each kind of store with the settings that the page shows. */
class StorageDocsTest {
    @Test
    void theExamplesRun(@TempDir Path folder) {
        Bucket container = Azurite.newContainer();
        String azurite = "adls.connection-string.serac = " + container.endpoint() + "/" + Azurite.ACCOUNT;
        try (GcsStandIn google = new GcsStandIn()) {
            DocPage.of("docs/storage.md")
                    .replacing("s3://acme-lake", Minio.newBucket().location())
                    .env("AWS_ENDPOINT_URL", Minio.endpoint().toString())
                    .env("AWS_ACCESS_KEY_ID", Minio.ACCESS_KEY)
                    .env("AWS_SECRET_ACCESS_KEY", Minio.SECRET_KEY)
                    .env("AWS_EC2_METADATA_DISABLED", "true")
                    .replacing("s3://lake", Minio.newBucket().location())
                    .replacing(
                            "https://minio.example.com:9000", Minio.endpoint().toString())
                    .env("MINIO_USER", Minio.ACCESS_KEY)
                    .env("MINIO_PASSWORD", Minio.SECRET_KEY)
                    .replacing("[catalog.azure]", "[catalog.azure]\n" + azurite)
                    .replacing("lake@", container.name() + "@")
                    .replacing("acme.dfs.core.windows.net", Azurite.HOST)
                    .env("AZURE_SAS", Azurite.sasToken(Instant.now().plusSeconds(3600)))
                    .replacing("[catalog.google]", "[catalog.google]\ngcs.service.host = " + google.endpoint())
                    .replacing("gs://acme-lake", "gs://" + GcsStandIn.BUCKET)
                    .env("GCS_TOKEN", GcsStandIn.TOKEN)
                    .env("NO_GCE_CHECK", "true")
                    .run(getClass(), folder);
        }
    }
}
