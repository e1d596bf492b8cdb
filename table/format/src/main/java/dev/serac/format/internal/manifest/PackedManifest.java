package dev.serac.format.internal.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The live entries of a manifest, in a small part of the memory that objects would take. Each field's statistics lie apart, so a filter
 * touches only its own, and only the entries that pass it become objects. Immutable.
 */
public final class PackedManifest {
    /** The statistics of one field: a length and a {@link PackedStatistics} cell for each entry. */
    record Column(int fieldId, Bytes cells) {}

    private final long snapshotId;
    private final byte[] rows;
    private final int longestPath;
    private final List<Partition> partitions;
    private final List<Column> columns;
    private final int[] skippedIds;
    private final long weight;

    PackedManifest(
            long snapshotId,
            byte[] rows,
            int longestPath,
            List<Partition> partitions,
            List<Column> columns,
            int[] skippedIds,
            long weight) {
        this.snapshotId = snapshotId;
        this.rows = rows;
        this.longestPath = longestPath;
        this.partitions = partitions;
        this.columns = columns;
        this.skippedIds = skippedIds;
        this.weight = weight;
    }

    /** @param statisticsOf the field ids whose statistics are kept */
    public static PackedManifest read(
            byte[] bytes, ManifestFile manifest, PartitionLayout layout, IntPredicate statisticsOf) {
        ManifestPacker packer = new ManifestPacker(manifest.addedSnapshotId(), statisticsOf);
        ManifestReader.read(bytes, manifest, layout, packer::keeps, entry -> {
            if (entry.isLive()) {
                packer.add(entry);
            }
            return false;
        });
        return packer.finish();
    }

    /** Whether the manifest has no wanted statistics beyond those that were kept. */
    public boolean covers(IntPredicate statisticsOf) {
        for (int id : skippedIds) {
            if (statisticsOf.test(id)) {
                return false;
            }
        }
        return true;
    }

    public boolean hasStatisticsOf(int fieldId) {
        return columns.stream().anyMatch(column -> column.fieldId == fieldId);
    }

    /** About how many bytes of heap it takes. */
    public long weight() {
        return weight;
    }

    /** @param statisticsOf the fields whose statistics it shows, which this must {@link #covers cover} */
    public Cursor open(IntPredicate statisticsOf) {
        return new Cursor(new PackedStatistics(columns.stream()
                .filter(column -> statisticsOf.test(column.fieldId))
                .toList()));
    }

    /** One walk through the entries, in the manifest's order. It starts before the first. */
    public final class Cursor {
        private final AvroInput in = new AvroInput(rows);
        private final byte[] path = new byte[longestPath];
        private final PackedStatistics statistics;
        private int partition;
        private long recordCount;
        private long sizeInBytes;
        private int pathLength;
        private int detailsStart;
        private int rowEnd;

        private Cursor(PackedStatistics statistics) {
            this.statistics = statistics;
        }

        public boolean next() {
            in.seek(rowEnd);
            if (in.atEnd()) {
                return false;
            }
            partition = in.readInt();
            recordCount = in.readLong();
            sizeInBytes = in.readLong();
            int shared = in.readInt();
            int own = in.readInt();
            in.readInto(path, shared, own);
            pathLength = shared + own;
            int detailsLength = in.readInt();
            detailsStart = in.position();
            rowEnd = detailsStart + detailsLength;
            statistics.next();
            return true;
        }

        public Partition partition() {
            return partitions.get(partition);
        }

        public long recordCount() {
            return recordCount;
        }

        public long sizeInBytes() {
            return sizeInBytes;
        }

        /** As {@link Metrics#range} of the entry. */
        public ValueRange range(Field field) {
            return statistics.range(field);
        }

        public ManifestEntry entry() {
            in.seek(detailsStart);
            return PackedDetails.read(
                    in, snapshotId, this, new String(path, 0, pathLength, UTF_8), statistics.metrics());
        }
    }
}
