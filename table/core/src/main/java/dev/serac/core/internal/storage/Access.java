package dev.serac.core.internal.storage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a catalog says that the files under one prefix are reached.
 *
 * @param properties override the catalog's own. Those that are not about storage are passed over.
 * @param credentials take the place of any in the properties
 * @param signer takes the place of all credentials, on S3
 */
public record Access(
        Map<String, String> properties,
        @Nullable VendedCredentials credentials,
        @Nullable RemoteSigner signer) {
    public static final Access NONE = new Access(Map.of(), null, null);

    public Access {
        properties = Map.copyOf(properties);
    }

    @Override
    public String toString() {
        return "Access" + properties.keySet();
    }
}
