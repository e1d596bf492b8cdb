package dev.serac.storage.s3.internal;

import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** Gives a call its client and credentials, and turns the SDK's failures into ours. */
final class S3Calls implements AutoCloseable {
    interface Call<T> {
        /** @param as holds the credentials */
        T on(S3Client s3, AwsRequestOverrideConfiguration.Builder as) throws IOException;
    }

    private final S3Clients clients = new S3Clients();
    private final S3Credentials credentials = new S3Credentials();

    String endpoint(StoreSettings settings) {
        return clients.of(settings).endpoint();
    }

    <T> T make(RequestTarget target, Call<T> call) {
        try {
            S3Clients.Client client = clients.of(target.settings());
            return call.on(
                    client.s3(),
                    AwsRequestOverrideConfiguration.builder()
                            .credentialsProvider(StaticCredentialsProvider.create(credentials.of(target, client))));
        } catch (AwsServiceException e) {
            throw S3Failures.of(e);
        } catch (SdkException | IOException | UncheckedIOException | IllegalArgumentException e) {
            throw StoreFailure.ofClient(e);
        }
    }

    @Override
    public void close() {
        credentials.close();
        clients.close();
    }
}
