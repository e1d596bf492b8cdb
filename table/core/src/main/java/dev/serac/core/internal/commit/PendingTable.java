package dev.serac.core.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes that wait to be committed to one table. */
final class PendingTable {
    private static final class Step {
        Change change;
        final Attempt attempt;
        boolean idle;

        Step(Change change, Attempt attempt) {
            this.change = change;
            this.attempt = attempt;
        }
    }

    private final TableName name;
    private final @Nullable TableMetadata seen;
    private final Storage storage;
    private final Environment environment;
    private final List<Step> steps = new ArrayList<>();
    private final ConcurrentSnapshots history = new ConcurrentSnapshots();
    private final Set<ReadCheck> reads = new HashSet<>();
    private @Nullable TableMetadata planned;
    private @Nullable TableMetadata staged;
    private @Nullable String createdUuid;

    PendingTable(TableName name, @Nullable TableMetadata seen, Storage storage, Environment environment) {
        this.name = name;
        this.seen = seen;
        this.storage = storage;
        this.environment = environment;
        this.planned = seen;
        this.staged = seen;
    }

    TableName name() {
        return name;
    }

    @Nullable
    TableMetadata seen() {
        return seen;
    }

    /** The table with the changes that have been planned. */
    @Nullable
    TableMetadata planned() {
        return planned;
    }

    boolean hasChanges() {
        return steps.size() > reads.size();
    }

    void noteRead(ReadCheck read) {
        if (reads.add(read)) {
            add(List.of(read));
        }
    }

    void add(List<? extends Change> changes) {
        changes.forEach(change -> steps.add(new Step(change, new Attempt(name, storage, environment, history))));
    }

    /** Adds changes and plans them on top of the earlier ones. If that fails, the earlier ones stand. */
    TableMetadata stage(List<? extends Change> changes) {
        int earlier = steps.size();
        add(changes);
        List<Step> added = steps.subList(earlier, steps.size());
        try {
            plan(added, planned, true);
            staged = planned;
            return requireNonNull(planned);
        } catch (RuntimeException e) {
            discard(added);
            added.clear();
            throw e;
        }
    }

    /** Plans every change again, against the catalog's version. */
    Commit plan(@Nullable TableMetadata base) {
        if (seen != null && base != null && seen.uuid() != null && !seen.uuid().equals(base.uuid())) {
            throw new CommitConflictException("Another writer dropped " + name + " and made a new table of that name.");
        }
        if (seen != null && base != null && steps.stream().anyMatch(step -> step.change.bringsFiles())) {
            new ConcurrentEvolution(name, seen, requireNonNull(staged), base).refuseIfFilesWouldMisread();
        }
        Commit commit = withRefsReliedOn(base, Commit.of(base, plan(steps, base, false)));
        if (base == null && planned != null) {
            createdUuid = planned.uuid();
        }
        return commit;
    }

    /** Finding one of our snapshots, or the table that we create, proves that a try has landed. */
    boolean hasLandedIn(@Nullable TableMetadata current) {
        if (current != null && createdUuid != null && createdUuid.equals(current.uuid())) {
            return true;
        }
        return current != null
                && steps.stream()
                        .anyMatch(step ->
                                current.findSnapshot(step.attempt.snapshotId()).isPresent());
    }

    /** Only the last try knows which files it uses. If an earlier one landed, all stay for orphan removal to judge. */
    void cleanUpAfterCommit(@Nullable TableMetadata landed) {
        if (landed != null && steps.stream().anyMatch(step -> step.attempt.landedEarlierIn(landed))) {
            return;
        }
        for (Step step : steps) {
            Cleanup.discard(storage, environment, step.attempt.unusedFiles());
            Cleanup.discard(storage, environment, step.idle ? step.change.ownFiles() : List.of());
        }
    }

    void awaitFiles() {
        steps.forEach(step -> step.attempt.awaitFiles());
    }

    void discardAll() {
        discard(steps);
    }

    private Commit withRefsReliedOn(@Nullable TableMetadata base, Commit commit) {
        if (base == null || commit.updates().isEmpty() || history.refsReliedOn().isEmpty()) {
            return commit;
        }
        Set<Requirement> requirements = new LinkedHashSet<>(commit.requirements());
        history.refsReliedOn().forEach(ref -> requirements.add(Requirement.RefSnapshot.of(base, ref)));
        List<Update> updates = new ArrayList<>(commit.updates());
        // A server may move a lone append behind commits that were never checked. Saying it twice makes it no lone one.
        if (updates.size() == 2
                && updates.get(0) instanceof Update.AddSnapshot add
                && add.snapshot().is(Snapshot.Operation.APPEND)
                && updates.get(1) instanceof Update.SetRef move) {
            updates.add(move);
        }
        return new Commit(List.copyOf(requirements), updates);
    }

    /** @param pin whether this is the version that a transaction sees */
    private List<Update> plan(List<Step> some, @Nullable TableMetadata base, boolean pin) {
        List<Update> all = new ArrayList<>();
        TableMetadata current = base;
        for (Step step : some) {
            step.attempt.startTry();
            List<Update> updates =
                    current == null ? step.change.planCreation(step.attempt) : step.change.plan(current, step.attempt);
            step.change = pin && current != null ? step.change.pinnedTo(current) : step.change;
            step.idle = updates.isEmpty();
            if (!step.idle) {
                current = new Commit(List.of(), updates).applyTo(current, environment.nowMs());
            }
            all.addAll(updates);
        }
        planned = current;
        return all;
    }

    private void discard(List<Step> some) {
        for (Step step : some) {
            Cleanup.discard(storage, environment, step.attempt.writtenFiles());
            Cleanup.discard(storage, environment, step.change.ownFiles());
        }
    }
}
