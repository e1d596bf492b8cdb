package dev.serac.format.internal.metadata;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One version of a view's metadata file. What Serac does not read stays in the JSON, and is written back. */
public final class ViewMetadata {
    private static final Property<Integer> HISTORY_SIZE = Property.count("version.history.num-entries", 10, 1);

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

    /** The JSON of a new view. */
    public static String create(
            String uuid, String location, Definition definition, Map<String, String> properties, long nowMs) {
        return withVersion(
                Json.object("view-uuid", uuid, "format-version", 1, "location", location),
                definition,
                properties,
                nowMs);
    }

    /** The JSON of this view with a new current version, and with these properties added. */
    public String replace(Definition replacement, Map<String, String> properties, long nowMs) {
        return withVersion(tree, replacement, properties, nowMs);
    }

    /** The JSON of this view with other properties, and the same versions. */
    public String withProperties(Map<String, String> set, Set<String> unset) {
        Map<String, String> properties = new LinkedHashMap<>(properties());
        properties.putAll(set);
        properties.keySet().removeAll(unset);
        HISTORY_SIZE.in(properties);
        Map<String, @Nullable Object> next = new LinkedHashMap<>(tree);
        next.put("properties", properties);
        return Json.write(next);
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

    private static String withVersion(
            Map<String, @Nullable Object> base, Definition definition, Map<String, String> added, long nowMs) {
        JsonObject old = JsonObject.of(base, "The view's metadata");
        int versionId = 1
                + old.optionalObjects("versions").stream()
                        .mapToInt(version -> version.intValue("version-id"))
                        .max()
                        .orElse(0);
        int schemaId = 1
                + old.optionalObjects("schemas").stream()
                        .mapToInt(schema -> schema.intValue("schema-id"))
                        .max()
                        .orElse(-1);
        Map<String, String> properties = new LinkedHashMap<>(old.stringMap("properties"));
        properties.putAll(added);
        int kept = HISTORY_SIZE.in(properties);
        Object version = Json.object(
                "version-id",
                versionId,
                "timestamp-ms",
                nowMs,
                "schema-id",
                schemaId,
                "summary",
                Json.object("engine-name", "serac"),
                "default-catalog",
                definition.defaultCatalog(),
                "default-namespace",
                definition.defaultNamespace(),
                "representations",
                definition.sqlByDialect().entrySet().stream()
                        .map(sql -> Json.object("type", "sql", "sql", sql.getValue(), "dialect", sql.getKey()))
                        .toList());
        Map<String, @Nullable Object> next = new LinkedHashMap<>(base);
        next.put("properties", properties);
        next.put("current-version-id", versionId);
        next.put(
                "schemas",
                appended(
                        base.get("schemas"),
                        SchemaJson.write(
                                new Schema(schemaId, definition.schema().columns(), List.of())),
                        Integer.MAX_VALUE));
        next.put("versions", appended(base.get("versions"), version, kept));
        next.put(
                "version-log",
                appended(base.get("version-log"), Json.object("timestamp-ms", nowMs, "version-id", versionId), kept));
        return Json.write(next);
    }

    private static List<?> appended(@Nullable Object list, Object element, int kept) {
        List<@Nullable Object> all = new ArrayList<>(list == null ? List.of() : (List<?>) list);
        all.add(element);
        return all.subList(Math.max(0, all.size() - kept), all.size());
    }
}
