package dev.serac.maintenance.internal.health;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.ConvertEqualityDeletes;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.maintenance.RewriteManifests;
import dev.serac.maintenance.RewritePositionDeleteFiles;
import dev.serac.maintenance.internal.rewrite.DanglingDeletes;
import dev.serac.maintenance.internal.rewrite.DataRewrite;
import dev.serac.maintenance.internal.rewrite.EqualityConversion;
import dev.serac.maintenance.internal.rewrite.ManifestRewrite;
import dev.serac.maintenance.internal.rewrite.PositionDeleteRewrite;
import dev.serac.tasks.internal.Job;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at a table's files and manifests. It reads metadata alone. */
final class HealthCheck {
    /** A longer compaction commits as it goes, so that a conflict or a stop does not lose it all. */
    private static final long MOST_BYTES_IN_ONE_COMMIT = 10L << 30;

    private final Job job;
    private final TableMetadata table;
    private final @Nullable KeyOverlap overlap;
    private final PartitionFiles partitionFiles;
    private final CompactionNeed compaction;
    private final List<ManifestFile> manifests;

    HealthCheck(Job job, TableMetadata table) {
        job.progress().start("Reading metadata", 0);
        KeyOverlap key = KeyOverlap.of(table);
        this.job = job;
        this.table = table;
        this.overlap = key;
        this.partitionFiles = new PartitionFiles(job, table, id -> key != null && id == key.fieldId());
        this.compaction = new CompactionNeed(table, partitionFiles, key);
        this.manifests = new Manifests(table, job.storage())
                .of(table.currentSnapshot().orElse(null)).stream()
                        .filter(ManifestFile::mayHaveLiveFiles)
                        .toList();
    }

    TableHealth health() {
        return new TableHealth(
                partitionFiles.dataFiles().count(),
                partitionFiles
                        .dataFiles()
                        .mapToLong(task -> task.file().sizeInBytes())
                        .sum(),
                partitionFiles.dataFiles().filter(compaction::isSmall).count(),
                partitionFiles
                        .dataFiles()
                        .mapToLong(task -> task.file().recordCount())
                        .sum(),
                Math.round(partitionFiles
                        .dataFiles()
                        .mapToDouble(partitionFiles::deletedRows)
                        .sum()),
                partitionFiles.deletes(FileContent.POSITION_DELETES).count(),
                partitionFiles.deletes(FileContent.EQUALITY_DELETES).count(),
                partitionFiles.danglingDeletes().size(),
                overlap == null ? null : compaction.overlapDepth(),
                manifests.size(),
                table.snapshots().size());
    }

