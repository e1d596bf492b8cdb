package dev.serac.format.internal.metadata;

import dev.serac.format.internal.json.Json;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog is asked to do to one view.
 *
 * @param expectedUuid the REST spec's only view requirement, or null for none
 */
public record ViewCommit(@Nullable String expectedUuid, List<ViewUpdate> updates) {
    public ViewCommit {
        updates = List.copyOf(updates);
    }

    /** @param version its schema id is ignored */
    public static ViewCommit creation(
            String uuid, String location, Schema schema, ViewVersion version, Map<String, String> properties) {
        List<ViewUpdate> updates =
                new ArrayList<>(List.of(new ViewUpdate.AssignUuid(uuid), new ViewUpdate.SetLocation(location)));
        updates.addAll(makeCurrent(schema, version, properties));
        return new ViewCommit(null, updates);
    }

    /** Gives a view a new current version, and adds these properties. */
    public static ViewCommit replacement(
            ViewMetadata base, ViewMetadata.Definition definition, Map<String, String> properties, long nowMs) {
        ViewVersion version = ViewVersion.of(definition, base.highestVersionId() + 1, nowMs);
        return new ViewCommit(base.uuid(), makeCurrent(definition.schema(), version, properties));
    }

    public static ViewCommit properties(ViewMetadata base, Map<String, String> set, Set<String> unset) {
        return new ViewCommit(
                base.uuid(), List.of(new ViewUpdate.SetProperties(set), new ViewUpdate.RemoveProperties(unset)));
    }

    /**
     * Checks and applies the commit, and gives the JSON of the next metadata file.
     *
     * @param current null when the view does not exist
     * @throws StaleCommitException when the commit must be planned again
     */
    public String applyTo(@Nullable ViewMetadata current, long nowMs) {
        if (expectedUuid != null && (current == null || !expectedUuid.equalsIgnoreCase(current.uuid()))) {
            throw new StaleCommitException("Requirement failed: view UUID does not match: expected " + expectedUuid);
        }
        ViewEditor editor = new ViewEditor(current, this);
        updates.forEach(update -> update.applyTo(editor));
        return Json.write(editor.finish(nowMs));
    }

    private static List<ViewUpdate> makeCurrent(Schema schema, ViewVersion version, Map<String, String> properties) {
        return List.of(
                new ViewUpdate.SetProperties(properties),
                new ViewUpdate.AddSchema(schema),
                new ViewUpdate.AddVersion(version.withIds(version.id(), Update.LAST_ADDED)),
                new ViewUpdate.SetCurrentVersion(Update.LAST_ADDED));
    }
}
