package dev.serac.storage.s3.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.core.internal.storage.RemoteSigner;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.scheme.AwsV4AuthScheme;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.scheme.AuthScheme;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignRequest;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignedRequest;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.identity.spi.IdentityProviders;

/** Signature version 4, made by a catalog where a request's credentials are {@link Delegated}, and else by the SDK. */
final class DelegatingAuthScheme implements AuthScheme<AwsCredentialsIdentity>, HttpSigner<AwsCredentialsIdentity> {
    /** Its keys make only a signature that is thrown away. */
    record Delegated(RemoteSigner signer) implements AwsCredentials {
        @Override
        public String accessKeyId() {
            return "delegated";
        }

        @Override
        public String secretAccessKey() {
            return "delegated";
        }
    }

    private final AwsV4AuthScheme standard = AwsV4AuthScheme.create();

    @Override
    public String schemeId() {
        return standard.schemeId();
    }

    @Override
    public IdentityProvider<AwsCredentialsIdentity> identityProvider(IdentityProviders providers) {
        return standard.identityProvider(providers);
    }

    @Override
    public HttpSigner<AwsCredentialsIdentity> signer() {
        return this;
    }

    @Override
    public SignedRequest sign(SignRequest<? extends AwsCredentialsIdentity> request) {
        // The SDK's signer also adds the checksums, which a catalog's signature must cover.
        SignedRequest local = standard.signer().sign(request);
        if (!(request.identity() instanceof Delegated delegated)) {
            return local;
        }
        SdkHttpRequest unsigned = local.request().toBuilder()
                .removeHeader("Authorization")
                .removeHeader("X-Amz-Date")
                .putHeader("x-amz-content-sha256", "UNSIGNED-PAYLOAD")
                .build();
        RemoteSigner.Signed signed = delegated
                .signer()
                .sign(new RemoteSigner.Request(
                        request.requireProperty(AwsV4HttpSigner.REGION_NAME),
                        unsigned.method().name(),
                        unsigned.getUri(),
                        unsigned.headers(),
                        keysToDelete(local)));
        SdkHttpRequest.Builder result = unsigned.toBuilder();
        if (!signed.uri().equals(unsigned.getUri())) {
            result.clearQueryParameters().encodedPath("").uri(signed.uri());
        }
        signed.headers().forEach(result::putHeader);
        return local.toBuilder().request(result.build()).build();
    }

    @Override
    public CompletableFuture<AsyncSignedRequest> signAsync(AsyncSignRequest<? extends AwsCredentialsIdentity> request) {
        throw new UnsupportedOperationException("The client is synchronous.");
    }

    private static @Nullable String keysToDelete(SignedRequest signed) {
        if (signed.request().method() != SdkHttpMethod.POST
                || !signed.request().rawQueryParameters().containsKey("delete")) {
            return null;
        }
        try (InputStream body = signed.payload().orElseThrow().newStream()) {
            return new String(body.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
