package dev.serac.maintenance.internal.health;

import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The live files of a table's main branch, by partition. */
public final class PartitionFiles {
    private final Map<Partition, List<ScanTask>> partitions = new LinkedHashMap<>();
    private final List<ContentFile> deletes;
    /** The rows of the data files that each delete file may apply to. */
    private final Map<ContentFile.Key, Long> reachedRows = new HashMap<>();

    public PartitionFiles(Job job, TableMetadata table, IntPredicate statisticsOf) {
        ScanPlanner planner = new ScanPlanner(Scan.of(table), job.storage(), job.environment());
        planner.tasks(statisticsOf, manifest -> true).forEach(task -> {
            job.progress().checkNotCancelled();
            partitions
                    .computeIfAbsent(task.file().partition(), partition -> new ArrayList<>())
                    .add(task);
            task.deletes()
                    .forEach(delete ->
                            reachedRows.merge(delete.file().key(), task.file().recordCount(), Long::sum));
        });
        this.deletes = planner.deleteFiles().map(ManifestEntry::file).toList();
    }

    public Collection<List<ScanTask>> partitions() {
        return partitions.values();
    }

    public Stream<ScanTask> dataFiles() {
        return partitions.values().stream().flatMap(List::stream);
    }

    Stream<ContentFile> deletes(FileContent content) {
        return deletes.stream().filter(delete -> delete.content() == content);
    }

    List<ContentFile> danglingDeletes() {
        return deletes.stream()
                .filter(delete -> !reachedRows.containsKey(delete.key()))
                .toList();
    }

    /** Position deletes for several data files are taken to be spread evenly over their rows. */
    public double deletedRows(ScanTask task) {
        long rows = task.file().recordCount();
        return Math.min(
                (double) rows,
                task.deletesOf(FileContent.POSITION_DELETES).stream()
                        .mapToDouble(delete -> (double) delete.recordCount()
                                * rows
                                / Math.max(1, reachedRows.getOrDefault(delete.key(), rows)))
                        .sum());
    }
}
