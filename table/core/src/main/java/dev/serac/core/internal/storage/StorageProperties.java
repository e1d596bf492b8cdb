package dev.serac.core.internal.storage;

import dev.serac.error.UnsupportedFeatureException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Iceberg's names for the properties of storage. In these lists, a name that ends in a dot stands for all that start so. */
public final class StorageProperties {
    private static final List<String> SECRETS = List.of(
            "s3.access-key-id",
            "s3.secret-access-key",
            "s3.session-token",
            "s3.sse.key",
            "s3.sse.md5",
            "client.assume-role.external-id",
            "client.credentials-provider.",
            "http-client.proxy-endpoint",
            "adls.auth.shared-key.account.key",
            "adls.connection-string.",
            "adls.sas-token.",
            "adls.token",
            "adls.token-credential-provider.",
            "gcs.oauth2.token",
            "gcs.encryption-key",
            "gcs.decryption-key");

    /** Each says who makes a request. They are taken together from one source, and never mixed. */
    private static final List<String> CREDENTIALS = List.of(
            "s3.access-key-id",
            "s3.secret-access-key",
            "s3.session-token",
            "client.assume-role.arn",
            "adls.auth.shared-key.account.name",
            "adls.auth.shared-key.account.key",
            "adls.sas-token.",
            "adls.token",
            "gcs.oauth2.token",
            "gcs.no-auth",
            "gcs.impersonate.service-account");

    private static final List<String> EXPIRIES =
            List.of("s3.session-token-expires-at-ms", "adls.sas-token-expires-at-ms.", "gcs.oauth2.token-expires-at");

    private static final List<String> SETTINGS = List.of(
            "client.region",
            "client.assume-role.region",
            "client.assume-role.session-name",
            "client.assume-role.timeout-sec",
            "client.assume-role.tags.",
            "client.refresh-credentials-enabled",
            "client.refresh-credentials-endpoint",
            "http-client.",
            "s3.endpoint",
            "s3.region",
            "s3.path-style-access",
            "s3.cross-region-access-enabled",
            "s3.acceleration-enabled",
            "s3.dualstack-enabled",
            "s3.remote-signing-enabled",
            "s3.signer",
            "s3.signer.",
            "s3.sse.type",
            "s3.acl",
            "s3.write.storage-class",
            "s3.write.tags.",
            "s3.multipart.part-size-bytes",
            "s3.multipart.threshold",
            "s3.delete.batch-size",
            "s3.retry.num-retries",
            "s3.retry.min-wait-ms",
            "s3.retry.max-wait-ms",
            "adls.write.block-size-bytes",
            "adls.refresh-credentials-enabled",
            "adls.refresh-credentials-endpoint",
            "gcs.project-id",
            "gcs.service.host",
            "gcs.user-project",
            "gcs.kms-key-name",
            "gcs.channel.write.chunk-size-bytes",
            "gcs.impersonate.",
            "gcs.oauth2.refresh-credentials-enabled",
            "gcs.oauth2.refresh-credentials-endpoint");

    /** These tune another client's workings, and change neither what is stored nor who may see it. */
    private static final List<String> WITHOUT_EFFECT = List.of(
            "io-impl",
            "s3.checksum-enabled",
            "s3.chunked-encoding-enabled",
            "s3.staging-dir",
            "s3.multipart.num-threads",
            "s3.delete.num-threads",
            "s3.preload-client-enabled",
            "s3.use-arn-region-enabled",
            "s3.access-grants.fallback-to-iam",
            "s3.analytics-accelerator.",
            "s3.crt.",
            "adls.read.block-size-bytes",
            "gcs.channel.read.chunk-size-bytes",
            "gcs.client-lib-token",
            "gcs.delete.batch-size",
            "gcs.analytics-core.");

    /** To pass over one of these would change who makes requests or what a delete does. Each has one harmless value. */
    private static final Map<String, String> REFUSED = Map.ofEntries(
            Map.entry("client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory"),
            Map.entry(
                    "client.credentials-provider",
                    "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"),
            Map.entry("s3.client-factory-impl", ""),
            Map.entry("s3.access-grants.enabled", "false"),
            Map.entry("s3.access-points.", ""),
            Map.entry("s3.delete-enabled", "true"),
            Map.entry("s3.delete.tags.", ""),
            Map.entry("s3.write.table-tag-enabled", "false"),
            Map.entry("s3.write.namespace-tag-enabled", "false"),
            Map.entry("adls.token-credential-provider", ""));

    private StorageProperties() {}

    public static boolean isKnown(String name) {
        return among(names(), name);
    }

    public static List<String> names() {
        return Stream.of(SECRETS, CREDENTIALS, EXPIRIES, SETTINGS, WITHOUT_EFFECT, List.copyOf(REFUSED.keySet()))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether its value must stay out of logs, errors, {@code SHOW} and table metadata. */
    public static boolean isSecret(String name) {
        return among(SECRETS, name);
    }

    /** Whether it says who makes a request. */
    public static boolean isCredential(String name) {
        return among(CREDENTIALS, name);
    }

    /** Whether it says when credentials end. */
    public static boolean isExpiry(String name) {
        return among(EXPIRIES, name);
    }

    public static void refuseUnsupported(Map<String, String> properties) {
        properties.forEach((name, value) -> REFUSED.forEach((refused, harmless) -> {
            if (matches(refused, name) && !value.equalsIgnoreCase(harmless)) {
                throw new UnsupportedFeatureException("Serac does not support the storage property " + name
                        + (harmless.isEmpty() ? "" : ", other than as " + harmless)
                        + ", and it is not safe to ignore. Remove it from the catalog's properties.");
            }
        }));
    }

    private static boolean among(List<String> names, String name) {
        return names.stream().anyMatch(listed -> matches(listed, name));
    }

    private static boolean matches(String listed, String name) {
        return listed.endsWith(".") ? name.startsWith(listed) : name.equals(listed);
    }
}
