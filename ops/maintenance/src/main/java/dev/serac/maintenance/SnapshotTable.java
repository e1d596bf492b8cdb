package dev.serac.maintenance;

import java.util.Map;

/** Makes a new table over the files of a Hive-style folder, where they lie. It has {@code gc.enabled} off, and never deletes them. */
public interface SnapshotTable {
    /** What the new table holds. */
    record Result(long importedFiles) {}

    /** The folder for metadata and new files, apart from the source; the catalog's choice by default. */
    SnapshotTable location(String folder);

    SnapshotTable properties(Map<String, String> properties);

    /** How many files to read at once; by default as many as there are threads. */
    SnapshotTable parallelism(int files);

    /** Whether to skip a file that vanishes after the listing. */
    SnapshotTable ignoreMissingFiles(boolean ignore);

    Result execute();
}
