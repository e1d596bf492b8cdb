package dev.serac.core.internal.commit;

import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.List;

/** Something to do to a table, as an immutable value. It is planned anew against each version that it meets. */
public interface Change {
    /**
     * The updates that make this change; none when there is nothing to do.
     *
     * @throws CommitConflictException when the change can no longer be made
     */
    List<Update> plan(TableMetadata base, Attempt attempt);

    /** The updates for a table that does not exist. */
    default List<Update> planCreation(Attempt attempt) {
        throw new CommitConflictException(
                "The table " + attempt.tableName() + " was dropped or renamed by another writer.");
    }

    /** The change as a transaction keeps it: what it would look up in the table is fixed as this version has it. */
    default Change pinnedTo(TableMetadata seen) {
        return this;
    }

    /** Whether its purpose is to bring what was staged, or written to another branch, into a branch. */
    default boolean publishes() {
        return false;
    }

    /** The files that were written for this change alone. They are deleted when it is certain not to land. */
    default List<String> ownFiles() {
        return List.of();
    }

    /** Whether it adds files, its own or not, that were made or described for the schema and layout that its writer saw. */
    default boolean bringsFiles() {
        return !ownFiles().isEmpty();
    }
}
