package dev.serac;

import java.time.Instant;

/**
 * A read of what changed in a table, by default from its start to now. Rows have the table's columns, then {@code _change_type},
 * {@code _change_ordinal} and {@code _commit_snapshot_id}. Compactions do not show. It is immutable: each method gives a new scan.
 */
public interface ChangeScan {
    ChangeScan afterSnapshot(long snapshotId);

    ChangeScan afterTime(Instant time);

    ChangeScan upToSnapshot(long snapshotId);

    ChangeScan upToTime(Instant time);

    /** Pairs a delete and an insert of one row as an update. With no columns, the table's identifier fields tell rows apart. */
    ChangeScan computeUpdates(String... identifierColumns);

    /** Leaves out what later changes undid. */
    ChangeScan netChanges();

    /** The caller closes it. */
    Result rows();
}
