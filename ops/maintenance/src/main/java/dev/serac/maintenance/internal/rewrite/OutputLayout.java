package dev.serac.maintenance.internal.rewrite;

import dev.serac.engine.internal.write.Curve;
import dev.serac.schema.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * How a compaction lays out its new files.
 *
 * @param order has the id 0 when it is none of the table's
 * @param curve takes the place of the order
 * @param compressionFactor the expected size of the new files, as a share of the old ones'
 */
record OutputLayout(int specId, SortOrder order, @Nullable Curve curve, FileSizes sizes, double compressionFactor) {

    boolean isOrdered() {
        return curve != null || !order.isUnsorted();
    }
}
