package dev.serac.catalog.rest.internal.wire;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.ViewCommit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bodies of commits to tables and views, with their requirements. */
public final class CommitJson {
    private static final String VIEW_UUID = "assert-view-uuid";
    private static final String ASSERT = "assert-";
    /** Each of these is compared with all the others of its kind. */
    private static final Set<String> NUMBERED = Set.of("add-schema", "add-spec", "add-sort-order", "add-view-version");

    private static final int MAX_NUMBERED = 1000;

    private CommitJson() {}

    public static Map<String, @Nullable Object> write(TableName table, Commit commit) {
        return Json.object(
                "identifier", WireNames.write(table),
                "requirements",
                        commit.requirements().stream().map(CommitJson::write).toList(),
                "updates", commit.updates().stream().map(UpdateJson::write).toList());
    }

    public static Commit read(JsonObject json) {
        return new Commit(
                json.optionalObjects("requirements").stream()
                        .map(CommitJson::readRequirement)
                        .toList(),
                updatesIn(json).stream().map(UpdateJson::read).toList());
    }

    public static Map<String, @Nullable Object> writeTransaction(Map<TableName, Commit> commits) {
        return Json.object(
                "table-changes",
                commits.entrySet().stream()
                        .map(entry -> write(entry.getKey(), entry.getValue()))
                        .toList());
    }

    public static Map<TableName, Commit> readTransaction(JsonObject json) {
        Map<TableName, Commit> commits = new LinkedHashMap<>();
        for (JsonObject change : json.objects("table-changes")) {
            TableName table = WireNames.read(change.object("identifier"));
            if (commits.put(table, read(change)) != null) {
                throw change.damaged("identifier", "names " + table + " again. Put a table's updates in one change");
            }
        }
        return commits;
    }

    public static Map<String, @Nullable Object> write(TableName view, ViewCommit commit) {
        return Json.object(
                "identifier", WireNames.write(view),
                "requirements",
                        Stream.ofNullable(commit.expectedUuid())
                                .map(uuid -> Json.object("type", VIEW_UUID, "uuid", uuid))
                                .toList(),
                "updates", commit.updates().stream().map(ViewUpdateJson::write).toList());
    }

    public static ViewCommit readView(JsonObject json) {
        String uuid = null;
        for (JsonObject requirement : json.optionalObjects("requirements")) {
            if (!requirement.string("type").equals(VIEW_UUID)) {
                throw unknown(requirement);
            }
            if (uuid != null && !uuid.equalsIgnoreCase(requirement.string("uuid"))) {
                throw requirement.damaged("uuid", "contradicts an earlier requirement");
            }
            uuid = requirement.string("uuid");
        }
        return new ViewCommit(
                uuid, updatesIn(json).stream().map(ViewUpdateJson::read).toList());
    }

    private static List<JsonObject> updatesIn(JsonObject json) {
        List<JsonObject> updates = json.objects("updates");
        if (updates.stream()
                        .filter(update -> NUMBERED.contains(update.string("action")))
                        .count()
                > MAX_NUMBERED) {
            throw json.damaged(
                    "updates", "adds more than " + MAX_NUMBERED + " schemas, specs, orders and view versions");
        }
        return updates;
    }

    private static Map<String, @Nullable Object> write(Requirement requirement) {
        if (requirement instanceof Requirement.TableUuid table) {
            return Json.object("type", "assert-table-uuid", "uuid", table.uuid());
        }
        if (requirement instanceof Requirement.RefSnapshot ref) {
            Map<String, @Nullable Object> json = Json.object("type", "assert-ref-snapshot-id", "ref", ref.ref());
            // The spec wants the field even when it is null.
            json.put("snapshot-id", ref.snapshotId());
            return json;
        }
        if (requirement instanceof Requirement.IdUnchanged id) {
            return Json.object("type", ASSERT + fieldOf(id.which()), fieldOf(id.which()), id.value());
        }
        return Json.object("type", "assert-create");
    }

    private static Requirement readRequirement(JsonObject json) {
        String type = json.string("type");
        return switch (type) {
            case "assert-create" -> new Requirement.Create();
            case "assert-table-uuid" -> new Requirement.TableUuid(json.string("uuid"));
            case "assert-ref-snapshot-id" ->
                new Requirement.RefSnapshot(json.string("ref"), json.optionalLong("snapshot-id"));
            default ->
                Arrays.stream(Requirement.Id.values())
                        .filter(id -> type.equals(ASSERT + fieldOf(id)))
                        .map(id -> new Requirement.IdUnchanged(id, json.intValue(fieldOf(id))))
                        .findFirst()
                        .orElseThrow(() -> unknown(json));
        };
    }

    private static String fieldOf(Requirement.Id id) {
        return switch (id) {
            case LAST_COLUMN -> "last-assigned-field-id";
            case CURRENT_SCHEMA -> "current-schema-id";
            case LAST_PARTITION_FIELD -> "last-assigned-partition-id";
            case DEFAULT_SPEC -> "default-spec-id";
            case DEFAULT_SORT_ORDER -> "default-sort-order-id";
        };
    }

    private static SeracException unknown(JsonObject requirement) {
        return requirement.damaged("type", "names the unknown requirement '" + requirement.string("type") + "'");
    }
}
