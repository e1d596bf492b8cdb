package dev.serac.catalog.rest.internal.wire;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Storage settings for the locations under a prefix. */
public record StorageCredential(String prefix, Map<String, String> config) {
    /** Those of a reply, which may have none. */
    public static List<StorageCredential> readAll(JsonObject reply) {
        return reply.optionalObjects("storage-credentials").stream()
                .map(json -> new StorageCredential(json.string("prefix"), json.stringMap("config")))
                .toList();
    }

    /** The value of a reply's {@code storage-credentials}. */
    public static List<Map<String, @Nullable Object>> writeAll(List<StorageCredential> credentials) {
        return credentials.stream()
                .map(credential -> Json.object("prefix", credential.prefix, "config", credential.config))
                .toList();
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return "credentials for " + prefix;
    }
}
