package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.SameRows;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A change that points a branch or tag at a snapshot which it finds in the table.
 *
 * @param target finds that snapshot; it gives null in a table without one
 * @param move the change for that snapshot
 */
record RefMove(
        String ref,
        Function<TableMetadata, @Nullable Long> target,
        Function<@Nullable Long, Change> move,
        boolean publishes)
        implements Change {
    private static final String CHANGE = "change of branches and tags";

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        return move.apply(target.apply(base)).plan(base, attempt);
    }

    @Override
    public Change pinnedTo(TableMetadata seen) {
        Long id = target.apply(seen);
        return new RefMove(
                ref,
                any -> id,
                same -> (base, attempt) -> {
                    refuseUnseenCommits(seen, base, id, attempt);
                    return planAgain(move.apply(id), base, attempt);
                },
                publishes);
    }

    /** For a change that was in order when a transaction made it. If it no longer is, another writer is the cause. */
    static List<Update> planAgain(Change change, TableMetadata base, Attempt attempt) {
        try {
            return change.plan(base, attempt);
        } catch (InvalidInputException | NotFoundException | AlreadyExistsException e) {
            throw attempt.conflict(CHANGE, "the table has changed since the transaction saw it: " + e.getMessage());
        }
    }

    /** The move must neither take in nor discard a change of rows that the transaction did not see. */
    private void refuseUnseenCommits(TableMetadata seen, TableMetadata base, @Nullable Long id, Attempt attempt) {
        ConcurrentSnapshots history = attempt.history();
        history.relyOn(ref);
        Optional<Snapshot> head = base.head(ref);
        Long seenId = seen.head(ref).map(Snapshot::id).orElse(null);
        boolean inPlace = head.map(now -> Objects.equals(now.id(), id)
                        || SameRows.idsOf(base, now).contains(seenId))
                .orElse(seenId == null);
        if (!inPlace || head.filter(now -> history.hasMoved(base, now)).isPresent()) {
            throw attempt.conflict(CHANGE, "another writer changed '" + ref + "' since the transaction saw it.");
        }
        if (id == null
                ? base.currentSnapshot().isPresent()
                : history.hasMoved(
                        base,
                        base.findSnapshot(id)
                                .orElseThrow(() -> attempt.conflict(CHANGE, "the snapshot " + id + " has expired.")))) {
            throw attempt.conflict(
                    CHANGE, "'" + ref + "' would get another writer's commit, which the transaction did not see.");
        }
    }
}
