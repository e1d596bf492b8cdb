package dev.serac.sql.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.scan.Scan;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of a session that audits its writes. Every change is judged by what it plans, so no kind of write can pass by. */
record AuditedTables(Tables tables, Audit audit, Consumer<String> notices) implements Tables {
    @Override
    public Catalog catalog() {
        return tables.catalog();
    }

    @Override
    public Optional<TableMetadata> find(TableName name) {
        return tables.find(name);
    }

    @Override
    public long firstTentativeRowId(TableName name) {
        return tables.firstTentativeRowId(name);
    }

    @Override
    public TableMetadata apply(TableName name, @Nullable TableMetadata seen, List<? extends Change> changes) {
        AtomicBoolean wentToMain = new AtomicBoolean();
        TableMetadata after = tables.apply(
                name,
                seen,
                changes.stream()
                        .map(change -> change.publishes() ? change : new Guarded(change, audit, wentToMain))
                        .toList());
        if (wentToMain.get()) {
            notices.accept("The write to " + name + " went to main although " + audit.setting()
                    + " is set, since the table's " + TableProperties.WAP_ENABLED.name() + " is not true.");
        }
        return after;
    }

    private record Guarded(Change change, Audit audit, AtomicBoolean wentToMain) implements Change {
        @Override
        public List<Update> plan(TableMetadata base, Attempt attempt) {
            List<Update> updates = change.plan(base, attempt);
            if (changesRowsOfMain(base, new Commit(List.of(), updates))) {
                if (audit.covers(base)) {
                    throw audit.refusal(attempt.tableName());
                }
                wentToMain.set(true);
            }
            return updates;
        }

        private static boolean changesRowsOfMain(TableMetadata base, Commit commit) {
            Long head = Scan.of(base).snapshotId();
            Set<Long> sameRows = commit.updatesOf(Update.AddSnapshot.class)
                    .map(Update.AddSnapshot::snapshot)
                    .filter(added -> SameRows.asParent(added) && Objects.equals(added.parentId(), head))
                    .map(Snapshot::id)
                    .collect(Collectors.toCollection(HashSet::new));
            sameRows.add(head);
            return (head != null && commit.updates().contains(new Update.RemoveRef(SnapshotRef.MAIN)))
                    || commit.updatesOf(Update.SetRef.class)
                            .anyMatch(set -> set.name().equals(SnapshotRef.MAIN)
                                    && !sameRows.contains(set.ref().snapshotId()));
        }

        @Override
        public List<Update> planCreation(Attempt attempt) {
            return change.planCreation(attempt);
        }

        @Override
        public Change pinnedTo(TableMetadata seen) {
            return new Guarded(change.pinnedTo(seen), audit, wentToMain);
        }

        @Override
        public List<String> ownFiles() {
            return change.ownFiles();
        }

        @Override
        public boolean bringsFiles() {
            return change.bringsFiles();
        }
    }
}
