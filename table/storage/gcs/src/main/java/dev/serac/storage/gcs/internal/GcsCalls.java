package dev.serac.storage.gcs.internal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.api.client.http.HttpRequestInitializer;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.http.HttpTransportOptions;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import com.google.cloud.storage.StorageOptions;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreFailure.Kind;
import dev.serac.core.internal.storage.remote.StoreSettings;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One SDK client for each endpoint. Credentials come with each request. */
final class GcsCalls {
    /** The SDK takes no credentials for one call, but makes its requests on the caller's thread. */
    private static final ThreadLocal<Map<String, List<String>>> HEADERS = ThreadLocal.withInitial(Map::of);

    interface Call<T> {
        T on(Storage client) throws IOException;
    }

    /** Signs each request with the headers of its call. */
    private static final class Transport extends HttpTransportOptions {
        private static final long serialVersionUID = 1L;

        Transport() {
            super(HttpTransportOptions.newBuilder().setConnectTimeout(5_000).setReadTimeout(30_000));
        }

        @Override
        public HttpRequestInitializer getHttpRequestInitializer(ServiceOptions<?, ?> options) {
            HttpRequestInitializer standard = super.getHttpRequestInitializer(options);
            return request -> {
                standard.initialize(request);
                request.getHeaders().putAll(HEADERS.get());
            };
        }
    }

    private final Supplier<StorageOptions.Builder> options;
    private final GcsCredentials credentials = new GcsCredentials();
    /** A client holds no connections of its own, so one that drops out needs no closing. */
    private final Cache<List<String>, Storage> clients =
            Caffeine.newBuilder().maximumSize(64).build();

    GcsCalls(Supplier<StorageOptions.Builder> options) {
        this.options = options;
    }

    static String endpoint(StoreSettings settings) {
        URI host = settings.url("gcs.service.host");
        return host == null ? "https://storage.googleapis.com" : host.toString();
    }

    <T> T make(RequestTarget target, Call<T> call) {
        String endpoint = endpoint(target.settings());
        // Objects need no project. With none given, the SDK would ask the metadata server for one.
        String project = target.settings().text("gcs.project-id", "none");
        HEADERS.set(credentials.of(target, endpoint));
        try {
            return call.on(clients.get(List.of(endpoint, project), key -> client(endpoint, project)));
        } catch (IOException | RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof StorageException refusal && refusal.getCode() > 0) {
                    throw StoreFailure.ofReply(kindOf(refusal), refusal.getCode(), refusal.getMessage());
                }
            }
            throw StoreFailure.ofClient(e);
        } finally {
            HEADERS.remove();
        }
    }

    private Storage client(String endpoint, String project) {
        return options.get()
                .setHost(endpoint)
                .setProjectId(project)
                .setCredentials(NoCredentials.getInstance())
                .setRetrySettings(ServiceOptions.getNoRetrySettings())
                .setTransportOptions(new Transport())
                .build()
                .getService();
    }

    /** A missing bucket and a missing object differ only in their words. An upload's session that is gone is begun again. */
    private static @Nullable Kind kindOf(StorageException refusal) {
        if (refusal.getCode() == 404 && String.valueOf(refusal.getMessage()).contains("bucket does not exist")) {
            return Kind.NO_BUCKET;
        }
        return refusal.getCode() == 410 ? Kind.PASSING : null;
    }
}
