package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Sessions of a role, each narrowed by a policy, for a catalog to hand to its clients. Thread-safe. */
public final class S3Sessions implements AutoCloseable {
    private static final int LONGEST_NAME = 64;
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** @param properties what a client's storage needs, under Iceberg's names */
    public record Session(Map<String, String> properties, Instant expiry) {
        @Override
        public String toString() {
            return "a session until " + expiry;
        }
    }

    private record Connection(S3Clients clients, S3Credentials credentials, S3Clients.Client client, StsClient sts) {}

    private final StoreSettings settings;
    private final String role;
    private final @Nullable URI endpoint;
    private @Nullable Connection connection;

    /**
     * Nothing is asked of the store yet.
     *
     * @param properties the catalog's, whose keys assume the role
     * @param endpoint null for the store's own
     */
    public S3Sessions(Map<String, String> properties, String role, @Nullable String endpoint) {
        if (!role.matches("arn:[\\w-]+:[^:]*:[^:]*:[^:]*:.+")) {
            throw new InvalidInputException("'" + role + "' is no role such as arn:aws:iam::123456789012:role/tables.");
        }
        this.settings = new StoreSettings(properties);
        this.role = role;
        this.endpoint =
                endpoint == null ? null : new StoreSettings(Map.of("--sts-endpoint", endpoint)).url("--sts-endpoint");
    }

    public boolean isAmazon() {
        return S3Credentials.isAmazon(connection().client);
    }

    /** The one that the names of buckets have in a policy. */
    public String partition() {
        String named = role.split(":")[1];
        return named.startsWith("aws") ? named : "aws";
    }

    /** @param holder shows in the store's logs */
    public Session start(String holder, String policy, Duration lifetime) {
        String name = "serac-" + holder.replaceAll("[^\\w+=,.@-]", "_");
        Connection open = connection();
        Credentials given;
        try {
            given = open.sts
                    .assumeRole(request -> request.roleArn(role)
                            .roleSessionName(name.substring(0, Math.min(name.length(), LONGEST_NAME)))
                            .externalId(settings.text("client.assume-role.external-id"))
                            .policy(policy)
                            .durationSeconds((int) lifetime.toSeconds()))
                    .credentials();
        } catch (SdkException | StoreFailure e) {
            // The service's own words may quote the server's key.
            String reason = e instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null
                    ? "it answered " + refusal.statusCode() + " "
                            + refusal.awsErrorDetails().errorCode()
                    : "it could not be reached, or the server has no credentials";
            throw new StorageException(
                    "STS gave no credentials for the role " + role + ": " + reason
                            + ". The server's own credentials must be allowed to assume that role.",
                    e);
        }
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("s3.access-key-id", given.accessKeyId());
        properties.put("s3.secret-access-key", given.secretAccessKey());
        properties.put("s3.session-token", given.sessionToken());
        properties.put(
                "s3.session-token-expires-at-ms",
                String.valueOf(given.expiration().toEpochMilli()));
        properties.put("client.region", open.client.region().id());
        if (open.client.ownEndpoint() != null) {
            properties.put("s3.endpoint", open.client.endpoint());
        }
        if (settings.flag("s3.path-style-access", false)) {
            properties.put("s3.path-style-access", "true");
        }
        return new Session(properties, given.expiration());
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.sts.close();
            connection.credentials.close();
            connection.clients.close();
        }
    }

    private synchronized Connection connection() {
        if (connection == null) {
            S3Clients clients = new S3Clients();
            S3Credentials credentials = new S3Credentials();
            S3Clients.Client client = clients.of(settings);
            StsClient sts = StsClient.builder()
                    .httpClient(client.http())
                    .region(client.region())
                    .endpointOverride(
                            endpoint != null || S3Credentials.isAmazon(client) ? endpoint : client.ownEndpoint())
                    .credentialsProvider(() -> credentials.keys(settings))
                    .overrideConfiguration(limits -> limits.apiCallTimeout(TIMEOUT))
                    .build();
            connection = new Connection(clients, credentials, client, sts);
        }
        return connection;
    }
}
