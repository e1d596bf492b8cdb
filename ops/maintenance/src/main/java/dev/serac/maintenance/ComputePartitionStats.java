package dev.serac.maintenance;

import org.jspecify.annotations.Nullable;

/** Counts the files and rows of each partition from metadata, and records them in a partition statistics file. */
public interface ComputePartitionStats {
    /**
     * What was written.
     *
     * @param statisticsFile null when the table has no snapshot, or the snapshot no files
     */
    record Result(@Nullable String statisticsFile) {}

    /** The current snapshot by default. */
    ComputePartitionStats snapshot(long id);

    Result execute();
}
