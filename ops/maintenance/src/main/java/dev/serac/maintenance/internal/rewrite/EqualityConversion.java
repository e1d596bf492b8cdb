package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.data.Filter;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.maintenance.ConvertEqualityDeletes;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.NumberedTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The procedure {@code convert_equality_deletes}. */
public final class EqualityConversion implements ConvertEqualityDeletes {
    private final Job job;
    private final Map<String, String> given = new LinkedHashMap<>();
    private final RowScope scope = new RowScope();

    public EqualityConversion(Job job) {
        this.job = job;
    }

    @Override
    public EqualityConversion filter(Filter filter) {
        scope.add(filter);
        return this;
    }

    public EqualityConversion where(Expr filter) {
        scope.add(filter);
        return this;
    }

    @Override
    public EqualityConversion option(String name, String value) {
        return options(Map.of(name, value));
    }

    @Override
    public EqualityConversion options(Map<String, String> options) {
        given.putAll(options);
        return this;
    }

    @Override
    public Result execute() {
        RewriteOptions options = new RewriteOptions(given, RewriteOptions.FOR_CONVERSION, "convert_equality_deletes");
        Scan scan = Scan.of(job.load());
        job.progress().start("Planning", 0);
        List<ContentFile> converted = new ScanPlanner(scope.narrow(scan), job.storage(), job.environment())
                .deleteFiles()
                .map(ManifestEntry::file)
                .filter(delete -> delete.content() == FileContent.EQUALITY_DELETES)
                .toList();
        if (converted.isEmpty()) {
            return new Result(0, 0, 0);
        }
        // A delete file serves many groups and can go only with the last, so there is one commit, even when no group is
        // needed.
        List<NumberedTask.Done<FileChange.Files>> results = new ArrayList<>();
        new GroupRun(job, options, plan(scan, options, converted), results::addAll).run("Converting equality deletes");
        FileChange.Files files = GroupRun.filesOf(results);
        job.tables()
                .apply(
                        job.name(),
                        scan.table(),
                        List.of(FileChange.deleteConversion(
                                Destination.MAIN,
                                scan,
                                new FileChange.Files(
                                        files.added(),
                                        Stream.concat(converted.stream(), files.removed().stream())
                                                .toList(),
                                        files.targets()))));
        return new Result(
                converted.size(), files.added().size(), files.targets().size());
    }

    /** Every data file that the deletes reach takes part, whatever the filter says of its rows. */
    private List<ConversionTask> plan(Scan scan, RewriteOptions options, List<ContentFile> converted) {
        Set<String> paths = Set.copyOf(Cleanup.pathsOf(converted));
        Stream<ScanTask> reached = new ScanPlanner(scan, job.storage(), job.environment())
                .tasks()
                .filter(task -> task.deletes().stream()
                        .anyMatch(delete -> paths.contains(delete.file().path())));
        // Global deletes would otherwise be read again for each partition.
        return new FileGrouping<>(
                        options, ScanTask::file, task -> job.runner().capacity().bytesEach())
                        .pack(
                                reached,
                                task -> task.deletes().stream()
                                                .anyMatch(delete -> DeleteIndex.isGlobal(scan.table(), delete.file()))
                                        ? List.of()
                                        : task.file().partition())
                        .stream()
                        .map(group -> new ConversionTask(scan.table(), group))
                        .toList();
    }
}
