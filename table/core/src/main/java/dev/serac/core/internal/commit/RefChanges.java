package dev.serac.core.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes to branches and tags, and to which snapshot is current. */
public final class RefChanges {
    /** What to do when a reference exists, or does not. */
    public enum Mode {
        CREATE,
        CREATE_IF_ABSENT,
        REPLACE,
        CREATE_OR_REPLACE
    }

    /** A reference's retention. Null keeps what it has, or else takes the table's. */
    public record Retention(
            @Nullable Long maxRefAgeMs,
            @Nullable Integer minSnapshots,
            @Nullable Long maxSnapshotAgeMs) {
        public static final Retention UNCHANGED = new Retention(null, null, null);

        public Retention {
            if (Stream.<@Nullable Number>of(maxRefAgeMs, minSnapshots, maxSnapshotAgeMs)
                    .anyMatch(limit -> limit != null && limit.longValue() <= 0)) {
                throw new InvalidInputException("A retention must be greater than 0.");
            }
        }
    }

    private RefChanges() {}

    /** @param snapshotId null for the current snapshot */
    public static Change define(
            String name, boolean isBranch, @Nullable Long snapshotId, Retention retention, Mode mode) {
        RefMove move = new RefMove(
                name,
                table -> snapshotId != null ? snapshotId : Scan.of(table).snapshotId(),
                id -> pointAt(name, isBranch, id, retention, mode),
                false);
        return mode == Mode.CREATE_IF_ABSENT ? new UnlessPresent(move) : move;
    }

    /** A reference that was there already stays wherever other writers have taken it. */
    private record UnlessPresent(RefMove creation) implements Change {
        @Override
        public List<Update> plan(TableMetadata base, Attempt attempt) {
            return base.refs().containsKey(creation.ref()) ? List.of() : creation.plan(base, attempt);
        }

        @Override
        public Change pinnedTo(TableMetadata seen) {
            return seen.refs().containsKey(creation.ref()) ? (base, attempt) -> List.of() : creation.pinnedTo(seen);
        }
    }

    /** @param snapshotId null in a table without a current snapshot */
    private static Change pointAt(
            String name, boolean isBranch, @Nullable Long snapshotId, Retention retention, Mode mode) {
        String type = isBranch ? "branch" : "tag";
        return (base, attempt) -> {
            SnapshotRef old = base.refs().get(name);
            if (old != null && mode == Mode.CREATE) {
                throw new AlreadyExistsException(
                        ErrorCode.REF_ALREADY_EXISTS,
                        "The " + old.type() + " '" + name + "' exists already. Use CREATE OR REPLACE to move it.");
            }
            if (old != null || mode == Mode.REPLACE) {
                require(base, name, isBranch);
            }
            List<Update> updates = new ArrayList<>();
            Long id = snapshotId == null ? null : base.snapshot(snapshotId).id();
            if (id == null) {
                if (!isBranch) {
                    throw new InvalidInputException(
                            "The table has no snapshot for the " + type + " '" + name + "' yet.");
                }
                updates.addAll(FileChange.append(new Destination(SnapshotRef.MAIN, true, Map.of()), List.of())
                        .plan(base, attempt));
                id = attempt.snapshotId();
            }
            SnapshotRef kept = old == null ? SnapshotRef.branch(id) : old;
            updates.add(new Update.SetRef(
                    name,
                    new SnapshotRef(
                            id,
                            isBranch,
                            either(retention.maxRefAgeMs(), kept.maxRefAgeMs()),
                            either(retention.minSnapshots(), kept.minSnapshotsToKeep()),
                            either(retention.maxSnapshotAgeMs(), kept.maxSnapshotAgeMs()))));
            return updates;
        };
    }

    /** Changes the retention of an existing reference. Only a branch has snapshots to retain. */
    public static Change retain(String name, Retention retention) {
        return (base, attempt) -> {
            long head = base.requireHead(name).id();
            boolean isBranch = retention.minSnapshots() != null
                    || retention.maxSnapshotAgeMs() != null
                    || requireNonNull(base.refs().get(name)).isBranch();
            return pointAt(name, isBranch, head, retention, Mode.REPLACE).plan(base, attempt);
        };
    }

