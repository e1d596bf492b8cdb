package dev.serac.maintenance.internal.health;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.internal.rewrite.FileSizes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Chooses the data files that are worth rewriting. What a rewrite of them gives is not chosen again. */
final class CompactionNeed {
    /** A compaction sorts so many bytes together at most, and the files of its groups overlap each other. */
    private static final long GROUP_BYTES = 100L << 30;
    /** Above this share of the target size, a small file waits until as much again has gathered beside it. */
    private static final int PATIENT_SHARE = 8;

    private final TableMetadata table;
    private final PartitionFiles partitionFiles;
    private final FileSizes sizes;
    private final Map<String, ContentFile> chosen = new LinkedHashMap<>();
    private int small;
    private int deleted;
    private int overlapping;
    private int depth;

    CompactionNeed(TableMetadata table, PartitionFiles partitionFiles, @Nullable KeyOverlap overlap) {
        this.table = table;
        this.partitionFiles = partitionFiles;
        this.sizes = FileSizes.around(table.get(TableProperties.TARGET_FILE_SIZE));
        for (List<ScanTask> partition : partitionFiles.partitions()) {
            small += choose(smallFiles(partition));
            deleted +=
                    choose(partition.stream().filter(this::hasManyDeletedRows).toList());
            if (overlap != null) {
                KeyOverlap.Measured measured = overlap.measure(
                        partition, table.get(TableProperties.MAINTAIN_OVERLAP) + bytesOf(partition) / GROUP_BYTES);
                depth = Math.max(depth, measured.depth());
                overlapping += choose(measured.files());
            }
        }
    }

    /** By path. */
    Map<String, ContentFile> files() {
        return chosen;
    }

    int overlapDepth() {
        return depth;
    }

    boolean isSmall(ScanTask task) {
        return task.file().sizeInBytes() < sizes.target() * table.get(TableProperties.MAINTAIN_SMALL_RATIO);
    }

    String reason() {
        StringJoiner reasons = new StringJoiner("; ");
        if (small > 0) {
            reasons.add(Amounts.count(small, "small file") + " in partitions that have "
                    + table.get(TableProperties.MAINTAIN_SMALL_FILES) + " or more");
        }
        if (deleted > 0) {
            reasons.add(Amounts.count(deleted, "file") + " with "
                    + Amounts.percent(table.get(TableProperties.MAINTAIN_DELETED_RATIO))
                    + " or more of the rows deleted");
        }
        if (overlapping > 0) {
            reasons.add(Amounts.count(overlapping, "file") + " overlapping on the sort key, up to " + depth + " deep");
        }
        return reasons.toString();
    }

    private List<ScanTask> smallFiles(List<ScanTask> partition) {
        List<ScanTask> files = new ArrayList<>(partition.stream()
                .filter(this::isSmall)
                .sorted(Comparator.comparingLong(task -> task.file().sizeInBytes()))
                .toList());
        // Or a trickle of tiny files would have the same large one rewritten again and again.
        long bytes = bytesOf(files);
        while (!files.isEmpty()) {
            long largest = files.get(files.size() - 1).file().sizeInBytes();
            if (largest <= sizes.target() / PATIENT_SHARE || largest <= bytes - largest) {
                break;
            }
            files.remove(files.size() - 1);
            bytes -= largest;
        }
        return files.size() >= table.get(TableProperties.MAINTAIN_SMALL_FILES) && sizes.filesFor(bytes) < files.size()
                ? files
                : List.of();
    }

    private boolean hasManyDeletedRows(ScanTask task) {
        return partitionFiles.deletedRows(task) / task.file().recordCount()
                >= table.get(TableProperties.MAINTAIN_DELETED_RATIO);
    }

    private int choose(List<ScanTask> tasks) {
        tasks.forEach(task -> chosen.put(task.file().path(), task.file()));
        return tasks.size();
    }

    private static long bytesOf(List<ScanTask> tasks) {
        return tasks.stream().mapToLong(task -> task.file().sizeInBytes()).sum();
    }
}
