package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One version of a view. Its JSON is kept as it came, with the representations that Serac does not know. */
public record ViewVersion(int id, int schemaId, Map<String, @Nullable Object> json) {
    private static final Set<String> INCIDENTAL = Set.of("version-id", "timestamp-ms");

    public static ViewVersion read(JsonObject json) {
        return new ViewVersion(json.intValue("version-id"), json.intValue("schema-id"), json.others(Set.of()));
    }

    /** A version whose schema is the one that its commit added last. */
    public static ViewVersion of(ViewMetadata.Definition definition, int id, long nowMs) {
        return new ViewVersion(
                id,
                Update.LAST_ADDED,
                Json.object(
                        "version-id",
                        id,
                        "timestamp-ms",
                        nowMs,
                        "schema-id",
                        Update.LAST_ADDED,
                        "summary",
                        Json.object("engine-name", "serac"),
                        "default-catalog",
                        definition.defaultCatalog(),
                        "default-namespace",
                        definition.defaultNamespace(),
                        "representations",
                        definition.sqlByDialect().entrySet().stream()
                                .map(sql -> Json.object("type", "sql", "sql", sql.getValue(), "dialect", sql.getKey()))
                                .toList()));
    }

    public ViewVersion withIds(int newId, int newSchemaId) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(json);
        changed.put("version-id", (long) newId);
        changed.put("schema-id", (long) newSchemaId);
        return new ViewVersion(newId, newSchemaId, changed);
    }

    boolean meansTheSameAs(ViewVersion other) {
        return fields().others(INCIDENTAL).equals(other.fields().others(INCIDENTAL));
    }

    JsonObject fields() {
        return JsonObject.ofRequest(json);
    }
}