    /** In the order to take them. A later one leaves out what the compaction will have mended. */
    List<MaintenanceStep> remedies() {
        return Stream.of(
                        compactData(),
                        convertEqualityDeletes(),
                        mergePositionDeletes(),
                        removeDanglingDeletes(),
                        mergeManifests())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<MaintenanceStep> compactData() {
        Collection<ContentFile> files = compaction.files().values();
        return remedy("rewrite_data_files", compaction.reason(), "rewrites", "data file", files, () -> {
            RewriteDataFiles.Result result = new DataRewrite(job)
                    .exactly(compaction.files().keySet())
                    .option("partial-progress.enabled", String.valueOf(bytesOf(files) > MOST_BYTES_IN_ONE_COMMIT))
                    .execute();
            return "rewrote " + Amounts.count(result.rewrittenDataFiles(), "data file") + " as "
                    + result.addedDataFiles() + ", and removed "
                    + Amounts.count(result.removedDeleteFiles(), "delete file");
        });
    }

    private Optional<MaintenanceStep> convertEqualityDeletes() {
        List<ScanTask> reached = staying()
                .filter(task -> !task.deletesOf(FileContent.EQUALITY_DELETES).isEmpty())
                .toList();
        long deletes = reached.stream()
                .flatMap(task -> task.deletesOf(FileContent.EQUALITY_DELETES).stream())
                .map(ContentFile::path)
                .distinct()
                .count();
        return remedy(
                "convert_equality_deletes",
                "reads must join with " + Amounts.count(deletes, "equality delete file"),
                "reads the keys of",
                "data file",
                deletes < table.get(TableProperties.MAINTAIN_EQUALITY_FILES)
                        ? List.of()
                        : reached.stream().map(ScanTask::file).toList(),
                () -> {
                    ConvertEqualityDeletes.Result result = new EqualityConversion(job).execute();
                    return "converted " + Amounts.count(result.convertedDeleteFiles(), "equality delete file")
                            + " to positions in " + Amounts.count(result.affectedDataFiles(), "data file");
                });
    }

    private Optional<MaintenanceStep> mergePositionDeletes() {
        int threshold = table.get(TableProperties.MAINTAIN_POSITION_FILES);
        long small = table.get(TableProperties.DELETE_TARGET_FILE_SIZE) / 2;
        Map<String, ContentFile> files = new LinkedHashMap<>();
        staying()
                .map(task -> task.deletesOf(FileContent.POSITION_DELETES).stream()
                        .filter(delete -> delete.sizeInBytes() < small)
                        .toList())
                .filter(deletes -> deletes.size() >= threshold)
                .forEach(deletes -> deletes.forEach(delete -> files.put(delete.path(), delete)));
        return remedy(
                "rewrite_position_delete_files",
                "some data files have " + threshold + " or more position delete files",
                "rewrites",
                "delete file",
                files.values(),
                () -> {
                    RewritePositionDeleteFiles.Result result = new PositionDeleteRewrite(job)
                            .exactly(files.keySet())
                            .execute();
                    return "rewrote " + Amounts.count(result.rewrittenDeleteFiles(), "delete file") + " as "
                            + result.addedDeleteFiles();
                });
    }

    private Optional<MaintenanceStep> removeDanglingDeletes() {
        List<ContentFile> files = partitionFiles.danglingDeletes().stream()
                .filter(delete -> table.layout(delete.specId()).isWritable())
                .toList();
        return remedy(
                "remove_dangling_deletes",
                Amounts.count(files.size(), "delete file") + " with nothing left to hide",
                "changes only the metadata of",
                "delete file",
                files,
                () -> "removed " + Amounts.count(DanglingDeletes.remove(job, Destination.MAIN), "delete file"));
    }

    private Optional<MaintenanceStep> mergeManifests() {
        long target = table.get(TableProperties.MANIFEST_TARGET_SIZE);
        List<Integer> specs = manifests.stream()
                .filter(manifest -> manifest.length() < target / 2
                        && table.layout(manifest.specId()).isWritable())
                .collect(Collectors.groupingBy(manifest -> List.of(manifest.specId(), manifest.holdsDeletes())))
                .values()
                .stream()
                // Clustering may leave as many small manifests as the entries fill whole ones.
                .filter(small -> small.size()
                        >= table.get(TableProperties.MAINTAIN_SMALL_MANIFESTS)
                                + 2 * ManifestRewrite.entryBytes(table, small) / target)
                .map(small -> small.get(0).specId())
                .distinct()
                .sorted()
                .toList();
        List<ManifestFile> files = manifests.stream()
                .filter(manifest -> specs.contains(manifest.specId()))
                .toList();
        long bytes = files.stream().mapToLong(ManifestFile::length).sum();
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(new MaintenanceStep(
                        "rewrite_manifests",
                        "planning must open " + Amounts.count(files.size(), "manifest") + ", where fewer would do",
                        files.size(),
                        bytes,
                        "rewrites " + Amounts.count(files.size(), "manifest") + ", " + Amounts.bytes(bytes),
                        () -> {
                            List<RewriteManifests.Result> results = specs.stream()
                                    .map(spec -> new ManifestRewrite(job)
                                            .specId(spec)
                                            .execute())
                                    .toList();
                            return "rewrote "
                                    + Amounts.count(
                                            results.stream()
                                                    .mapToInt(RewriteManifests.Result::rewrittenManifests)
                                                    .sum(),
                                            "manifest")
                                    + " as "
                                    + results.stream()
                                            .mapToInt(RewriteManifests.Result::addedManifests)
                                            .sum();
                        }));
    }

    private Stream<ScanTask> staying() {
        return partitionFiles
                .dataFiles()
                .filter(task -> !compaction.files().containsKey(task.file().path()));
    }

    private static Optional<MaintenanceStep> remedy(
            String procedure,
            String reason,
            String verb,
            String thing,
            Collection<ContentFile> files,
            Supplier<String> action) {
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(new MaintenanceStep(
                        procedure,
                        reason,
                        files.size(),
                        bytesOf(files),
                        verb + " " + Amounts.count(files.size(), thing) + ", " + Amounts.bytes(bytesOf(files)),
                        action));
    }

    private static long bytesOf(Collection<ContentFile> files) {
        return files.stream().mapToLong(ContentFile::contentSize).sum();
    }
}
