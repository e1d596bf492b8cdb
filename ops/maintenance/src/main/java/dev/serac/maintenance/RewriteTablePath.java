package dev.serac.maintenance;

import org.jspecify.annotations.Nullable;

/** Stages a table's metadata with another prefix in every path, and lists the files to copy there. The table does not change. */
public interface RewriteTablePath {
    /**
     * What was staged.
     *
     * @param latestVersion the name of the metadata file to register once the files are copied
     * @param fileListLocation a CSV file of sources and targets; null when none was asked for
     */
    record Result(
            String latestVersion,
            @Nullable String fileListLocation,
            int rewrittenManifests,
            int rewrittenDeleteFiles) {}

    /** The name or path of the metadata file that was copied last. Only what came after it is listed. */
    RewriteTablePath startVersion(String metadataFile);

    /** The name or path of the last metadata file to rewrite; the current one by default. */
    RewriteTablePath endVersion(String metadataFile);

    /** An empty folder for the rewritten files; a new one in the table's metadata folder by default. */
    RewriteTablePath stagingLocation(String folder);

    RewriteTablePath createFileList(boolean create);

    Result execute();
}
