package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.data.Filter;
import dev.serac.engine.internal.write.Curve;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Values;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.TaskRunner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedure {@code rewrite_data_files}. */
public final class DataRewrite implements RewriteDataFiles {
    private final Job job;
    private final Map<String, String> given = new LinkedHashMap<>();
    private final RowScope scope = new RowScope();
    private Strategy strategy = new Strategy.BinPack();
    private String branch = SnapshotRef.MAIN;
    private @Nullable Set<String> chosen;

    public DataRewrite(Job job) {
        this.job = job;
    }

    /** The rows that deletes for this file alone hide. Metadata does not say whose rows the other deletes hide. */
    public static long rowsKnownDeleted(ScanTask task) {
        return Math.min(
                task.file().recordCount(),
                task.deletes().stream()
                        .map(ManifestEntry::file)
                        .filter(delete -> delete.target() != null)
                        .mapToLong(ContentFile::recordCount)
                        .sum());
    }

    @Override
    public DataRewrite binPack() {
        return using(new Strategy.BinPack());
    }

    @Override
    public DataRewrite sort(SortKey... keys) {
        return using(new Strategy.ByKeys(List.of(keys)));
    }

    @Override
    public DataRewrite zOrder(String... columns) {
        return using(new Strategy.ByCurve(Curve.Shape.Z_ORDER, List.of(columns)));
    }

    @Override
    public DataRewrite hilbert(String... columns) {
        return using(new Strategy.ByCurve(Curve.Shape.HILBERT, List.of(columns)));
    }

    @Override
    public DataRewrite filter(Filter filter) {
        scope.add(filter);
        return this;
    }

    public DataRewrite where(Expr filter) {
        scope.add(filter);
        return this;
    }

    /** Rewrites these data files, as far as they are still there, and no others. */
    public DataRewrite exactly(Set<String> paths) {
        chosen = paths;
        return option(RewriteOptions.REWRITE_ALL.name(), "true");
    }

    @Override
    public DataRewrite branch(String name) {
        branch = name;
        return this;
    }

    @Override
    public DataRewrite option(String name, String value) {
        return options(Map.of(name, value));
    }

    @Override
    public DataRewrite options(Map<String, String> options) {
        given.putAll(options);
        return this;
    }

    @Override
    public Result execute() {
        RewriteOptions options = strategy.check(given);
        TableMetadata table = job.load();
        int specId = table.layout(
                        options.get(RewriteOptions.OUTPUT_SPEC, table.spec().id()))
                .requireWritable()
                .spec()
                .id();
        OutputLayout output = new OutputLayout(
                specId,
                strategy.order(table),
                strategy.curve(table, specId, options),
                options.sizes(table.get(TableProperties.TARGET_FILE_SIZE)),
                options.get(RewriteOptions.COMPRESSION_FACTOR));
        Destination destination = Destination.branch(branch);
        if (!branch.equals(SnapshotRef.MAIN)) {
            table.requireHead(branch);
        }
        Scan scan = scope.narrow(new Scan(table, destination.parentIn(table), table.schema(), Expr.TRUE));
        List<CompactionTask> tasks = plan(scan, options, output);
        if (options.get(RewriteOptions.PARTIAL_PROGRESS) && tasks.stream().anyMatch(CompactionChange::lacksRowIds)) {
            // The first commit after an upgrade gives every row an id, and the later batches must keep it.
            job.tables()
                    .apply(
                            job.name(),
                            table,
                            List.of(FileChange.compaction(
                                    destination,
                                    scan,
                                    FileChange.Files.swapping(List.of(), List.of()),
                                    new FileChange.Carry(false, Set.of()))));
            return execute();
        }
        List<Snapshot> commits = new ArrayList<>();
        List<Integer> failed = new GroupRun(job, options, tasks, batch -> {
                    List<CompactedGroup> groups = batch.stream()
                            .map(done -> new CompactedGroup(
                                    tasks.get(done.number()), done.require().added()))
                            .toList();
                    CompactionChange.commit(
                                    job,
                                    scan,
                                    destination,
                                    groups,
                                    options.get(RewriteOptions.STARTING_SEQUENCE_NUMBER))
                            .ifPresent(commits::add);
                })
                .run("Rewriting data files");
        int dangling = options.get(RewriteOptions.REMOVE_DANGLING) ? DanglingDeletes.remove(job, destination) : 0;
        Set<Integer> leftOut = Set.copyOf(failed);
        List<CompactionTask> done = IntStream.range(0, tasks.size())
                .filter(i -> !leftOut.contains(i))
                .mapToObj(tasks::get)
                .toList();
        return new Result(
                done.stream().mapToInt(task -> task.inputs().size()).sum(),
                total(commits, "added-data-files"),
                done.stream().mapToLong(CompactionTask::bytes).sum(),
                failed.stream().mapToInt(i -> tasks.get(i).inputs().size()).sum(),
                total(commits, "removed-delete-files") + dangling);
    }

    private DataRewrite using(Strategy other) {
        strategy = other;
        return this;
    }

    private List<CompactionTask> plan(Scan scan, RewriteOptions options, OutputLayout output) {
        job.progress().start("Planning", 0);
        int mostDeletes = options.get(RewriteOptions.DELETE_FILES);
        double deletedShare = options.get(RewriteOptions.DELETE_RATIO);
        // Whoever asks for every file to be rewritten may have changed how files are encoded.
        boolean mayCopy =
                options.get(RewriteOptions.COPY_ROW_GROUPS, chosen != null || !options.get(RewriteOptions.REWRITE_ALL));
        Set<Integer> countingNans = FieldPath.all(scan.schema().columns()).stream()
                .map(FieldPath::leaf)
                .filter(field -> mayCopy && Values.isFloating(field.type()))
                .map(Field::id)
                .collect(Collectors.toSet());
        Stream<ScanTask> files = new ScanPlanner(scan, job.storage(), job.environment())
                .tasks(countingNans::contains, manifest -> true)
                .filter(task -> chosen == null || chosen.contains(task.file().path()));
        TaskRunner.Capacity capacity = job.runner().capacity();
        // A sorted partition stays one group, so that its files do not overlap. SharedSort spreads its work.
        ToLongFunction<ScanTask> mostBytes =
                task -> output.isOrdered() && task.file().specId() == output.specId()
                        ? Long.MAX_VALUE
                        : Math.max(capacity.bytesEach(), output.sizes().most());
        List<List<ScanTask>> groups = new FileGrouping<>(options, ScanTask::file, mostBytes)
                .choose(
                        files,
                        // The rows of other specs may go to any partition, so their files belong together.
                        task -> task.file().specId() == output.specId()
                                ? task.file().partition()
                                : List.of(),
                        output.sizes(),
                        task -> task.deletes().size() >= mostDeletes
                                || (double) rowsKnownDeleted(task) / task.file().recordCount() >= deletedShare);
        boolean alone = capacity.threadsEach() > 1
                || 2L * Math.min(groups.size(), options.concurrentGroups()) <= capacity.slots();
        // Oldest first, so that rows stay in the order in which they came.
        return groups.stream()
                .map(group -> new CompactionTask(
                        scan.table(),
                        group.stream()
                                .sorted(Comparator.comparingLong(ScanTask::dataSequenceNumber))
                                .toList(),
                        output,
                        alone,
                        mayCopy))
                .toList();
    }

    private static int total(List<Snapshot> commits, String count) {
        return commits.stream()
                .mapToInt(snapshot ->
                        requireNonNullElse(snapshot.count(count), 0L).intValue())
                .sum();
    }
}
