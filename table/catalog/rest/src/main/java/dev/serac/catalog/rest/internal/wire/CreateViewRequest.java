package dev.serac.catalog.rest.internal.wire;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.ViewVersion;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view to create. The version's schema id is replaced by the one that the schema gets. */
public record CreateViewRequest(
        String name, @Nullable String location, Schema schema, ViewVersion version, Map<String, String> properties) {

    public static CreateViewRequest read(JsonObject json) {
        return new CreateViewRequest(
                json.string("name"),
                json.optionalString("location"),
                UpdateJson.readSchema(json.object("schema")),
                ViewVersion.read(json.object("view-version")),
                json.stringMap("properties"));
    }

    public Map<String, @Nullable Object> write() {
        return Json.object(
                "name", name,
                "location", location,
                "schema", SchemaJson.write(schema),
                "view-version", version.withIds(version.id(), schema.id()).json(),
                "properties", properties);
    }
}
