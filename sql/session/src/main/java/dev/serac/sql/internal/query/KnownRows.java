package dev.serac.sql.internal.query;

import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.value.Bytes;

/** What manifests alone tell of the rows that a scan takes from a file. */
record KnownRows(ScanPlanner planner) {

    /** Whether it takes every row that was written. */
    boolean takesAll(ScanTask task) {
        return task.deletes().isEmpty() && takesAllButPositions(task);
    }

    /** Whether it takes every row that no vector or position delete hides. */
    boolean takesAllButPositions(ScanTask task) {
        ContentFile file = task.file();
        Bytes key = file.layout().keyMetadata();
        // An encrypted file is refused when it is read, and a count should not make its table seem to work.
        return (key == null || key.length() == 0)
                && file.recordCount() > 0
                && task.deletesOf(FileContent.EQUALITY_DELETES).isEmpty()
                && planner.filterOf(file.specId()).mustMatch(file);
    }

    /** It takes at least so many. */
    long leastCount(ScanTask task) {
        long left = takesAllButPositions(task) ? task.file().recordCount() : 0;
        for (ContentFile delete : task.deletesOf(FileContent.POSITION_DELETES)) {
            left = delete.recordCount() <= 0 ? 0 : Math.max(0, left - delete.recordCount());
        }
        return left;
    }
}
