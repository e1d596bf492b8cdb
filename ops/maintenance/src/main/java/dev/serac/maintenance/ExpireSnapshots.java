package dev.serac.maintenance;

import java.time.Instant;

/**
 * Forgets old snapshots, and deletes the files that no kept snapshot reaches. It is safe beside writers, and a run that was
 * killed is finished by the next.
 */
public interface ExpireSnapshots {
    /**
     * What was deleted or, in a dry run, would be. A Puffin file of deletion vectors counts as one position delete file.
     *
     * @param freedBytes the size of all those files
     */
    record Result(
            long expiredSnapshots,
            long deletedDataFiles,
            long deletedPositionDeleteFiles,
            long deletedEqualityDeleteFiles,
            long deletedManifests,
            long deletedManifestLists,
            long deletedStatisticsFiles,
            long freedBytes) {}

    /** In place of the table's {@code history.expire.max-snapshot-age-ms}. A branch's own retention still comes first. */
    ExpireSnapshots olderThan(Instant time);

    /** In place of the table's {@code history.expire.min-snapshots-to-keep}. A branch's own retention still comes first. */
    ExpireSnapshots retainLast(int snapshots);

    /** Expires these too, whatever their age. None may be the snapshot of a branch or tag. */
    ExpireSnapshots snapshotIds(long... ids);

    /** Whether to forget the schemas and partition specs that no kept snapshot needs. */
    ExpireSnapshots cleanExpiredMetadata(boolean clean);

    ExpireSnapshots maxConcurrentDeletes(int deletes);

    /** Whether only to count, and change nothing. */
    ExpireSnapshots dryRun(boolean dryRun);

    Result execute();
}
