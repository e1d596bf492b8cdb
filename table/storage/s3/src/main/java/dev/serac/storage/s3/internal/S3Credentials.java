package dev.serac.storage.s3.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.core.internal.storage.RemoteSigner;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.net.URI;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.Tag;

/** Who makes a request: a catalog's signer, an assumed role, given keys, or whatever the SDK's chain finds. */
final class S3Credentials implements AutoCloseable {
    private static final String ROLE = "client.assume-role.";

    private record Role(StoreSettings credentials, Map<String, String> options, S3Clients.Client client) {}

    private final DefaultCredentialsProvider chain =
            DefaultCredentialsProvider.builder().build();
    private final Cache<Role, AwsCredentialsProvider> roles =
            Caffeine.newBuilder().maximumSize(64).build();

    AwsCredentials of(RequestTarget target, S3Clients.Client client) {
        RemoteSigner signer = target.signer();
        if (signer != null) {
            return new DelegatingAuthScheme.Delegated(signer);
        }
        if (target.credentials().text(ROLE + "arn") == null) {
            return keys(target.credentials());
        }
        try {
            return roles.get(
                            new Role(target.credentials(), target.settings().under(ROLE), client),
                            role -> assume(role, target.settings()))
                    .resolveCredentials();
        } catch (AwsServiceException e) {
            StoreFailure failure = S3Failures.of(e);
            throw failure.kind() == StoreFailure.Kind.PASSING
                    ? failure
                    : new StoreFailure(
                            StoreFailure.Kind.DENIED,
                            "the role of " + ROLE + "arn cannot be assumed: " + failure.getMessage());
        }
    }

    @Override
    public void close() {
        chain.close();
    }

    AwsCredentials keys(StoreSettings credentials) {
        String id = credentials.text("s3.access-key-id");
        String secret = credentials.text("s3.secret-access-key");
        String token = credentials.text("s3.session-token");
        if (id == null && secret == null && token == null) {
            try {
                return chain.resolveCredentials();
            } catch (SdkClientException e) {
                throw new StoreFailure(StoreFailure.Kind.DENIED, "no credentials were found");
            }
        }
        if (id == null || secret == null) {
            throw StoreSettings.invalid("s3.access-key-id", "set together with s3.secret-access-key");
        }
        return token == null ? AwsBasicCredentials.create(id, secret) : AwsSessionCredentials.create(id, secret, token);
    }

    /** A compatible store answers for STS itself, and its keys mean nothing to AWS. */
    static boolean isAmazon(S3Clients.Client client) {
        URI own = client.ownEndpoint();
        return own == null || String.valueOf(own.getHost()).matches(".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)");
    }

    private AwsCredentialsProvider assume(Role role, StoreSettings settings) {
        StsClient sts = StsClient.builder()
                .httpClient(role.client().http())
                .region(role.client().region())
                .endpointOverride(isAmazon(role.client()) ? null : role.client().ownEndpoint())
                .credentialsProvider(() -> keys(role.credentials()))
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
        AssumeRoleRequest.Builder request = AssumeRoleRequest.builder()
                .roleArn(role.credentials().text(ROLE + "arn"))
                .roleSessionName(settings.text(ROLE + "session-name", "serac"))
                .externalId(settings.text(ROLE + "external-id"))
                .durationSeconds(settings.number(ROLE + "timeout-sec", 3600, 900, 43_200));
        Map<String, String> tags = settings.under(ROLE + "tags.");
        if (!tags.isEmpty()) {
            request.tags(tags.entrySet().stream()
                    .map(tag -> Tag.builder()
                            .key(tag.getKey())
                            .value(tag.getValue())
                            .build())
                    .toList());
        }
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request.build())
                .build();
    }
}
