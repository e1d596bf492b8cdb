package dev.serac.maintenance.internal.upkeep.expire;

import dev.serac.core.internal.commit.Change;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.tasks.internal.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads all the metadata, commits, and then deletes what the table as it is after the commit does not reach. */
public final class SnapshotExpiry implements ExpireSnapshots {
    static final String NAME = "expire_snapshots";

    private static final Result NOTHING = withoutFiles(0);

    private final Job job;
    private final Set<Long> namedIds = new LinkedHashSet<>();
    private @Nullable Long olderThanMs;
    private @Nullable Integer retainLast;
    private boolean cleanMetadata;
    private int concurrentDeletes = Integer.MAX_VALUE;
    private boolean dryRun;

    public SnapshotExpiry(Job job) {
        this.job = job;
    }

    @Override
    public ExpireSnapshots olderThan(Instant time) {
        // Instant.MAX is a natural way to say "any age", and has no milliseconds.
        olderThanMs = time.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))
                ? Long.MAX_VALUE
                : time.isBefore(Instant.EPOCH) ? 0 : time.toEpochMilli();
        return this;
    }

    @Override
    public ExpireSnapshots retainLast(int snapshots) {
        retainLast = Preconditions.positive("retain_last", snapshots);
        return this;
    }

    @Override
    public ExpireSnapshots snapshotIds(long... ids) {
        Arrays.stream(ids).forEach(namedIds::add);
        return this;
    }

    @Override
    public ExpireSnapshots cleanExpiredMetadata(boolean clean) {
        cleanMetadata = clean;
        return this;
    }

    @Override
    public ExpireSnapshots maxConcurrentDeletes(int deletes) {
        concurrentDeletes = Preconditions.positive("max_concurrent_deletes", deletes);
        return this;
    }

    @Override
    public ExpireSnapshots dryRun(boolean only) {
        dryRun = only;
        return this;
    }

    /** How many snapshots would expire. It reads no file. */
    public int countSnapshots(TableMetadata table) {
        return new RetentionPolicy(job.environment().nowMs(), olderThanMs, retainLast, namedIds)
                .judge(table)
                .snapshots()
                .size();
    }

    @Override
    public Result execute() {
        Preconditions.outsideTransaction(job, NAME);
        TableMetadata before = job.load();
        Preconditions.ownsItsFiles(job.name(), before, NAME);
        // No error, so that the same call can finish a run that was killed.
        namedIds.stream()
                .filter(id -> before.findSnapshot(id).isEmpty())
                .forEach(id -> job.environment()
                        .notices()
                        .accept("The table " + job.name() + " has no snapshot " + id + " to expire."));
        RetentionPolicy policy = new RetentionPolicy(job.environment().nowMs(), olderThanMs, retainLast, namedIds);
        RetentionPolicy.Verdict verdict = policy.judge(before);
        TableMetadata preview = applied(before, updatesFor(verdict));
        ExpiryJournal journal = new ExpiryJournal(job, before);
        journal.expect(before, verdict.snapshots());

        // Damage must show before the commit: the old snapshots may be the only way back from it.
        try (ExpiredFiles foreseen = filesOf(preview, journal)) {
            if (dryRun) {
                return foreseen == null
                        ? NOTHING
                        : foreseen.count(before, verdict.snapshots().size())
                                .orElse(withoutFiles(verdict.snapshots().size()));
            }
            job.progress().checkNotCancelled();
            int expired = commit(before, policy, journal);
            TableMetadata after = job.load();
            if (before.uuid() != null && !before.uuid().equals(after.uuid())) {
                throw new CommitConflictException("Another writer dropped " + job.name()
                        + " and made a new table of that name. No file was deleted.");
            }
            Optional<Result> result = delete(foreseen, after, journal, expired);
            // Otherwise a later run deletes the files.
            result.ifPresent(done -> journal.clear());
            return result.orElse(withoutFiles(expired));
        }
    }

    private static Result withoutFiles(int expiredSnapshots) {
        return new Result(expiredSnapshots, 0, 0, 0, 0, 0, 0, 0);
    }

    /** Null when no snapshot has gone. */
    private @Nullable ExpiredFiles filesOf(TableMetadata table, ExpiryJournal journal) {
        return journal.snapshotsGoneFrom(table).isEmpty() ? null : new ExpiredFiles(job, table, journal);
    }

    private Optional<Result> delete(
            @Nullable ExpiredFiles foreseen, TableMetadata after, ExpiryJournal journal, int expired) {
        if (foreseen != null && foreseen.suits(after, journal)) {
            foreseen.keep(after);
            return foreseen.delete(after, expired, concurrentDeletes);
        }
        try (ExpiredFiles files = filesOf(after, journal)) {
            return files == null ? Optional.of(NOTHING) : files.delete(after, expired, concurrentDeletes);
        }
    }

    /** Gives the number of snapshots that expired. */
    private int commit(TableMetadata seen, RetentionPolicy policy, ExpiryJournal journal) {
        AtomicInteger expired = new AtomicInteger();
        Change change = (base, attempt) -> {
            Preconditions.ownsItsFiles(job.name(), base, NAME);
            RetentionPolicy.Verdict verdict = policy.judge(base);
            List<Update> updates = updatesFor(verdict);
            if (cleanMetadata) {
                updates.addAll(UnusedLayouts.removals(applied(base, updates), job));
            }
            if (!verdict.snapshots().isEmpty()) {
                attempt.adopt(journal.write(base, verdict.snapshots()));
            }
            expired.set(verdict.snapshots().size());
            return updates;
        };
        job.tables().apply(job.name(), seen, List.of(change));
        return expired.get();
    }

    private static List<Update> updatesFor(RetentionPolicy.Verdict verdict) {
        List<Update> updates = new ArrayList<>();
        verdict.refs().forEach(name -> updates.add(new Update.RemoveRef(name)));
        if (!verdict.snapshots().isEmpty()) {
            updates.add(new Update.RemoveSnapshots(verdict.snapshots().stream()
                    .map(Snapshot::id)
                    .collect(Collectors.toCollection(LinkedHashSet::new))));
        }
        return updates;
    }

    private TableMetadata applied(TableMetadata table, List<Update> updates) {
        return new Commit(List.of(), updates).applyTo(table, job.environment().nowMs());
    }
}
