package dev.serac.verify.internal;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metrics.Metrics;
import java.util.List;
import java.util.Set;

/**
 * What a file's own bytes show.
 *
 * @param brokenOrders the ids of the sort orders that it was said to have, and has not
 */
record FileMeasurements(
        long rows,
        long size,
        Metrics metrics,
        List<Long> splitOffsets,
        Set<Integer> brokenOrders,
        boolean storesRowIds) {
    /** A file with more rows than were recorded has too few row ids, and takes new ones. */
    ContentFile correct(ContentFile file) {
        Integer order = file.layout().sortOrderId();
        return new ContentFile(
                file.content(),
                file.path(),
                file.format(),
                file.partition(),
                rows,
                size,
                metrics,
                new ContentFile.Layout(
                        splitOffsets,
                        order == null || brokenOrders.contains(order) ? null : order,
                        file.layout().keyMetadata()),
                file.scope(),
                rows > file.recordCount() ? null : file.firstRowId());
    }
}
