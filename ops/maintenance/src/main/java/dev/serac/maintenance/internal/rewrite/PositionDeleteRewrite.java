package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.data.Filter;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.RewritePositionDeleteFiles;
import dev.serac.tasks.internal.Job;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The procedure {@code rewrite_position_delete_files}. */
public final class PositionDeleteRewrite implements RewritePositionDeleteFiles {
    private final Job job;
    private final Map<String, String> given = new LinkedHashMap<>();
    private final RowScope scope = new RowScope();
    private @Nullable Set<String> chosen;

    public PositionDeleteRewrite(Job job) {
        this.job = job;
    }

    @Override
    public PositionDeleteRewrite filter(Filter filter) {
        scope.add(filter);
        return this;
    }

    public PositionDeleteRewrite where(Expr filter) {
        scope.add(filter);
        return this;
    }

    /** Rewrites these delete files, as far as they are still there. */
    public PositionDeleteRewrite exactly(Set<String> paths) {
        chosen = paths;
        return option(RewriteOptions.REWRITE_ALL.name(), "true");
    }

    @Override
    public PositionDeleteRewrite option(String name, String value) {
        return options(Map.of(name, value));
    }

    @Override
    public PositionDeleteRewrite options(Map<String, String> options) {
        given.putAll(options);
        return this;
    }

    @Override
    public Result execute() {
        RewriteOptions options = new RewriteOptions(given, RewriteOptions.FOR_DELETES, "rewrite_position_delete_files");
        Scan scan = Scan.of(job.load());
        List<ContentFile> removed = new ArrayList<>();
        List<ContentFile> added = new ArrayList<>();
        new GroupRun(job, options, plan(scan, options), batch -> {
                    FileChange.Files files = GroupRun.filesOf(batch);
                    job.tables()
                            .apply(
                                    job.name(),
                                    scan.table(),
                                    List.of(FileChange.deleteRewrite(Destination.MAIN, scan, files)));
                    removed.addAll(files.removed());
                    added.addAll(files.added());
                })
                .run("Rewriting position deletes");
        return new Result(
                removed.size(),
                added.size(),
                removed.stream().mapToLong(ContentFile::contentSize).sum(),
                added.stream().mapToLong(ContentFile::contentSize).sum());
    }

    private List<PositionDeleteTask> plan(Scan scan, RewriteOptions options) {
        job.progress().start("Planning", 0);
        FileSizes sizes = options.sizes(scan.table().get(TableProperties.DELETE_TARGET_FILE_SIZE));
        List<ContentFile> deletes = new ScanPlanner(scope.narrow(scan), job.storage(), job.environment())
                .deleteFiles()
                .map(ManifestEntry::file)
                .filter(delete -> delete.content() == FileContent.POSITION_DELETES
                        && (chosen == null || chosen.contains(delete.path())))
                .toList();
        Map<ContentFile.Key, List<ScanTask>> reach = reachOf(scan, deletes);
        boolean keepsSoleFiles = scan.table().formatVersion() < 3
                && PositionDeletes.arePerFile(scan.table())
                && !options.get(RewriteOptions.REWRITE_ALL);
        List<List<ContentFile>> groups = new FileGrouping<ContentFile>(options, file -> file, file -> Long.MAX_VALUE)
                .choose(
                        deletes.stream().filter(delete -> !isCompact(delete, reach.get(delete.key()), keepsSoleFiles)),
                        ContentFile::partition,
                        sizes,
                        delete -> false);
        return (scan.table().formatVersion() >= 3 ? wholePartitions(groups, reach) : groups)
                .stream()
                        .map(group -> new PositionDeleteTask(
                                scan.table(),
                                group,
                                group.stream()
                                        .flatMap(delete -> reach.getOrDefault(delete.key(), List.of()).stream())
                                        .map(ScanTask::file)
                                        .distinct()
                                        .toList(),
                                sizes.target()))
                        .toList();
    }

    /** A live vector would only be written again as it is, and so would a data file's own and only delete file. */
    private static boolean isCompact(ContentFile delete, @Nullable List<ScanTask> reached, boolean keepsSoleFiles) {
        return reached != null
                && (delete.isVector()
                        || (keepsSoleFiles
                                && delete.target() != null
                                && reached.get(0)
                                                .deletesOf(FileContent.POSITION_DELETES)
                                                .size()
                                        == 1));
    }

    /** The live data files that each delete file may apply to, whatever the filter says of their rows. */
    private Map<ContentFile.Key, List<ScanTask>> reachOf(Scan scan, List<ContentFile> deletes) {
        Set<ContentFile.Key> keys = deletes.stream().map(ContentFile::key).collect(Collectors.toSet());
        Map<ContentFile.Key, List<ScanTask>> reach = new HashMap<>();
        if (!keys.isEmpty()) {
            new ScanPlanner(scan, job.storage(), job.environment())
                    .tasks()
                    .forEach(task -> task.deletes().stream()
                            .map(delete -> delete.file().key())
                            .filter(keys::contains)
                            .forEach(key -> reach.computeIfAbsent(key, unused -> new ArrayList<>())
                                    .add(task)));
        }
        return reach;
    }

    /** A new vector must hold every earlier position of its data file, so a partition's delete files are converted together. */
    private static List<List<ContentFile>> wholePartitions(
            List<List<ContentFile>> groups, Map<ContentFile.Key, List<ScanTask>> reach) {
        Map<Partition, Map<ContentFile.Key, ContentFile>> partitions = new LinkedHashMap<>();
        for (List<ContentFile> group : groups) {
            Map<ContentFile.Key, ContentFile> together =
                    partitions.computeIfAbsent(group.get(0).partition(), key -> new LinkedHashMap<>());
            Deque<ContentFile> waiting = new ArrayDeque<>(group);
            while (!waiting.isEmpty()) {
                ContentFile delete = waiting.remove();
                if (together.putIfAbsent(delete.key(), delete) == null) {
                    reach.getOrDefault(delete.key(), List.of())
                            .forEach(task -> waiting.addAll(task.deletesOf(FileContent.POSITION_DELETES)));
                }
            }
        }
        return partitions.values().stream()
                .map(together -> List.copyOf(together.values()))
                .toList();
    }
}
