package dev.serac.maintenance;

import dev.serac.data.Filter;
import java.util.Map;

/**
 * Merges small position delete files, and drops positions in data files that are gone. In format version 3 it turns them
 * into deletion vectors. The options are those of {@code CALL system.rewrite_position_delete_files}. Not thread-safe.
 */
public interface RewritePositionDeleteFiles {
    /** What was committed. */
    record Result(int rewrittenDeleteFiles, int addedDeleteFiles, long rewrittenBytes, long addedBytes) {}

    /** Considers only the partitions that may hold matching rows. Several filters must all match. */
    RewritePositionDeleteFiles filter(Filter filter);

    RewritePositionDeleteFiles option(String name, String value);

    RewritePositionDeleteFiles options(Map<String, String> options);

    /** Does the work and commits it. Unknown options are refused first. */
    Result execute();
}
