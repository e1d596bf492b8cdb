package dev.serac.internal;

import dev.serac.Alteration;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.CherryPick;
import dev.serac.core.internal.commit.RefChanges;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.schema.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers changes to a table. Edits of the schema that follow each other make one new schema. */
final class PendingAlteration implements Alteration {
    private final TableHandle table;
    private final List<Change> changes = new ArrayList<>();
    private final List<SchemaChanges.Edit> edits = new ArrayList<>();

    PendingAlteration(TableHandle table) {
        this.table = table;
    }

    @Override
    public Alteration addColumn(Field column) {
        return edit(schema -> schema.add(null, column));
    }

    @Override
    public Alteration addColumn(String parent, Field column) {
        return edit(schema -> schema.add(parent, column));
    }

    @Override
    public Alteration dropColumn(String column) {
        return edit(schema -> schema.drop(column));
    }

    @Override
    public Alteration renameColumn(String column, String newName) {
        return edit(schema -> schema.rename(column, newName));
    }

    @Override
    public Alteration moveFirst(String column) {
        return edit(schema -> schema.move(schema.field(column).id(), null));
    }

    @Override
    public Alteration moveAfter(String column, String other) {
        return edit(schema -> schema.move(schema.field(column).id(), other));
    }

    @Override
    public Alteration setType(String column, Type type) {
        return edit(schema -> schema.setType(column, type));
    }

    @Override
    public Alteration setRequired(String column, boolean required) {
        return edit(schema -> schema.setRequired(column, required));
    }

    @Override
    public Alteration setComment(String column, @Nullable String comment) {
        return edit(schema -> schema.setDoc(column, comment));
    }

    @Override
    public Alteration setDefault(String column, @Nullable Object value) {
        return edit(schema -> schema.setWriteDefault(
                column,
                value == null
                        ? null
                        : JavaValues.toInternal(schema.field(column).type(), value)));
    }

    @Override
    public Alteration setIdentifiers(String... columns) {
        return edit(schema -> schema.setIdentifiers(List.of(columns)));
    }

    @Override
    public Alteration addPartitionField(Term term) {
        return add(LayoutChanges.partitioning(spec -> spec.add(term, null)));
    }

    @Override
    public Alteration addPartitionField(Term term, String name) {
        return add(LayoutChanges.partitioning(spec -> spec.add(term, name)));
    }

    @Override
    public Alteration dropPartitionField(Term term) {
        return add(LayoutChanges.partitioning(spec -> spec.drop(term)));
    }

    @Override
    public Alteration replacePartitionField(Term old, Term replacement) {
        return add(LayoutChanges.partitioning(spec -> {
            spec.drop(old);
            spec.add(replacement, null);
        }));
    }

    @Override
    public Alteration sortBy(SortKey... keys) {
        return add(LayoutChanges.sortOrder(List.of(keys)));
    }

    @Override
    public Alteration setProperty(String key, String value) {
        return add(LayoutChanges.setProperties(Map.of(key, value)));
    }

    @Override
    public Alteration unsetProperty(String key) {
        return add(LayoutChanges.unsetProperties(Set.of(key)));
    }

    @Override
    public Alteration createBranch(String name) {
        return create(name, true, null);
    }

    @Override
    public Alteration createBranch(String name, long snapshotId) {
        return create(name, true, snapshotId);
    }

    @Override
    public Alteration createTag(String name) {
        return create(name, false, null);
    }

    @Override
    public Alteration createTag(String name, long snapshotId) {
        return create(name, false, snapshotId);
    }

    @Override
    public Alteration retainRef(String name, Duration maxAge) {
        return add(RefChanges.retain(name, new RefChanges.Retention(maxAge.toMillis(), null, null)));
    }

    @Override
    public Alteration retainSnapshots(String branch, int atLeast, Duration maxAge) {
        return add(RefChanges.retain(branch, new RefChanges.Retention(null, atLeast, maxAge.toMillis())));
    }

    @Override
    public Alteration dropBranch(String name) {
        return add(RefChanges.drop(name, true, false));
    }

    @Override
    public Alteration dropTag(String name) {
        return add(RefChanges.drop(name, false, false));
    }

    @Override
    public Alteration rollbackTo(long snapshotId) {
        return add(RefChanges.rollbackTo(snapshotId));
    }

    @Override
    public Alteration rollbackTo(Instant time) {
        return add(RefChanges.rollbackTo(time));
    }

    @Override
    public Alteration setCurrentSnapshot(long snapshotId) {
        return add(RefChanges.setCurrent(snapshotId));
    }

    @Override
    public Alteration fastForward(String branch, String to) {
        return add(RefChanges.fastForward(branch, to));
    }

    @Override
    public Alteration cherryPick(long snapshotId) {
        return add(new CherryPick(snapshotId));
    }

    @Override
    public Alteration publish(String wapId) {
        return add(CherryPick.ofWapId(wapId));
    }

    @Override
    public void commit() {
        closeEdits();
        Change[] all = changes.toArray(Change[]::new);
        changes.clear();
        table.calls()
                .call(execution ->
                        execution.apply(execution.toChange(table.place().parts()), all));
    }

    private Alteration create(String name, boolean isBranch, @Nullable Long snapshotId) {
        return add(
                RefChanges.define(name, isBranch, snapshotId, RefChanges.Retention.UNCHANGED, RefChanges.Mode.CREATE));
    }

    private Alteration edit(SchemaChanges.Edit edit) {
        edits.add(edit);
        return this;
    }

    private Alteration add(Change change) {
        closeEdits();
        changes.add(change);
        return this;
    }

    private void closeEdits() {
        if (!edits.isEmpty()) {
            changes.add(SchemaChanges.of(List.copyOf(edits)));
        }
        edits.clear();
    }
}
