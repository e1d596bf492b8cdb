package dev.serac.explorer.internal.view;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.maintenance.internal.health.PartitionFiles;
import dev.serac.maintenance.internal.health.TableHealth;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures behind a table's charts, and what {@code serac maintain} would do about them. */
public final class HealthJson {
    private static final int MOST_PARTITIONS = 12;
    private static final int MOST_POINTS = 1000;

    private record Part(Partition partition, int files, long bytes, long rows, long deletedRows) {}

    private HealthJson() {}

    public static Map<String, @Nullable Object> charts(Job job, TableMetadata table) {
        PartitionFiles partitionFiles = new PartitionFiles(job, table, id -> false);
        List<Part> parts = partitionFiles.partitions().stream()
                .map(tasks -> new Part(
                        tasks.get(0).file().partition(),
                        tasks.size(),
                        tasks.stream()
                                .mapToLong(task -> task.file().sizeInBytes())
                                .sum(),
                        tasks.stream()
                                .mapToLong(task -> task.file().recordCount())
                                .sum(),
                        Math.round(tasks.stream()
                                .mapToDouble(partitionFiles::deletedRows)
                                .sum())))
                .sorted(Comparator.comparingLong(Part::bytes).reversed())
                .toList();
        Map<Integer, Long> byPower = partitionFiles
                .dataFiles()
                .collect(Collectors.groupingBy(
                        task -> Long.SIZE
                                - 1
                                - Long.numberOfLeadingZeros(
                                        Math.max(1, task.file().sizeInBytes())),
                        TreeMap::new,
                        Collectors.counting()));
        long target = table.get(TableProperties.TARGET_FILE_SIZE);
        return Json.object(
                "targetBytes", target,
                "smallBytes", target * table.get(TableProperties.MAINTAIN_SMALL_RATIO),
                "sizes",
                        byPower.entrySet().stream()
                                .map(bin -> Json.object("power", bin.getKey(), "files", bin.getValue()))
                                .toList(),
                "partitions", parts.size(),
                "medianBytes", parts.isEmpty() ? 0 : parts.get(parts.size() / 2).bytes,
                "largest", first(table, parts.stream()),
                "mostDeleted",
                        first(
                                table,
                                parts.stream()
                                        .filter(part -> part.deletedRows > 0)
                                        .sorted(Comparator.comparingDouble(
                                                part -> -(double) part.deletedRows / part.rows))),
                "growth", growth(table));
    }

    public static Map<String, @Nullable Object> diagnosis(Maintainer.Diagnosis diagnosis) {
        TableHealth health = diagnosis.health();
        return Json.object(
                "enabled", diagnosis.enabled(),
                "dataFiles", health.dataFiles(),
                "smallFiles", health.smallFiles(),
                "rows", health.rows(),
                "deletedRows", health.deletedRows(),
                "positionDeletes", health.positionDeleteFiles(),
                "equalityDeletes", health.equalityDeleteFiles(),
                "danglingDeletes", health.danglingDeleteFiles(),
                "overlap", health.overlap(),
                "manifests", health.manifests(),
                "expirable", diagnosis.expirableSnapshots(),
                "steps",
                        diagnosis.remedies().stream()
                                .map(remedy -> Json.object(
                                        "procedure", remedy.procedure(),
                                        "reason", remedy.reason(),
                                        "cost", remedy.cost(),
                                        "files", remedy.files()))
                                .toList());
    }

    private static List<Map<String, @Nullable Object>> first(TableMetadata table, Stream<Part> parts) {
        return parts.limit(MOST_PARTITIONS)
                .map(part -> Json.object(
                        "name", Texts.partition(table.layout(part.partition.specId()), part.partition),
                        "values", Texts.values(table.layout(part.partition.specId()), part.partition),
                        "files", part.files,
                        "bytes", part.bytes,
                        "rows", part.rows,
                        "deletedRows", part.deletedRows))
                .toList();
    }

    /** The main branch from its oldest snapshot, thinned evenly when it is long. */
    private static List<Map<String, @Nullable Object>> growth(TableMetadata table) {
        List<Snapshot> line =
                table.ancestry(table.currentSnapshot().map(Snapshot::id).orElse(null));
        int step = line.size() / MOST_POINTS + 1;
        List<Map<String, @Nullable Object>> points = new ArrayList<>();
        for (int i = 0; i < line.size(); i += step) {
            Map<String, @Nullable Object> point = SnapshotViewJson.mention(line.get(i));
            point.putAll(SnapshotViewJson.totals(line.get(i)));
            points.add(point);
        }
        Collections.reverse(points);
        return points;
    }
}
