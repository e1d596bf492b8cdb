package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.JsonObject;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry of a table's {@code encryption-keys}, kept as it came. */
public record EncryptionKey(String id, Map<String, @Nullable Object> json) {
    public static EncryptionKey read(JsonObject json) {
        return new EncryptionKey(json.string("key-id"), json.others(Set.of()));
    }
}
