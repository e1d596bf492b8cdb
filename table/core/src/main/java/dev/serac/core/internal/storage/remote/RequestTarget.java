package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.RemoteSigner;
import org.jspecify.annotations.Nullable;

/**
 * What one request is about, and how it is made.
 *
 * @param credentials where these hold none, the SDK's usual chain applies
 */
public record RequestTarget(
        Location location,
        StoreSettings settings,
        StoreSettings credentials,
        @Nullable RemoteSigner signer) {
    public String bucket() {
        return location.authority();
    }

    /** As it stands in the location: nothing is decoded. */
    public String key() {
        return keyOf(location);
    }

    static String keyOf(Location location) {
        return location.path().isEmpty() ? "" : location.path().substring(1);
    }
}
