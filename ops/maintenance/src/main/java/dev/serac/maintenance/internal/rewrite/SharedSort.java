package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.NumberedTask;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts groups that are too large for one task. Their inputs are sampled, then dealt out to ranges of about one file each, and then
 * each range is sorted by itself. So every row is read twice and written twice, however many tasks share the work.
 */
final class SharedSort {
    /** One group on its way. */
    private static final class Group {
        final int number;
        final CompactionTask whole;
        final GroupLayout layout;
        final List<List<ScanTask>> shares;
        final List<SortStep.Piece> samples = new ArrayList<>();
        final List<SortStep.Piece> pieces = new ArrayList<>();
        final List<ContentFile> written = new ArrayList<>();

        @Nullable
        String failure;

        Group(int number, CompactionTask whole, long bytesEach) {
            this.number = number;
            this.whole = whole;
            this.layout = whole.layout();
            this.shares = Batches.of(whole.inputs(), input -> input.file().sizeInBytes(), bytesEach);
        }
    }

    private final Job job;
    private final boolean mayFail;
    private final List<Group> groups = new ArrayList<>();

    /** @param tasks by their numbers */
    SharedSort(Job job, Map<Integer, CompactionTask> tasks, boolean mayFail) {
        this.job = job;
        this.mayFail = mayFail;
        tasks.forEach((number, task) ->
                groups.add(new Group(number, task, job.runner().capacity().bytesEach())));
    }

    static boolean suits(CompactionTask task, TaskRunner.Capacity capacity) {
        return task.output().isOrdered()
                && !task.movesRows()
                && task.bytes() > capacity.bytesEach()
                && task.layout().filesFor(task.layout().rows()) > 1;
    }

    /** @param results takes over each group's files */
    void run(Consumer<NumberedTask.Done<FileChange.Files>> results) {
        try {
            step(
                    group -> group.shares.stream().map(share -> new SortStep.Sample(group.layout, share)),
                    group -> group.samples);
            step(
                    group -> group.shares.stream().map(share -> new SortStep.Deal(group.layout, share, group.samples)),
                    group -> group.pieces);
            step(
                    group -> group.pieces.stream()
                            .collect(Collectors.groupingBy(SortStep.Piece::range, TreeMap::new, Collectors.toList()))
                            .values()
                            .stream()
                            .map(pieces -> new SortStep.Range(group.layout, pieces)),
                    group -> group.written);
            for (Group group : groups) {
                FileChange.Files files = null;
                if (group.failure == null) {
                    files = group.whole.replacedBy(List.copyOf(group.written), job.engine());
                    group.written.clear();
                }
                results.accept(new NumberedTask.Done<>(group.number, files, group.failure));
            }
        } finally {
            Cleanup.discard(
                    job.storage(),
                    job.environment(),
                    groups.stream()
                            .flatMap(group -> Stream.concat(
                                    Stream.concat(group.samples.stream(), group.pieces.stream())
                                            .map(SortStep.Piece::location),
                                    group.written.stream().map(ContentFile::path)))
                            .toList());
        }
    }

    private <T> void step(Function<Group, Stream<? extends Task<List<T>>>> tasksOf, Function<Group, List<T>> gathered) {
        List<Task<List<T>>> tasks = new ArrayList<>();
        List<Group> owners = new ArrayList<>();
        groups.stream()
                .filter(group -> group.failure == null)
                .forEach(group -> tasksOf.apply(group).forEach(task -> {
                    tasks.add(task);
                    owners.add(group);
                }));
        job.runner().run(NumberedTask.all(tasks, mayFail), Integer.MAX_VALUE, job.progress(), done -> {
            Group group = owners.get(done.number());
            if (done.failure() == null) {
                gathered.apply(group).addAll(done.require());
            } else {
                group.failure = done.failure();
            }
        });
    }
}
