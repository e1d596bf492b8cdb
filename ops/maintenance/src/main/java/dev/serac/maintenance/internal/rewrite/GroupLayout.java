package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.write.OrderedWriter;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;

/** How one group's rows are written. It is all that the tasks of a {@link SharedSort} know of the whole group. */
record GroupLayout(TableMetadata table, OutputLayout output, Partition partition, long rows, double bytesPerRow) {
    WriteSpec spec() {
        return WriteSpec.forRewrite(table)
                .withSpec(output.specId())
                .sortedBy(output.order().fields(), output.order().id());
    }

    long filesFor(long count) {
        return output.sizes().filesFor((long) (count * bytesPerRow));
    }

    OrderedWriter orderedWriter(Workspace workspace) {
        return new OrderedWriter(
                workspace, spec().withTargetFileSize(output.sizes().ceiling()), output.curve(), this::filesFor);
    }
}
