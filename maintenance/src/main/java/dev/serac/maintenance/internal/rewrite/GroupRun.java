package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.maintenance.internal.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs the groups of one procedure and commits them: all at once or, with partial progress, in batches as they finish. */
final class GroupRun {
    private final Job job;
    private final RewriteOptions options;
    private final List<? extends GroupWork> groups;
    private final Consumer<List<GroupTask.Done>> committer;
    private final boolean partial;
    private final List<GroupTask.Done> waiting = new ArrayList<>();
    private final List<Integer> failed = new ArrayList<>();
    private int failedCommits;
    private boolean stopped;

    /** @param committer takes over the groups' new files, whatever the outcome */
    GroupRun(
            Job job,
            RewriteOptions options,
            List<? extends GroupWork> groups,
            Consumer<List<GroupTask.Done>> committer) {
        this.job = job;
        this.options = options;
        this.groups = groups;
        this.committer = committer;
        this.partial = options.get(RewriteOptions.PARTIAL_PROGRESS);
    }

    static FileChange.Files filesOf(List<GroupTask.Done> batch) {
        Function<Function<FileChange.Files, List<ContentFile>>, List<ContentFile>> all = part -> batch.stream()
                .flatMap(done -> part.apply(done.files()).stream())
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
            job.runner()
                    .run(
                            IntStream.range(0, groups.size())
                                    .mapToObj(i -> new GroupTask(i, partial, groups.get(i)))
                                    .toList(),
                            options.concurrentGroups(job.engine().settings().threads()),
                            job.progress(),
                            this::take);
            commitWaiting();
            return failed;
        } finally {
            Cleanup.discard(
                    job.storage(),
                    job.environment(),
                    Cleanup.pathsOf(filesOf(waiting).added()));
        }
    }

    private void take(GroupTask.Done done) {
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
        List<GroupTask.Done> batch = waiting.stream()
                .sorted(Comparator.comparingInt(GroupTask.Done::number))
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
