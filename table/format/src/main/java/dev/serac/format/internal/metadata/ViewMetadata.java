package dev.serac.format.internal.metadata;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One version of a view's metadata file. What Serac does not read stays in the JSON, and is written back. */
public final class ViewMetadata {
    /**
     * What a view means.
     *
     * @param sqlByDialect the query, by lower-case dialect
     */
    public record Definition(
            Schema schema,
            Map<String, String> sqlByDialect,
            @Nullable String defaultCatalog,
            List<String> defaultNamespace) {}

    private final Map<String, @Nullable Object> tree;
    private final JsonObject json;
    private final Definition definition;
    private final String fileLocation;

    private ViewMetadata(@Nullable Object tree, String fileLocation) {
        this.json = JsonObject.of(tree, fileLocation);
        this.tree = json.others(Set.of());
        this.fileLocation = fileLocation;
        if (json.intValue("format-version") != 1) {
            throw new UnsupportedFeatureException(fileLocation + " is a view of format version "
                    + json.intValue("format-version") + ". Serac reads version 1.");
        }
        json.string("view-uuid");
        json.string("location");
        JsonObject version = find(json, "current-version-id", "versions", "version-id");
        Map<String, String> sql = new LinkedHashMap<>();
        version.objects("representations").stream()
                .filter(form -> form.string("type").equals("sql"))
                .forEach(form -> sql.putIfAbsent(form.string("dialect").toLowerCase(Locale.ROOT), form.string("sql")));
        this.definition = new Definition(
                SchemaJson.readSchema(find(version, "schema-id", "schemas", "schema-id")),
                sql,
                version.optionalString("default-catalog"),
                version.strings("default-namespace"));
    }

    public static ViewMetadata read(byte[] bytes, String location) {
        return new ViewMetadata(Json.parse(Compression.gunzipIfNeeded(bytes, location), location), location);
    }

    public static ViewMetadata fromTree(@Nullable Object tree, String location) {
        return new ViewMetadata(tree, location);
    }

    /** The JSON of a new view. */
    public static String create(
            String uuid, String location, Definition definition, Map<String, String> properties, long nowMs) {
        return ViewCommit.creation(
                        uuid, location, definition.schema(), ViewVersion.of(definition, 1, nowMs), properties)
                .applyTo(null, nowMs);
    }

    /** The JSON of this view with a new current version, and with these properties added. */
    public String replace(Definition replacement, Map<String, String> properties, long nowMs) {
        return ViewCommit.replacement(this, replacement, properties, nowMs).applyTo(this, nowMs);
    }

    /** The JSON of this view with other properties, and the same versions. */
    public String withProperties(Map<String, String> set, Set<String> unset) {
        return ViewCommit.properties(this, set, unset).applyTo(this, 0);
    }

    public Map<String, @Nullable Object> tree() {
        return tree;
    }

    public String uuid() {
        return json.string("view-uuid");
    }

    int highestVersionId() {
        return json.objects("versions").stream()
                .mapToInt(version -> version.intValue("version-id"))
                .reduce(0, Math::max);
    }

    public String fileLocation() {
        return fileLocation;
    }

    public String location() {
        return json.string("location");
    }

    public Map<String, String> properties() {
        return json.stringMap("properties");
    }

    public Definition definition() {
        return definition;
    }

    private JsonObject find(JsonObject holder, String reference, String list, String id) {
        int wanted = holder.intValue(reference);
        return json.objects(list).stream()
                .filter(element -> element.intValue(id) == wanted)
                .findFirst()
                .orElseThrow(() -> holder.damaged(reference, "is " + wanted + ", which is not in '" + list + "'"));
    }
}
