package dev.serac.maintenance;

import dev.serac.data.Filter;
import dev.serac.schema.SortKey;
import java.util.Map;

/**
 * Compacts data files, applying their deletes. It is safe beside writers: rows that they delete while it runs stay deleted.
 * The options are those of {@code CALL system.rewrite_data_files}. Not thread-safe.
 */
public interface RewriteDataFiles {
    /**
     * What was committed.
     *
     * @param failedDataFiles those that partial progress had to leave as they were
     */
    record Result(
            int rewrittenDataFiles,
            int addedDataFiles,
            long rewrittenBytes,
            int failedDataFiles,
            int removedDeleteFiles) {}

    /** Packs rows into files of the target size, in the table's sort order if it has one. This is the default. */
    RewriteDataFiles binPack();

    /** Sorts each group of files by these keys, or by the table's sort order when none is given. */
    RewriteDataFiles sort(SortKey... keys);

    /** Clusters rows along a z-order curve, so that a filter on any of the columns skips files. */
    RewriteDataFiles zOrder(String... columns);

    /** As {@link #zOrder}, along a Hilbert curve. */
    RewriteDataFiles hilbert(String... columns);

    /** Considers only the files that may hold matching rows. They are rewritten whole. Several filters must all match. */
    RewriteDataFiles filter(Filter filter);

    /** Works on this branch, and not on main. */
    RewriteDataFiles branch(String name);

    RewriteDataFiles option(String name, String value);

    RewriteDataFiles options(Map<String, String> options);

    /** Does the work and commits it. Unknown options and columns are refused first. */
    Result execute();
}
