package dev.serac.core.internal.storage.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.VendedCredentials;
import dev.serac.error.UnsupportedFeatureException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsByPrefixTest {
    private final SettingsByPrefix routes = new SettingsByPrefix(Map.of(
            "client.region", "own",
            "s3.endpoint", "http://127.0.0.1",
            "s3.access-key-id", "own-id",
            "s3.secret-access-key", "own-secret",
            "s3.session-token", "own-token",
            "gcs.oauth2.token", "other-cloud",
            "token", "of-the-catalog"));

    @Test
    void theLongestPrefixWinsOnFolderBoundaries() {
        attach("s3://b/t/", "table");
        attach("s3a://b/t/data", "data");
        assertThat(regionOf("s3://b/t/metadata/f")).isEqualTo("table");
        assertThat(regionOf("s3n://b/t/data/f")).isEqualTo("data");
        assertThat(regionOf("s3://b/t/data2/f")).isEqualTo("table");
        assertThat(regionOf("s3://b/t2/f")).isEqualTo("own");
        attach("s3://b", "bucket");
        attach("s3", "scheme");
        assertThat(regionOf("s3://b/t2/f")).isEqualTo("bucket");
        assertThat(regionOf("s3://b2/t/f")).isEqualTo("scheme");
    }

    @Test
    void thePrefixThatWasLongestUnusedIsForgotten() {
        attach("s3://b/busy", "busy");
        attach("s3://b/idle", "idle");
        for (int i = 1; i < SettingsByPrefix.MOST_PREFIXES; i++) {
            attach("s3://b/" + i, "other");
            assertThat(regionOf("s3://b/busy/f")).isEqualTo("busy");
        }
        assertThat(regionOf("s3://b/idle/f")).isEqualTo("own");
    }

    @Test
    void credentialsComeWholeFromOneSource() {
        Map<String, String> keys = Map.of("s3.access-key-id", "id", "s3.secret-access-key", "secret");
        routes.attach("s3://b/fixed", new Access(keys, null, null));
        routes.attach(
                "s3://b/vended",
                new Access(
                        Map.of("s3.session-token", "x"),
                        new VendedCredentials(keys, Map::of, Clock.systemUTC()),
                        null));
        assertThat(target("s3://b/fixed/f").credentials().values()).isEqualTo(keys);
        assertThat(target("s3://b/vended/f").credentials().values()).isEqualTo(keys);
        assertThat(target("s3://b/vended/f").settings().values()).containsOnlyKeys("client.region", "s3.endpoint");
        assertThat(target("s3://b/other").credentials().values()).hasSize(3);
        assertThat(target("s3://b/other").toString()).doesNotContain("own-");
    }

    @Test
    void whatIsUnsafeToIgnoreIsRefusedByName() {
        Map.of("s3.delete-enabled", "false", "s3.access-grants.enabled", "true", "s3.remote-signing-enabled", "true")
                .forEach((name, value) -> {
                    routes.attach("s3://b", new Access(Map.of(name, value), null, null));
                    assertThatThrownBy(() -> target("s3://b/f")).hasMessageContaining(name);
                });
        routes.attach("s3://b", new Access(Map.of("s3.delete-enabled", "true"), null, null));
        assertThat(regionOf("s3://b/f")).isEqualTo("own");
    }

    @Test
    void aMissingSchemeOrModuleIsNamed(@TempDir Path temp) {
        try (StorageRouter storage = new StorageRouter(Map.of(), temp)) {
            assertThatThrownBy(() -> storage.read("hdfs://node/f"))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("'hdfs://node'");
            assertThatThrownBy(() -> storage.read("wasb://c@a/f"))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("dev.serac:serac-storage-azure");
        }
    }

    private void attach(String prefix, String region) {
        routes.attach(prefix, new Access(Map.of("client.region", region), null, null));
    }

    private String regionOf(String location) {
        return target(location).settings().text("client.region");
    }

    private RequestTarget target(String location) {
        return routes.of(StoreKind.S3, location).target(location);
    }
}
