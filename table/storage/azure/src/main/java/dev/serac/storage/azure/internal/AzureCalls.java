package dev.serac.storage.azure.internal;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpPipelineNextSyncPolicy;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.AddDatePolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.RequestIdPolicy;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One SDK client for each account, all on one pool of connections. Credentials come with each request. */
final class AzureCalls {
    private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

    /** Signs with the policy in a call's context. */
    private static final class SignerOfCall implements HttpPipelinePolicy {
        @Override
        public Mono<HttpResponse> process(HttpPipelineCallContext call, HttpPipelineNextPolicy next) {
            return signerOf(call).process(call, next);
        }

        @Override
        public HttpResponse processSync(HttpPipelineCallContext call, HttpPipelineNextSyncPolicy next) {
            return signerOf(call).processSync(call, next);
        }

        private static HttpPipelinePolicy signerOf(HttpPipelineCallContext call) {
            return (HttpPipelinePolicy)
                    call.getContext().getData(SignerOfCall.class).orElseThrow();
        }
    }

    private final HttpClient http = new JdkHttpClientBuilder()
            .connectionTimeout(Duration.ofSeconds(5))
            .readTimeout(Duration.ofSeconds(30))
            // This one also covers the sending of a block.
            .responseTimeout(Duration.ofMinutes(2))
            .build();
    private final AzureCredentials credentials = new AzureCredentials(http);
    /** A client holds no connections of its own, so one that drops out needs no closing. */
    private final Cache<String, BlobServiceClient> clients =
            Caffeine.newBuilder().maximumSize(64).build();

    <T> T onBlob(RequestTarget target, String key, BiFunction<BlockBlobClient, Context, T> call) {
        Account account = Account.of(target.location());
        Context signed = new Context(SignerOfCall.class, credentials.of(target, account));
        return translating(() -> call.apply(
                clients.get(account.endpoint(target.settings()), endpoint -> client(endpoint, new SignerOfCall()))
                        .getBlobContainerClient(account.container())
                        .getBlobClient(key)
                        .getBlockBlobClient(),
                signed));
    }

    /** The SDK's listing takes no context, so it gets a client for the moment, on the same connections. */
    <T> T onContainer(RequestTarget target, Function<BlobContainerClient, T> call) {
        Account account = Account.of(target.location());
        HttpPipelinePolicy signer = credentials.of(target, account);
        return translating(() -> call.apply(
                client(account.endpoint(target.settings()), signer).getBlobContainerClient(account.container())));
    }

    private BlobServiceClient client(String endpoint, HttpPipelinePolicy signer) {
        return new BlobServiceClientBuilder()
                .endpoint(endpoint)
                .pipeline(new HttpPipelineBuilder()
                        .httpClient(http)
                        .policies(new RequestIdPolicy(), new AddDatePolicy(), signer)
                        .build())
                .buildClient();
    }

    private static <T> T translating(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof HttpResponseException refusal) {
                    // The body is left out, since it quotes what was signed.
                    String code = refusal.getResponse().getHeaderValue(ERROR_CODE);
                    throw StoreFailure.ofReply(
                            kindOf(String.valueOf(code)), refusal.getResponse().getStatusCode(), code);
                }
            }
            throw StoreFailure.ofClient(e);
        }
    }

    private static @Nullable Kind kindOf(String code) {
        return switch (code) {
            case "ContainerNotFound", "ContainerBeingDeleted", "FilesystemNotFound" -> Kind.NO_BUCKET;
            case "BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet" -> Kind.EXISTS;
            case "LeaseIdMissing" -> Kind.OTHER;
            case "InvalidAuthenticationInfo" -> Kind.DENIED;
            case "Md5Mismatch" -> Kind.PASSING;
            default -> null;
        };
    }
}
