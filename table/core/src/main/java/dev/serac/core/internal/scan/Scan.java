package dev.serac.core.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Schema;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param snapshot null for a table that has none yet
 * @param schema the schema that rows take and that the filter is bound to
 * @param ref the branch or tag that led to the snapshot; null when no commit could have led to another
 */
public record Scan(
        TableMetadata table,
        @Nullable Snapshot snapshot,
        Schema schema,
        Expr filter,
        @Nullable String ref) {
    public Scan(TableMetadata table, @Nullable Snapshot snapshot, Schema schema, Expr filter) {
        this(table, snapshot, schema, filter, null);
    }

    public static Scan of(TableMetadata table) {
        return ofBranch(table, SnapshotRef.MAIN);
    }

    /** The head of a branch with the current schema. A branch that a write will create starts from main. */
    public static Scan ofBranch(TableMetadata table, String branch) {
        return new Scan(
                table, table.head(branch).or(table::currentSnapshot).orElse(null), table.schema(), Expr.TRUE, branch);
    }

    /** A snapshot with the schema of its time. */
    public static Scan ofSnapshot(TableMetadata table, Snapshot snapshot) {
        return new Scan(table, snapshot, table.schemaOf(snapshot), Expr.TRUE);
    }

    public static Scan ofRef(TableMetadata table, String ref) {
        if (ref.equals(SnapshotRef.MAIN)) {
            return of(table);
        }
        Snapshot head = table.requireHead(ref);
        return requireNonNull(table.refs().get(ref)).isBranch()
                ? ofBranch(table, ref)
                : ofSnapshot(table, head).through(ref);
    }

    public static Scan asOf(TableMetadata table, Instant time) {
        long id = table.snapshotIdAt(time.toEpochMilli())
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.SNAPSHOT_NOT_FOUND,
                        "The table had no snapshot at " + time + "."
                                + table.snapshotLog().stream()
                                        .findFirst()
                                        .map(first -> " Its history starts at "
                                                + Instant.ofEpochMilli(first.timestampMs()) + ".")
                                        .orElse("")));
        Scan scan = ofSnapshot(table, table.snapshot(id));
        // The next commit may still fall before a time that follows the last one.
        return table.currentSnapshot().equals(Optional.of(table.snapshot(id))) ? scan.through(SnapshotRef.MAIN) : scan;
    }

    public Scan where(Expr more) {
        return new Scan(table, snapshot, schema, Expr.and(filter, more), ref);
    }

    private Scan through(String name) {
        return new Scan(table, snapshot, schema, filter, name);
    }

    public @Nullable Long snapshotId() {
        return snapshot == null ? null : snapshot.id();
    }
}
