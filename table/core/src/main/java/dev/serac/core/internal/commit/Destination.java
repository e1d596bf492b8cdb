package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Scan;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a new snapshot goes.
 *
 * @param staged whether it only waits to be published, and leaves the branch where it is
 * @param summary further entries for the snapshot's summary
 */
public record Destination(String branch, boolean staged, Map<String, String> summary) {
    public static final Destination MAIN = branch(SnapshotRef.MAIN);

    public static Destination branch(String name) {
        return new Destination(name, false, Map.of());
    }

    /** For write-audit-publish. */
    public static Destination staged(String wapId) {
        return new Destination(SnapshotRef.MAIN, true, Map.of("wap.id", wapId));
    }

    public Destination noting(String key, String value) {
        Map<String, String> more = new TreeMap<>(summary);
        more.put(key, value);
        return new Destination(branch, staged, more);
    }

    /** The snapshot that a new one follows. A branch that does not exist yet starts from main. */
    public @Nullable Snapshot parentIn(TableMetadata table) {
        SnapshotRef ref = table.refs().get(branch);
        if (ref != null && !ref.isBranch()) {
            throw new InvalidInputException(
                    "'" + branch + "' is a tag, and a tag cannot be written to. Make a branch from it.");
        }
        return Scan.ofBranch(table, branch).snapshot();
    }
}
