package dev.serac.maintenance.internal.health;

import org.jspecify.annotations.Nullable;

/**
 * What a table's metadata says of its state.
 *
 * @param deletedRows those that position deletes and vectors hide, in part an estimate
 * @param overlap the most files of one partition that a value of the first sort key lies in; null when the table has no such key
 */
public record TableHealth(
        long dataFiles,
        long dataBytes,
        long smallFiles,
        long rows,
        long deletedRows,
        long positionDeleteFiles,
        long equalityDeleteFiles,
        long danglingDeleteFiles,
        @Nullable Integer overlap,
        int manifests,
        int snapshots) {
    public double deletedShare() {
        return rows == 0 ? 0 : (double) deletedRows / rows;
    }
}
