package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNull;

import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies updates to view metadata, and keeps the rules that hold between its parts. */
public final class ViewEditor {
    private static final Property<Integer> HISTORY_SIZE = Property.count("version.history.num-entries", 10, 1);

    private final ViewCommit commit;
    private final Map<String, @Nullable Object> tree;
    private final Map<String, String> properties;
    private final Map<Integer, Schema> schemasById = new LinkedHashMap<>();
    /** The schemas as they were stored, with what Serac does not know of them. */
    private final Map<Integer, Object> storedSchemas = new LinkedHashMap<>();

    private final NavigableMap<Integer, ViewVersion> versionsById = new TreeMap<>();
    private final List<Map<String, @Nullable Object>> log = new ArrayList<>();
    private final Numbering<Schema> schemas = Numbering.ofSchemas(schemasById);
    private final Numbering<ViewVersion> versions = new Numbering<>(
            "view version",
            versionsById,
            1,
            (version, id) -> version.withIds(id, version.schemaId()),
            ViewVersion::meansTheSameAs);
    private final Map<Integer, Integer> renumberedSchemas = new HashMap<>();
    private final Set<Integer> earlierVersions;
    private final @Nullable Integer earlierCurrent;
    private @Nullable Integer current;

    ViewEditor(@Nullable ViewMetadata base, ViewCommit commit) {
        this.commit = commit;
        this.tree = base == null ? Json.object("format-version", 1) : new LinkedHashMap<>(base.tree());
        JsonObject json = JsonObject.of(tree, base == null ? "The new view" : base.fileLocation());
        this.properties = new LinkedHashMap<>(json.stringMap("properties"));
        for (JsonObject stored : json.optionalObjects("schemas")) {
            Schema schema = SchemaJson.readSchema(stored);
            schemasById.put(schema.id(), schema);
            storedSchemas.put(schema.id(), stored.others(Set.of()));
        }
        json.optionalObjects("versions").stream()
                .map(ViewVersion::read)
                .forEach(version -> versionsById.put(version.id(), version));
        json.optionalObjects("version-log").forEach(entry -> log.add(entry.others(Set.of())));
        this.earlierVersions = Set.copyOf(versionsById.keySet());
        this.earlierCurrent = json.optionalInt("current-version-id");
        this.current = earlierCurrent;
    }

    void assignUuid(String uuid) {
        if (tree.putIfAbsent("view-uuid", uuid) instanceof String own && !own.equalsIgnoreCase(uuid)) {
            throw new InvalidInputException("The view has the UUID " + own + ", which cannot change.");
        }
    }

    void upgrade(int version) {
        if (version != 1) {
            throw new UnsupportedFeatureException("Serac supports views of format version 1, not " + version + ".");
        }
    }

    /** Clients expect ids that count up from 0. A version may still name a new schema by the free id that it came with. */
    void addSchema(Schema schema) {
        boolean free = !schemasById.containsKey(schema.id());
        schemas.add(Update.UNASSIGNED, schema, false);
        if (free && schema.id() >= 0) {
            renumberedSchemas.put(schema.id(), schemas.resolve(Update.LAST_ADDED));
        }
    }

    void setLocation(String location) {
        tree.put("location", location);
    }

    void setProperties(Map<String, String> added) {
        properties.putAll(added);
    }

    void removeProperties(Set<String> names) {
        properties.keySet().removeAll(names);
    }

    void addVersion(ViewVersion version) {
        JsonObject json = version.fields();
        json.longValue("timestamp-ms");
        json.object("summary");
        json.stringMap("summary");
        json.strings("default-namespace");
        json.optionalString("default-catalog");
        Set<String> dialects = new HashSet<>();
        for (JsonObject form : json.objects("representations")) {
            if (form.string("type").equals("sql")) {
                form.string("sql");
                if (!dialects.add(form.string("dialect").toLowerCase(Locale.ROOT))) {
                    throw new InvalidInputException(
                            "Invalid view version: Cannot add multiple queries for dialect " + form.string("dialect"));
                }
            }
        }
        boolean named = commit.updates().contains(new ViewUpdate.SetCurrentVersion(version.id()));
        // History is trimmed by id, so a new version must not slip in below the others.
        int id = named || versionsById.ceilingKey(version.id()) == null ? version.id() : Update.UNASSIGNED;
        versions.add(
                id,
                version.withIds(
                        id, schemas.resolve(renumberedSchemas.getOrDefault(version.schemaId(), version.schemaId()))),
                named);
    }

    void setCurrentVersion(int id) {
        current = versions.resolve(id);
    }

    Map<String, @Nullable Object> finish(long nowMs) {
        if (current == null
                || tree.get("view-uuid") == null
                || !(tree.get("location") instanceof String place)
                || place.isEmpty()) {
            throw new InvalidInputException("A view needs a UUID, a location and a current version.");
        }
        if (!current.equals(earlierCurrent)) {
            long since = earlierVersions.contains(current)
                    ? nowMs
                    : requireNonNull(versionsById.get(current)).fields().longValue("timestamp-ms");
            log.add(Json.object("timestamp-ms", since, "version-id", (long) current));
        }
        trimHistory();
        schemasById.forEach((id, schema) -> storedSchemas.putIfAbsent(id, SchemaJson.write(schema)));
        tree.put("properties", properties);
        tree.put("current-version-id", current);
        tree.put("schemas", storedSchemas.values());
        tree.put(
                "versions",
                versionsById.values().stream().map(ViewVersion::json).toList());
        tree.put("version-log", log);
        return tree;
    }

    /** The oldest versions go, but never the current one or one of this commit. The log keeps no gap. */
    private void trimHistory() {
        int kept = HISTORY_SIZE.in(properties);
        for (Integer id : List.copyOf(versionsById.keySet())) {
            if (versionsById.size() > kept && earlierVersions.contains(id) && !id.equals(current)) {
                versionsById.remove(id);
            }
        }
        for (int i = log.size() - 1; i >= 0; i--) {
            if (!(log.get(i).get("version-id") instanceof Long id) || !versionsById.containsKey(id.intValue())) {
                log.subList(0, i + 1).clear();
                break;
            }
        }
    }
}
