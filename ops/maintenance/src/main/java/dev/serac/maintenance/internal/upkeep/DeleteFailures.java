package dev.serac.maintenance.internal.upkeep;

import dev.serac.error.StorageException;

/**
 * The files that could not be deleted.
 *
 * @param reason for the first
 */
public record DeleteFailures(long count, String reason) {
    public static final DeleteFailures NONE = new DeleteFailures(0, "");

    public DeleteFailures plus(DeleteFailures later) {
        return new DeleteFailures(count + later.count, count > 0 ? reason : later.reason);
    }

    public void requireNone(String procedure) {
        if (count > 0) {
            throw new StorageException(
                    count + " of the unused files could not be deleted. " + reason + " Put that right, and run "
                            + procedure + " again to finish.",
                    null);
        }
    }
}