    public static Change drop(String name, boolean isBranch, boolean ifExists) {
        Change removal = (base, attempt) -> {
            if (name.equals(SnapshotRef.MAIN)) {
                throw new InvalidInputException("The branch main cannot be dropped.");
            }
            if (ifExists && !base.refs().containsKey(name)) {
                return List.of();
            }
            require(base, name, isBranch);
            return List.of(new Update.RemoveRef(name));
        };
        return new RefMove(name, table -> Scan.ofBranch(table, name).snapshotId(), id -> removal, false);
    }

    public static Change setCurrent(long snapshotId) {
        return moveMain(table -> table.snapshot(snapshotId));
    }

    public static Change rollbackTo(long snapshotId) {
        return moveMain(table -> {
            Snapshot target = table.snapshot(snapshotId);
            if (!ancestry(table, SnapshotRef.MAIN).contains(target)) {
                throw new InvalidInputException("The snapshot " + snapshotId
                        + " is not an ancestor of the current one. Use set_current_snapshot to go to it anyway.");
            }
            return target;
        });
    }

    /** To the last ancestor that is older than the time. */
    public static Change rollbackTo(Instant time) {
        return moveMain(table -> ancestry(table, SnapshotRef.MAIN).stream()
                .filter(snapshot -> snapshot.timestampMs() < time.toEpochMilli())
                .findFirst()
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.SNAPSHOT_NOT_FOUND,
                        "No ancestor of the current snapshot is older than " + time + ".")));
    }

    /** Creates the branch if it does not exist. Maintenance that the branch has had since the two parted is left behind. */
    public static Change fastForward(String branch, String to) {
        return new RefMove(
                branch,
                table -> table.requireHead(to).id(),
                id -> (base, attempt) -> {
                    Snapshot target = base.snapshot(requireNonNull(id));
                    if (base.refs().containsKey(branch)) {
                        require(base, branch, true);
                        Set<Long> sameRows = SameRows.idsOf(base, base.requireHead(branch));
                        if (sameRows.contains(target.id())) {
                            return List.of();
                        }
                        if (base.ancestry(target.id()).stream()
                                .map(Snapshot::parentId)
                                .noneMatch(sameRows::contains)) {
                            throw new InvalidInputException("'" + branch + "' cannot be fast-forwarded to '" + to
                                    + "': it has snapshots that '" + to + "' lacks. Use cherrypick_snapshot.");
                        }
                    }
                    return List.of(move(base, branch, target.id()));
                },
                true);
    }

    /** A branch keeps its retention when it moves. */
    static Update move(TableMetadata base, String branch, long snapshotId) {
        return new Update.SetRef(
                branch,
                base.refs().getOrDefault(branch, SnapshotRef.branch(snapshotId)).movedTo(snapshotId));
    }

    static List<Snapshot> ancestry(TableMetadata base, String ref) {
        return base.ancestry(base.head(ref).map(Snapshot::id).orElse(null));
    }

    private static Change moveMain(Function<TableMetadata, Snapshot> target) {
        return new RefMove(
                SnapshotRef.MAIN,
                table -> target.apply(table).id(),
                id -> (base, attempt) -> Objects.equals(id, Scan.of(base).snapshotId())
                        ? List.of()
                        : List.of(move(base, SnapshotRef.MAIN, requireNonNull(id))),
                false);
    }

    private static void require(TableMetadata base, String name, boolean isBranch) {
        base.requireHead(name);
        SnapshotRef ref = requireNonNull(base.refs().get(name));
        if (ref.isBranch() != isBranch) {
            throw new InvalidInputException(
                    "'" + name + "' is a " + ref.type() + ", not a " + (isBranch ? "branch." : "tag."));
        }
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
