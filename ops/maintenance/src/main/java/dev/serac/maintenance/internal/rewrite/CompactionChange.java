package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.tasks.internal.Job;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commit of a compaction. Each try first catches up with the other writers, and moves what they deleted from the old files to
 * the new ones. It keeps that work from try to try, so that a later try is short enough to fit between two of their commits.
 */
final class CompactionChange implements Change {
    private final Job job;
    private final Scan scan;
    private final Destination destination;
    private final List<CompactedGroup> groups;
    private final boolean keepsSequenceNumber;
    private final ConcurrentChanges late;
    private final CarriedDeletes carried;
    private @Nullable List<ContentFile> dead;
    private @Nullable Long snapshotId;

    private CompactionChange(
            Job job,
            Scan scan,
            Destination destination,
            List<CompactedGroup> groups,
            boolean keepsSequenceNumber,
            CarriedDeletes carried) {
        this.job = job;
        this.scan = scan;
        this.destination = destination;
        this.groups = groups;
        this.keepsSequenceNumber = keepsSequenceNumber;
        this.late = new ConcurrentChanges(job.name(), scan, groups);
        this.carried = carried;
    }

    /** Gives no snapshot when other writers have deleted every input. */
    static Optional<Snapshot> commit(
            Job job, Scan scan, Destination destination, List<CompactedGroup> groups, boolean keepsSequenceNumber) {
        try (CarriedDeletes carried = new CarriedDeletes(job, groups)) {
            CompactionChange change =
                    new CompactionChange(job, scan, destination, groups, keepsSequenceNumber, carried);
            TableMetadata after = job.tables().apply(job.name(), scan.table(), List.of(change));
            Cleanup.discard(
                    job.storage(),
                    job.environment(),
                    Cleanup.pathsOf(change.outputs().filter(carried::hidesAllOf).toList()));
            return after.findSnapshot(change.snapshotId);
        }
    }

    /** Whether the table was upgraded to version 3, and has had no commit since. */
    static boolean lacksRowIds(CompactionTask task) {
        return task.table().formatVersion() >= 3
                && task.inputs().stream().anyMatch(input -> input.file().firstRowId() == null);
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        job.progress().checkNotCancelled();
        snapshotId = attempt.snapshotId();
        Snapshot head = destination.parentIn(base);
        ConcurrentChanges.News news = late.catchUp(base, head, attempt);
        List<ContentFile> inputs = groups.stream()
                .flatMap(group -> group.task().inputs().stream())
                .map(ScanTask::file)
                .filter(late::isStillThere)
                .toList();
        if (inputs.isEmpty()) {
            return List.of();
        }
        List<ContentFile> deletes = carried.update(base, news, attempt);
        if (dead == null) {
            dead = DanglingDeletes.afterRemoving(
                    job,
                    new Scan(base, head, base.schema(), Expr.TRUE),
                    inputs,
                    requireNonNull(scan.snapshot()).sequenceNumber());
        }
        FileChange.Files files = FileChange.Files.swapping(
                Stream.concat(inputs.stream(), dead.stream().filter(late::isStillThere))
                        .toList(),
                Stream.concat(outputs().filter(output -> !carried.hidesAllOf(output)), deletes.stream())
                        .toList());
        return FileChange.compaction(
                        destination, scan, files, new FileChange.Carry(keepsSequenceNumber, late.positionDeletes()))
                .plan(base, attempt);
    }

    @Override
    public List<String> ownFiles() {
        return outputs().map(ContentFile::path).toList();
    }

    private Stream<ContentFile> outputs() {
        return groups.stream().flatMap(group -> group.outputs().stream());
    }
}
