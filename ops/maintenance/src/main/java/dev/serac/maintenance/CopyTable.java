package dev.serac.maintenance;

/** Makes a new table with all the snapshots, branches and tags of another, and with files of its own. */
public interface CopyTable {
    /**
     * What was written.
     *
     * @param copiedFiles those that were copied as they are
     * @param rewrittenFiles those that hold paths: metadata, manifests and position deletes
     */
    record Result(String metadataFile, long copiedFiles, long rewrittenFiles) {}

    /**
     * An empty folder for the new table; the catalog's choice by default. For a moved folder it may be that folder itself, and
     * then no data file is copied.
     */
    CopyTable location(String folder);

    Result execute();
}
