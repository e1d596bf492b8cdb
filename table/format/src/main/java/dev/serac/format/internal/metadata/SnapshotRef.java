package dev.serac.format.internal.metadata;

import org.jspecify.annotations.Nullable;

/** A branch or tag, with the retention that overrides the table's. */
public record SnapshotRef(
        long snapshotId,
        boolean isBranch,
        @Nullable Long maxRefAgeMs,
        @Nullable Integer minSnapshotsToKeep,
        @Nullable Long maxSnapshotAgeMs) {
    public static final String MAIN = "main";

    public static SnapshotRef branch(long snapshotId) {
        return new SnapshotRef(snapshotId, true, null, null, null);
    }

    public static SnapshotRef tag(long snapshotId) {
        return new SnapshotRef(snapshotId, false, null, null, null);
    }

    public SnapshotRef movedTo(long otherSnapshotId) {
        return new SnapshotRef(otherSnapshotId, isBranch, maxRefAgeMs, minSnapshotsToKeep, maxSnapshotAgeMs);
    }

    public String type() {
        return isBranch ? "branch" : "tag";
    }
}
