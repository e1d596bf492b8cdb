package dev.serac.sql.internal.call;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.CherryPick;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.commit.RefChanges;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that move branches among a table's snapshots. */
final class SnapshotProcedures {
    private static final Field SNAPSHOT_ID = Field.required("snapshot_id", Types.LONG);
    private static final List<Field> MOVED =
            Procedure.columns(Types.LONG, "previous_snapshot_id", "current_snapshot_id");
    private static final List<Field> PICKED =
            Procedure.columns(Types.LONG, "source_snapshot_id", "current_snapshot_id");

    private SnapshotProcedures() {}

    static List<Procedure> all() {
        return List.of(
                new Procedure(
                        "rollback_to_snapshot",
                        List.of(Procedure.TABLE, SNAPSHOT_ID),
                        MOVED,
                        call -> move(call, RefChanges.rollbackTo(call.get("snapshot_id", Long.class)))),
                new Procedure(
                        "rollback_to_timestamp",
                        List.of(Procedure.TABLE, Field.required("timestamp", Types.TIMESTAMPTZ)),
                        MOVED,
                        call -> move(
                                call,
                                RefChanges.rollbackTo(call.time("timestamp").orElseThrow()))),
                new Procedure(
                        "set_current_snapshot",
                        List.of(Procedure.TABLE, SNAPSHOT_ID.withRequired(false), Field.optional("ref", Types.STRING)),
                        MOVED,
                        SnapshotProcedures::setCurrent),
                new Procedure(
                        "cherrypick_snapshot",
                        List.of(Procedure.TABLE, SNAPSHOT_ID),
                        PICKED,
                        call -> pick(call, new CherryPick(call.get("snapshot_id", Long.class)))),
                new Procedure(
                        "publish_changes",
                        List.of(Procedure.TABLE, Field.required("wap_id", Types.STRING)),
                        PICKED,
                        call -> pick(call, CherryPick.ofWapId(call.table(), call.get("wap_id", String.class)))),
                new Procedure(
                        "fast_forward",
                        List.of(
                                Procedure.TABLE,
                                Field.required("branch", Types.STRING),
                                Field.required("to", Types.STRING)),
                        List.of(
                                Field.optional("branch_updated", Types.STRING),
                                Field.optional("previous_ref", Types.LONG),
                                Field.optional("updated_ref", Types.LONG)),
                        SnapshotProcedures::fastForward),
                new Procedure(
                        "ancestors_of",
                        List.of(Procedure.TABLE, SNAPSHOT_ID.withRequired(false)),
                        Procedure.columns(Types.LONG, "snapshot_id", "timestamp"),
                        SnapshotProcedures::ancestors));
    }

    private static Stream<List<@Nullable Object>> move(CallArguments call, Change change) {
        return Procedure.row(head(call.table(), SnapshotRef.MAIN), head(call.apply(change), SnapshotRef.MAIN));
    }

    private static Stream<List<@Nullable Object>> pick(CallArguments call, CherryPick pick) {
        return Procedure.row(pick.snapshotId(), publish(call, pick, SnapshotRef.MAIN));
    }

    private static Stream<List<@Nullable Object>> setCurrent(CallArguments call) {
        Optional<Long> id = call.find("snapshot_id", Long.class);
        if (id.isPresent() == call.find("ref", String.class).isPresent()) {
            throw new InvalidInputException("set_current_snapshot takes either snapshot_id or ref.");
        }
        return move(
                call,
                RefChanges.setCurrent(id.orElseGet(() ->
                        call.table().requireHead(call.get("ref", String.class)).id())));
    }

    private static Stream<List<@Nullable Object>> fastForward(CallArguments call) {
        String branch = call.get("branch", String.class);
        return Procedure.row(
                branch,
                head(call.table(), branch),
                publish(call, RefChanges.fastForward(branch, call.get("to", String.class)), branch));
    }

    /** Gives the branch's new head. */
    private static @Nullable Long publish(CallArguments call, Change change, String branch) {
        TableMetadata after = call.apply(change);
        Long head = head(after, branch);
        if (call.table()
                .head(branch)
                .filter(SameRows::asParent)
                .filter(old -> !after.ancestry(head).contains(old))
                .isPresent()) {
            call.execution()
                    .environment()
                    .notices()
                    .accept("The published rows were written before the last maintenance of '" + branch
                            + "', so the branch has its earlier files again. Run that maintenance once more.");
        }
        return head;
    }

    private static Stream<List<@Nullable Object>> ancestors(CallArguments call) {
        TableMetadata table = call.table();
        call.execution().noteRead(call.place("table"), Scan.of(table), ReadCheck.Kind.METADATA);
        Long id = call.find("snapshot_id", Long.class)
                .map(table::snapshot)
                .or(table::currentSnapshot)
                .map(Snapshot::id)
                .orElse(null);
        return table.ancestry(id).stream().map(snapshot -> Outcome.row(snapshot.id(), snapshot.timestampMs()));
    }

    private static @Nullable Long head(TableMetadata table, String ref) {
        return table.head(ref).map(Snapshot::id).orElse(null);
    }
}
