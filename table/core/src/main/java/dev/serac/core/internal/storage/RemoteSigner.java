package dev.serac.core.internal.storage;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has a catalog sign each request to S3. It is called from many threads, and a {@code SeracException} from it reaches the user. */
public interface RemoteSigner {
    /** @param body that of a bulk delete, whose keys the catalog must see; else null */
    record Request(
            String region,
            String method,
            URI uri,
            Map<String, List<String>> headers,
            @Nullable String body) {
        @Override
        public String toString() {
            return method + " " + uri.getPath();
        }
    }

    /** @param headers are set on the request, over those that it has */
    record Signed(URI uri, Map<String, List<String>> headers) {
        @Override
        public String toString() {
            return uri.getPath();
        }
    }

    Signed sign(Request request);
}
