package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.UnifiedPartition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.value.Values;
import dev.serac.maintenance.ComputePartitionStats;
import dev.serac.maintenance.internal.upkeep.StandaloneFile;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.schema.Field;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts a snapshot's manifests by partition, and records the file in place of the snapshot's earlier one. */
public final class PartitionCounts implements ComputePartitionStats {
    private static final long ENTRIES_PER_TASK = 100_000;

    private record Counted(List<@Nullable Object> values, int specId) {}

    private final Job job;
    private @Nullable Long snapshotId;

    public PartitionCounts(Job job) {
        this.job = job;
    }

    @Override
    public ComputePartitionStats snapshot(long id) {
        snapshotId = id;
        return this;
    }

    @Override
    public Result execute() {
        TableMetadata table = job.load();
        UnifiedPartition unified = new UnifiedPartition(table);
        table.specs().keySet().forEach(id -> table.layout(id).requireWritable());
        if (unified.isEmpty()) {
            throw new InvalidInputException(
                    "The table " + job.name()
                            + " is not partitioned, so it has no partition statistics. Its snapshots' summaries hold its totals.");
        }
        Snapshot snapshot = snapshotId == null ? table.currentSnapshot().orElse(null) : table.snapshot(snapshotId);
        Map<Counted, PartitionTally> tallies = snapshot == null ? Map.of() : tally(table, snapshot, unified);
        if (snapshot == null || tallies.isEmpty()) {
            return new Result(null);
        }
        FileFormat format = FileFormat.of(table.get(TableProperties.WRITE_FORMAT));
        String location = new TableLocations(table)
                .metadataFile("partition-stats-" + snapshot.id() + "-"
                        + job.environment().newId() + "." + format.extension());
        List<Field> columns = PartitionTally.columns(unified.type(), table.formatVersion());
        Iterator<List<@Nullable Object>> rows = tallies.entrySet().stream()
                .map(tally -> tally.getValue().row(tally.getKey().values, tally.getKey().specId, table.formatVersion()))
                .iterator();
        StatisticsFile file;
        try (Workspace workspace = job.progress().watching(job.engine().serialWorkspace())) {
            long size = StandaloneFile.write(
                    workspace, format, FileContent.DATA, columns, RowSpool.select(workspace, columns, rows), location);
            file = new StatisticsFile(snapshot.id(), location, size, Map.of());
        }
        job.tables()
                .apply(
                        job.name(),
                        table,
                        List.of(new StatisticsChange(file, new Update.SetPartitionStatistics(snapshot.id(), file))));
        return new Result(location);
    }

    /** In the order of the file. */
    private Map<Counted, PartitionTally> tally(TableMetadata table, Snapshot snapshot, UnifiedPartition unified) {
        List<TrackedManifest> manifests = new Manifests(table, job.storage())
                .of(snapshot).stream().map(TrackedManifest::of).toList();
        List<TallyTask> tasks = Batches.of(manifests, TrackedManifest::estimatedEntries, ENTRIES_PER_TASK).stream()
                .map(batch -> new TallyTask(
                        table,
                        snapshot.id(),
                        batch.stream().map(TrackedManifest::path).toList()))
                .toList();
        Map<Counted, PartitionTally> tallies = new TreeMap<>(PartitionCounts::compare);
        job.progress().start("Reading manifests", manifests.size());
        job.runner()
                .run(
                        tasks,
                        Integer.MAX_VALUE,
                        job.progress(),
                        part -> part.forEach((partition, tally) -> tallies.merge(
                                new Counted(unified.valuesOf(partition), partition.specId()),
                                tally,
                                PartitionTally::plus)));
        return tallies;
    }

    private static int compare(Counted first, Counted second) {
        for (int i = 0; i < first.values.size(); i++) {
            Object left = first.values.get(i);
            Object right = second.values.get(i);
            int order = left == null || right == null
                    ? Boolean.compare(left != null, right != null)
                    : Values.compareBounds(left, right);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(first.specId, second.specId);
    }
}
