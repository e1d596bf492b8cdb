package dev.serac.format.internal.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.value.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Builds a {@link PackedManifest} while its manifest is read. A path is stored as what it adds to the start of the one before. */
final class ManifestPacker {
    private static final int OBJECT_WEIGHT = 64;

    private record GrowingColumn(int fieldId, AvroOutput cells) {}

    private final long snapshotId;
    private final IntPredicate statisticsOf;
    private final AvroOutput rows = new AvroOutput();
    private final AvroOutput scratch = new AvroOutput();
    private final List<Partition> partitions = new ArrayList<>();
    private final Map<List<@Nullable Object>, Integer> partitionNumbers = new HashMap<>();
    private final List<GrowingColumn> columns = new ArrayList<>();
    private final Set<Integer> keptIds = new HashSet<>();
    private final Set<Integer> skippedIds = new HashSet<>();
    private byte[] lastPath = new byte[0];
    private @Nullable Partition lastPartition;
    private int lastNumber;
    private int longestPath;
    private int count;

    ManifestPacker(long snapshotId, IntPredicate statisticsOf) {
        this.snapshotId = snapshotId;
        this.statisticsOf = statisticsOf;
    }

    /** Must be asked about each field id in the manifest, before an entry with its statistics is added. */
    boolean keeps(int fieldId) {
        if (!statisticsOf.test(fieldId)) {
            skippedIds.add(fieldId);
            return false;
        }
        if (keptIds.add(fieldId)) {
            // The entries so far get empty cells.
            columns.add(new GrowingColumn(fieldId, new AvroOutput().writeFixed(new byte[count])));
        }
        return true;
    }

    void add(ManifestEntry entry) {
        ContentFile file = entry.file();
        byte[] path = file.path().getBytes(UTF_8);
        int difference = Arrays.mismatch(path, lastPath);
        int shared = difference < 0 ? path.length : difference;
        rows.writeLong(numberOf(file.partition()))
                .writeLong(file.recordCount())
                .writeLong(file.sizeInBytes())
                .writeLong(shared)
                .writeBytes(path, shared, path.length - shared);
        PackedDetails.write(scratch, snapshotId, entry);
        scratch.drainTo(rows);
        for (GrowingColumn column : columns) {
            PackedStatistics.write(scratch, file.metrics(), column.fieldId);
            scratch.drainTo(column.cells);
        }
        lastPath = path;
        longestPath = Math.max(longestPath, path.length);
        count++;
    }

    PackedManifest finish() {
        long weight = 8L * OBJECT_WEIGHT + rows.size() + 4L * skippedIds.size();
        List<PackedManifest.Column> packed = new ArrayList<>();
        for (GrowingColumn column : columns) {
            packed.add(new PackedManifest.Column(column.fieldId, Bytes.wrap(column.cells.toArray())));
            weight += OBJECT_WEIGHT + column.cells.size();
        }
        packed.sort(Comparator.comparingInt(PackedManifest.Column::fieldId));
        for (Partition partition : partitions) {
            weight += weightOf(partition);
        }
        return new PackedManifest(
                snapshotId,
                rows.toArray(),
                longestPath,
                List.copyOf(partitions),
                List.copyOf(packed),
                skippedIds.stream().mapToInt(Integer::intValue).toArray(),
                weight);
    }

    @SuppressWarnings("ReferenceEquality") // The reader gives neighbours of one partition the same object.
    private int numberOf(Partition partition) {
        if (partition != lastPartition) {
            lastPartition = partition;
            lastNumber = partitionNumbers.computeIfAbsent(partition.values(), values -> partitions.size());
            if (lastNumber == partitions.size()) {
                partitions.add(partition);
            }
        }
        return lastNumber;
    }

    private static long weightOf(Partition partition) {
        long weight = 2L * OBJECT_WEIGHT;
        for (Object value : partition.values()) {
            weight += OBJECT_WEIGHT
                    + (value instanceof String text
                            ? 2L * text.length()
                            : value instanceof Bytes bytes ? bytes.length() : 0);
        }
        return weight;
    }
}
