package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Changes to tables of one catalog that land together or not at all. Each table stays as it was first seen, plus the
 * transaction's own changes. Not thread-safe.
 */
public final class Transaction implements Tables {
    private final Committer committer;
    private final Map<TableName, PendingTable> tables = new LinkedHashMap<>();

    Transaction(Committer committer) {
        this.committer = committer;
    }

    @Override
    public Catalog catalog() {
        return committer.catalog();
    }

    @Override
    public Optional<TableMetadata> find(TableName name) {
        return Optional.ofNullable(table(name).planned());
    }

    @Override
    public TableMetadata apply(TableName name, @Nullable TableMetadata seen, List<? extends Change> changes) {
        return table(name).stage(changes);
    }

    @Override
    public long firstTentativeRowId(TableName name) {
        TableMetadata seen = table(name).seen();
        return seen == null ? 0 : seen.nextRowId();
    }

    /** It is checked at the commit, if the transaction changes the table. */
    public void noteRead(TableName name, ReadCheck read) {
        table(name).noteRead(read);
    }

    /** Ends the transaction, whatever the outcome. */
    public void commit() {
        List<PendingTable> changed =
                tables.values().stream().filter(PendingTable::hasChanges).toList();
        tables.clear();
        if (!changed.isEmpty()) {
            committer.commit(changed);
        }
    }

    public void rollback() {
        tables.values().forEach(PendingTable::discardAll);
        tables.clear();
    }

    private PendingTable table(TableName name) {
        return tables.computeIfAbsent(
                name, key -> committer.pending(key, committer.find(key).orElse(null)));
    }
}
