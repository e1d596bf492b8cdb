package dev.serac.catalog.rest.internal.wire;

import static dev.serac.catalog.rest.internal.wire.UpdateJson.action;

import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.ViewUpdate;
import dev.serac.format.internal.metadata.ViewVersion;
import dev.serac.format.internal.schema.SchemaJson;
import java.util.LinkedHashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of view updates. */
final class ViewUpdateJson {
    private ViewUpdateJson() {}

    static ViewUpdate read(JsonObject json) {
        return switch (json.string("action")) {
            case "assign-uuid" -> new ViewUpdate.AssignUuid(UpdateJson.readUuid(json));
            case "upgrade-format-version" -> new ViewUpdate.UpgradeFormatVersion(json.intValue("format-version"));
            case "add-schema" -> new ViewUpdate.AddSchema(UpdateJson.readSchema(json.object("schema")));
            case "set-location" -> new ViewUpdate.SetLocation(json.string("location"));
            case "set-properties" -> new ViewUpdate.SetProperties(UpdateJson.readProperties(json));
            case "remove-properties" -> new ViewUpdate.RemoveProperties(new LinkedHashSet<>(json.strings("removals")));
            case "add-view-version" -> new ViewUpdate.AddVersion(ViewVersion.read(json.object("view-version")));
            case "set-current-view-version" -> new ViewUpdate.SetCurrentVersion(json.intValue("view-version-id"));
            default -> throw json.damaged("action", "names the unknown view update '" + json.string("action") + "'");
        };
    }

    static Map<String, @Nullable Object> write(ViewUpdate update) {
        if (update instanceof ViewUpdate.AssignUuid assign) {
            return action("assign-uuid", "uuid", assign.uuid());
        }
        if (update instanceof ViewUpdate.UpgradeFormatVersion upgrade) {
            return action("upgrade-format-version", "format-version", upgrade.version());
        }
        if (update instanceof ViewUpdate.AddSchema add) {
            return action("add-schema", "schema", SchemaJson.write(add.schema()));
        }
        if (update instanceof ViewUpdate.SetLocation set) {
            return action("set-location", "location", set.location());
        }
        if (update instanceof ViewUpdate.SetProperties set) {
            return action("set-properties", "updates", set.properties());
        }
        if (update instanceof ViewUpdate.RemoveProperties remove) {
            return action("remove-properties", "removals", remove.names());
        }
        if (update instanceof ViewUpdate.AddVersion add) {
            return action("add-view-version", "view-version", add.version().json());
        }
        if (update instanceof ViewUpdate.SetCurrentVersion set) {
            return action("set-current-view-version", "view-version-id", set.versionId());
        }
        throw new IllegalArgumentException("No JSON form for " + update);
    }
}
