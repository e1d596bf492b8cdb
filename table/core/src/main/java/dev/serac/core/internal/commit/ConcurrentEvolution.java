package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;

/**
 * How other writers have changed a table's schema and layout since new files were written for it.
 *
 * @param seen the version that the writer started from
 * @param staged that version with the changes of the writer's own transaction
 */
record ConcurrentEvolution(TableName name, TableMetadata seen, TableMetadata staged, TableMetadata current) {
    void refuseIfFilesWouldMisread() {
        // A transaction's changes get the next free ids when they are planned again, but its files hold the first ones.
        if (staged.lastColumnId() != seen.lastColumnId() && current.lastColumnId() != seen.lastColumnId()) {
            throw conflict("added a column");
        }
        boolean specsMoved = !staged.specs().equals(seen.specs())
                && !(current.specs().equals(seen.specs())
                        && current.spec().equals(seen.spec())
                        && current.schema().equals(seen.schema()));
        // The id of a spec that expiry removed can be given out again.
        if (specsMoved
                || seen.specs().entrySet().stream()
                        .anyMatch(spec -> !current.specs()
                                .getOrDefault(spec.getKey(), spec.getValue())
                                .equals(spec.getValue()))) {
            throw conflict("changed the partitioning or the columns");
        }
        if (!staged.sortOrders().equals(seen.sortOrders())
                && !(current.sortOrders().equals(seen.sortOrders())
                        && current.schema().equals(seen.schema()))) {
            throw conflict("changed the sort order or the columns");
        }
        if (!current.schema().equals(seen.schema())) {
            refuseUncheckedNulls();
        }
    }

    /** New files were checked against the columns that were required when they were written. */
    private void refuseUncheckedNulls() {
        for (FieldPath path : FieldPath.all(current.schema().columns())) {
            if (path.leaf().required()
                    && seen.schema()
                            .field(path.leaf().id())
                            .filter(earlier -> !earlier.required())
                            .isPresent()) {
                throw conflict("made the column '" + path.dotted() + "' NOT NULL");
            }
        }
    }

    private CommitConflictException conflict(String deed) {
        return new CommitConflictException("Another writer " + deed + " while rows were being written to " + name
                + ". Nothing was changed; run it again.");
    }
}
