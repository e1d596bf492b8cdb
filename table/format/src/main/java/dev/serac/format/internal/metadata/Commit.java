package dev.serac.format.internal.metadata;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a catalog is asked to do to one table. */
public record Commit(List<Requirement> requirements, List<Update> updates) {
    public static final Commit NOTHING = new Commit(List.of(), List.of());

    public Commit {
        requirements = List.copyOf(requirements);
        updates = List.copyOf(updates);
    }

    /** The updates, with the requirements that they imply about the metadata they were planned against. */
    public static Commit of(@Nullable TableMetadata base, List<Update> updates) {
        if (base == null) {
            return new Commit(List.of(new Requirement.Create()), updates);
        }
        Set<Requirement> requirements = new LinkedHashSet<>();
        if (base.uuid() != null) {
            requirements.add(new Requirement.TableUuid(base.uuid()));
        }
        for (Update update : updates) {
            if (update instanceof Update.SetRef set) {
                requirements.add(Requirement.RefSnapshot.of(base, set.name()));
            } else if (update instanceof Update.RemoveRef remove) {
                requirements.add(Requirement.RefSnapshot.of(base, remove.name()));
            } else if (update instanceof Update.RemoveSnapshots
                    || update instanceof Update.RemoveSpecs
                    || update instanceof Update.RemoveSchemas) {
                // What is unused was judged from where the references stood.
                base.refs().keySet().forEach(ref -> requirements.add(Requirement.RefSnapshot.of(base, ref)));
            }
            idsBehind(update).forEach(id -> requirements.add(Requirement.IdUnchanged.of(base, id)));
        }
        return new Commit(List.copyOf(requirements), updates);
    }

    /**
     * The one function that checks and applies a commit.
     *
     * @param current null when the table does not exist
     * @throws StaleCommitException when the commit must be planned again
     */
    public TableMetadata applyTo(@Nullable TableMetadata current, long nowMs) {
        for (Requirement requirement : requirements) {
            if (!requirement.holds(current)) {
                throw new StaleCommitException("Requirement failed: " + requirement.violation(current));
            }
        }
        MetadataEditor editor = new MetadataEditor(current, this);
        updates.forEach(update -> update.applyTo(editor));
        return editor.finish(nowMs);
    }

    public <U extends Update> Stream<U> updatesOf(Class<U> kind) {
        return updates.stream().filter(kind::isInstance).map(kind::cast);
    }

    private static List<Requirement.Id> idsBehind(Update update) {
        // New files were written for the schema and spec of their time. While those are current, nobody can remove
        // them.
        if (update instanceof Update.AddSnapshot) {
            return List.of(Requirement.Id.CURRENT_SCHEMA, Requirement.Id.DEFAULT_SPEC);
        }
        if (update instanceof Update.AddSchema) {
            return List.of(Requirement.Id.LAST_COLUMN);
        }
        if (update instanceof Update.SetCurrentSchema || update instanceof Update.RemoveSchemas) {
            return List.of(Requirement.Id.CURRENT_SCHEMA);
        }
        if (update instanceof Update.AddSpec) {
            return List.of(Requirement.Id.LAST_PARTITION_FIELD, Requirement.Id.CURRENT_SCHEMA);
        }
        if (update instanceof Update.SetDefaultSpec || update instanceof Update.RemoveSpecs) {
            return List.of(Requirement.Id.DEFAULT_SPEC);
        }
        return update instanceof Update.SetDefaultSortOrder
                ? List.of(Requirement.Id.DEFAULT_SORT_ORDER, Requirement.Id.CURRENT_SCHEMA)
                : List.of();
    }
}
