package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules that show only in a metadata file's own JSON, since reading it would hide them or stop at them. */
final class MetadataFileRules {
    private final String location;
    private final List<Violation> faults = new ArrayList<>();
    private @Nullable TableMetadata table;

    private MetadataFileRules(String location) {
        this.location = location;
    }

    /** Fails only when the store does, or when the format version is not supported. */
    static MetadataFileRules check(Storage storage, String location) {
        MetadataFileRules rules = new MetadataFileRules(location);
        try {
            byte[] bytes = Compression.gunzipIfNeeded(storage.read(location), location);
            rules.check(JsonObject.of(Json.parse(bytes, location), location));
        } catch (NotFoundException e) {
            rules.fault(Rule.METADATA_READABLE, "the metadata file does not exist");
        } catch (DamagedFileException e) {
            rules.fault(Rule.METADATA_READABLE, e.problem());
        } catch (InvalidInputException e) {
            rules.fault(Rule.METADATA_READABLE, Violation.clause(e.getMessage()));
        }
        return rules;
    }

    List<Violation> faults() {
        return faults;
    }

    /** The table, less the references that lead nowhere. */
    Optional<TableMetadata> table() {
        return Optional.ofNullable(table);
    }

    private void check(JsonObject json) {
        Set<Object> snapshots = uniqueIds(json, "snapshots", "snapshot-id");
        uniqueIds(json, "schemas", "schema-id");
        uniqueIds(json, "partition-specs", "spec-id");
        uniqueIds(json, "sort-orders", "order-id");
        uniqueIds(json, "partition-statistics", "snapshot-id");
        uniqueIds(json, "encryption-keys", "key-id");
        json.optionalObjects("snapshots").forEach(this::checkSnapshot);

        Map<String, @Nullable Object> refs = new LinkedHashMap<>();
        for (String name : json.has("refs") ? json.object("refs").names() : List.<String>of()) {
            long id = json.object("refs").object(name).longValue("snapshot-id");
            if (snapshots.contains(id)) {
                refs.put(name, json.object("refs").raw(name));
            } else {
                fault(Rule.REF_RESOLVES, "'" + name + "' points to the snapshot " + id + ", which the table lacks");
            }
        }
        Map<String, @Nullable Object> usable = json.with("refs", refs);
        long current = requireNonNullElse(json.optionalLong("current-snapshot-id"), -1L);
        long main = json.has("refs") && json.object("refs").has(SnapshotRef.MAIN)
                ? json.object("refs").object(SnapshotRef.MAIN).longValue("snapshot-id")
                : current;
        if (main != current) {
            fault(Rule.MAIN_BRANCH, "current-snapshot-id is " + current + ", and the branch main is at " + main);
        }
        if (main != current || !snapshots.contains(current)) {
            usable.remove("current-snapshot-id");
        }
        if (main == current && current != -1 && !snapshots.contains(current)) {
            fault(Rule.REF_RESOLVES, "'main' points to the snapshot " + current + ", which the table lacks");
        }
        table = MetadataReader.fromTree(usable, location);
    }

    private void checkSnapshot(JsonObject snapshot) {
        String name = "the snapshot " + snapshot.raw("snapshot-id");
        if (snapshot.has("manifests") && snapshot.has("manifest-list")) {
            fault(Rule.SNAPSHOT_FIELDS, name + " has both manifests and a manifest list");
        }
        if (snapshot.has("first-row-id") && !snapshot.has("added-rows")) {
            fault(Rule.SNAPSHOT_FIELDS, name + " has first-row-id and no added-rows");
        }
    }

    private Set<Object> uniqueIds(JsonObject json, String list, String field) {
        Set<Object> ids = new HashSet<>();
        for (JsonObject element : json.optionalObjects(list)) {
            Object id = element.raw(field);
            if (id != null && !ids.add(id)) {
                fault(Rule.UNIQUE_IDS, "two of its " + list + " have the " + field + " " + id);
            }
        }
        return ids;
    }

    private void fault(Rule rule, String problem) {
        faults.add(new Violation(rule, Violation.Subject.METADATA, location, problem));
    }
}
