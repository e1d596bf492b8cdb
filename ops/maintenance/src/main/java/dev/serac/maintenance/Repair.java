package dev.serac.maintenance;

import java.util.List;
import java.util.Optional;

/**
 * Puts right what {@link Verify} finds in the snapshot of one branch, with a new snapshot. It never deletes a file, and leaves
 * earlier snapshots as they are. It is safe beside writers. Not thread-safe.
 */
public interface Repair {
    /**
     * One thing that a repair does.
     *
     * @param action its name, which stays the same from release to release
     * @param lostRows the most rows that the table loses by it
     */
    record Step(String action, String description, long lostRows) {}

    /** What a repair would do. Nothing changes until its {@code commit}. */
    interface Plan {
        Verify.Result found();

        List<Step> steps();

        /** The steps that would end more findings, but lose rows and were not allowed. */
        List<Step> withheld();

        /** The findings that the steps leave. */
        List<Verify.Finding> remaining();

        /** Takes the steps as one commit, and gives the id of the new snapshot if they make one. */
        Optional<Long> commit();
    }

    /** Whether to read the data too. */
    Repair deep(boolean deep);

    /** Whether data files that do not exist may be dropped, with their rows. */
    Repair dropMissing(boolean allowed);

    /** Whether the branch may return to its last sound snapshot, even where that undoes changes to rows. */
    Repair rollBack(boolean allowed);

    Plan plan();
}
