package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Something that a statement read of a table, which must still hold when that table's changes commit. It is planned in its
 * place among them, and changes nothing itself.
 */
public record ReadCheck(Scan scan, Kind kind) implements Change {
    /** What could change the answer. */
    public enum Kind {
        /** Rows within the scan that come or go. */
        ROWS,
        /** Only rows that come, since the statement found none to change. */
        NEW_ROWS,
        /** Any new or expired snapshot, and any change of a branch or tag. */
        METADATA
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        if (kind == Kind.METADATA) {
            checkMetadata(base, attempt);
        } else {
            checkRows(base, attempt);
        }
        return List.of();
    }

    private void checkMetadata(TableMetadata base, Attempt attempt) {
        attempt.history().relyOn(SnapshotRef.MAIN);
        base.refs().keySet().forEach(attempt.history()::relyOn);
        if (!base.refs().equals(scan.table().refs()) || !snapshotIds(base).equals(snapshotIds(scan.table()))) {
            throw attempt.conflict(
                    "change",
                    "another writer changed the snapshots, branches or tags behind a metadata table that it read");
        }
    }

    private static Set<Long> snapshotIds(TableMetadata table) {
        return table.snapshots().stream().map(Snapshot::id).collect(Collectors.toSet());
    }

    private void checkRows(TableMetadata base, Attempt attempt) {
        String ref = scan.ref();
        if (ref == null) {
            if (base.findSnapshot(scan.snapshotId())
                    .filter(now -> attempt.history().hasMoved(base, now))
                    .isPresent()) {
                throw attempt.conflict(
                        "change", "it read a snapshot of its own, which would now follow another writer's");
            }
            return;
        }
        attempt.history().relyOn(ref);
        if (!base.refs().containsKey(ref)) {
            if (scan.table().refs().containsKey(ref)) {
                throw attempt.conflict("change", "another writer dropped or emptied '" + ref + "', which it read");
            }
            attempt.history().relyOn(SnapshotRef.MAIN);
        }
        List<Snapshot> concurrent = attempt.history()
                .since(base, scan.snapshotId(), Scan.ofBranch(base, ref).snapshot())
                .orElseThrow(() -> attempt.conflict("change", ConflictCheck.noAncestor(scan.snapshotId(), ref)));
        for (Snapshot other : concurrent) {
            if (!SameRows.asParent(other) && attempt.hasYetToPass(other)) {
                check(new Scan(base, other, scan.schema(), filterFor(base)), other, attempt);
                attempt.passed(other);
            }
        }
    }

    /** Statistics that were written for another type of a column prove nothing. */
    private Expr filterFor(TableMetadata base) {
        return scan.filter()
                .mapConditions(condition -> base.findField(condition.field().id())
                                .filter(now -> now.leaf()
                                        .type()
                                        .equals(condition.field().type()))
                                .isPresent()
                        ? condition
                        : Expr.OPAQUE);
    }

    /** @param after the read as it would be just after the other snapshot */
    private void check(Scan after, Snapshot other, Attempt attempt) {
        Manifests manifests = new Manifests(after.table(), attempt.storage());
        ScanPlanner planner = new ScanPlanner(after, attempt.storage(), attempt.environment());
        List<ManifestEntry> entries = attempt.changesOf(manifests, other);
        // Deletes go with their data, or give way to others. Where they just go, rows come back.
        boolean restores = entries.stream().noneMatch(entry -> entry.file().isData() != entry.isLive());
        Set<ContentFile.Key> newDeletes = new HashSet<>();
        for (ManifestEntry entry : entries) {
            ContentFile file = entry.file();
            FileFilter filter = planner.filterOf(file.specId());
            if (file.isData() ? !filter.mightMatch(file) : !filter.mightMatch(file.partition())) {
                continue;
            }
            if (file.isData() ? entry.isLive() : !entry.isLive() && restores) {
                throw conflict(attempt, other, "added", file);
            }
            if (kind == Kind.ROWS && file.isData()) {
                throw conflict(attempt, other, "removed", file);
            }
            if (kind == Kind.ROWS && entry.isLive() && keysMightMatch(after, manifests, file)) {
                newDeletes.add(file.key());
            }
        }
        if (!newDeletes.isEmpty()) {
            planner.tasks()
                    .filter(task -> task.deletes().stream()
                            .anyMatch(
                                    delete -> newDeletes.contains(delete.file().key())))
                    .findFirst()
                    .ifPresent(task -> {
                        throw conflict(attempt, other, "deleted", task.file());
                    });
        }
    }

    /** Only the statistics of its key columns say which rows a delete file hides. */
    private static boolean keysMightMatch(Scan read, Manifests manifests, ContentFile delete) {
        Expr onKeys = read.filter()
                .mapConditions(condition ->
                        delete.scope().equalityIds().contains(condition.field().id()) ? condition : Expr.OPAQUE);
        return new FileFilter(onKeys, read.schema(), manifests.layout(delete.specId())).mightMatch(delete.metrics());
    }

    private static CommitConflictException conflict(Attempt attempt, Snapshot other, String deed, ContentFile file) {
        return attempt.conflict(
                "change",
                "the concurrent " + other.operation() + " snapshot " + other.id() + " " + deed
                        + " rows within what it read, in " + file.path());
    }
}
