package dev.serac.maintenance;

import java.util.Map;

/**
 * Appends the files of a Hive-style folder to a table, where they lie. The table then owns them: expiry deletes those whose
 * rows were removed. Files that would be misread are refused, and a failure deletes none.
 */
public interface AddFiles {
    /** What the new snapshot added. */
    record Result(long addedFiles, long changedPartitions) {}

    /** Takes only the folders with these values of these partition columns. */
    AddFiles partitionFilter(Map<String, String> values);

    /** Whether to refuse files that the table has already. It does by default. */
    AddFiles checkDuplicateFiles(boolean check);

    /** How many files to read at once; by default as many as there are threads. */
    AddFiles parallelism(int files);

    Result execute();
}
