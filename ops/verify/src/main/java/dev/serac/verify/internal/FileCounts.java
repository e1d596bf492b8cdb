package dev.serac.verify.internal;

import dev.serac.format.internal.manifest.ContentFile;
import java.util.LinkedHashMap;
import java.util.Map;

/** Files, counted as a snapshot's summary counts them. */
public record FileCounts(
        long dataFiles, long records, long deleteFiles, long positionDeletes, long equalityDeletes, long bytes) {
    static final FileCounts NONE = new FileCounts(0, 0, 0, 0, 0, 0);

    static FileCounts of(ContentFile file) {
        long rows = file.recordCount();
        return switch (file.content()) {
            case DATA -> new FileCounts(1, rows, 0, 0, 0, file.contentSize());
            case POSITION_DELETES -> new FileCounts(0, 0, 1, rows, 0, file.contentSize());
            case EQUALITY_DELETES -> new FileCounts(0, 0, 1, 0, rows, file.contentSize());
        };
    }

    FileCounts plus(FileCounts other) {
        return new FileCounts(
                dataFiles + other.dataFiles,
                records + other.records,
                deleteFiles + other.deleteFiles,
                positionDeletes + other.positionDeletes,
                equalityDeletes + other.equalityDeletes,
                bytes + other.bytes);
    }

    FileCounts minus(FileCounts other) {
        return plus(new FileCounts(
                -other.dataFiles,
                -other.records,
                -other.deleteFiles,
                -other.positionDeletes,
                -other.equalityDeletes,
                -other.bytes));
    }

    /** By the names that the summary gives them. */
    Map<String, Long> asTotals() {
        Map<String, Long> totals = new LinkedHashMap<>();
        totals.put("total-data-files", dataFiles);
        totals.put("total-records", records);
        totals.put("total-delete-files", deleteFiles);
        totals.put("total-position-deletes", positionDeletes);
        totals.put("total-equality-deletes", equalityDeletes);
        totals.put("total-files-size", bytes);
        return totals;
    }
}
