package dev.serac.maintenance;

import dev.serac.data.Filter;
import java.util.Map;

/**
 * Replaces equality deletes with position deletes or deletion vectors, which are cheaper to read. No data file is rewritten.
 * The options are those of {@code CALL system.convert_equality_deletes}. Not thread-safe.
 */
public interface ConvertEqualityDeletes {
    /**
     * What was committed.
     *
     * @param affectedDataFiles those in which the equality deletes hid rows
     */
    record Result(int convertedDeleteFiles, int addedDeleteFiles, int affectedDataFiles) {}

    /** Converts only the deletes of partitions that may hold matching rows, and global ones. Several filters must all match. */
    ConvertEqualityDeletes filter(Filter filter);

    ConvertEqualityDeletes option(String name, String value);

    ConvertEqualityDeletes options(Map<String, String> options);

    /** Does the work and commits it. Unknown options are refused first. */
    Result execute();
}
