package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.NumberedTask;
import dev.serac.tasks.internal.TaskRunner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the groups of one procedure and commits them: all at once or, with partial progress, in batches as they finish. */
final class GroupRun {
    private final Job job;
    private final RewriteOptions options;
    private final List<? extends GroupWork> groups;
    private final Consumer<List<NumberedTask.Done<FileChange.Files>>> committer;
    private final boolean partial;
    private final List<NumberedTask.Done<FileChange.Files>> waiting = new ArrayList<>();
    private final List<Integer> failed = new ArrayList<>();
    private int failedCommits;
    private boolean stopped;

    /** @param committer takes over the groups' new files, whatever the outcome */
    GroupRun(
            Job job,
            RewriteOptions options,
            List<? extends GroupWork> groups,
            Consumer<List<NumberedTask.Done<FileChange.Files>>> committer) {
        this.job = job;
        this.options = options;
        this.groups = groups;
        this.committer = committer;
        this.partial = options.get(RewriteOptions.PARTIAL_PROGRESS);
    }

    static FileChange.Files filesOf(List<NumberedTask.Done<FileChange.Files>> batch) {
        Function<Function<FileChange.Files, List<ContentFile>>, List<ContentFile>> all = part -> batch.stream()
                .flatMap(done -> part.apply(done.require()).stream())
                .toList();
        return new FileChange.Files(
                all.apply(FileChange.Files::added),
                all.apply(FileChange.Files::removed),
                all.apply(FileChange.Files::targets));
    }

    /** Gives the numbers of the groups that partial progress left out. */
    List<Integer> run(String step) {
        job.progress().start(step, groups.stream().mapToLong(GroupWork::bytes).sum());
        try {
            List<NumberedTask<FileChange.Files>> whole = new ArrayList<>();
            Deque<NumberedTask<FileChange.Files>> large = new ArrayDeque<>();
            TaskRunner.Capacity capacity = job.runner().capacity();
            for (NumberedTask<FileChange.Files> group : NumberedTask.all(groups, partial)) {
                (group.work() instanceof CompactionTask task && SharedSort.suits(task, capacity) ? large : whole)
                        .add(group);
            }
            job.runner().run(whole, options.concurrentGroups(), job.progress(), this::take);
            while (!large.isEmpty()) {
                new SharedSort(job, nextRound(large), partial).run(this::take);
            }
            commitWaiting();
            return failed;
        } finally {
            Cleanup.discard(
                    job.storage(),
                    job.environment(),
                    Cleanup.pathsOf(filesOf(waiting).added()));
        }
    }

    /** Enough to keep every slot busy, and no more, since a round's rows lie in storage a second time. */
    private Map<Integer, CompactionTask> nextRound(Deque<NumberedTask<FileChange.Files>> large) {
        TaskRunner.Capacity capacity = job.runner().capacity();
        Map<Integer, CompactionTask> round = new LinkedHashMap<>();
        long shares = 0;
        while (!large.isEmpty() && shares < 2L * capacity.slots() && round.size() < options.concurrentGroups()) {
            NumberedTask<FileChange.Files> group = large.remove();
            CompactionTask task = (CompactionTask) group.work();
            round.put(group.number(), task);
            shares += task.bytes() / capacity.bytesEach();
        }
        return round;
    }

    private void take(NumberedTask.Done<FileChange.Files> done) {
        if (done.failure() == null) {
            waiting.add(done);
        } else {
            failed.add(done.number());
            job.environment().notices().accept("A group of files was left as it is. " + done.failure());
        }
        job.progress().advance(groups.get(done.number()).bytes());
        if (partial && !stopped && (long) waiting.size() * options.get(RewriteOptions.MAX_COMMITS) >= groups.size()) {
            // Groups that finish after a commit has ended the run are only cleaned up.
            stopped = true;
            commitWaiting();
            stopped = false;
        }
    }

    private void commitWaiting() {
        job.progress().checkNotCancelled();
        List<NumberedTask.Done<FileChange.Files>> batch = waiting.stream()
                .sorted(Comparator.comparingInt(NumberedTask.Done::number))
                .toList();
        waiting.clear();
        try {
            if (!batch.isEmpty()) {
                committer.accept(batch);
            }
        } catch (CommitConflictException e) {
            if (!partial) {
                throw e;
            }
            int allowed = options.get(RewriteOptions.MAX_FAILED_COMMITS, options.get(RewriteOptions.MAX_COMMITS));
            if (++failedCommits > allowed) {
                throw new CommitConflictException(
                        "More commits failed than '" + RewriteOptions.MAX_FAILED_COMMITS.name() + "' (" + allowed
                                + ") allows; those that succeeded stand. The last failure: " + e.getMessage());
            }
            batch.forEach(done -> failed.add(done.number()));
            job.environment().notices().accept("A batch of files was left as it is. " + e.getMessage());
        }
    }
}
