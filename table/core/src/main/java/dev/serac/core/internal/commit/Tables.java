package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of one catalog as a statement sees them: directly, or within a transaction. */
public interface Tables {
    Catalog catalog();

    Optional<TableMetadata> find(TableName name);

    /**
     * Makes the changes as one, and gives the table as it then is. Unless the outcome is unknown, a failure deletes the
     * changes' own files.
     *
     * @param seen the version that the changes were prepared on; null when the table did not exist
     */
    TableMetadata apply(TableName name, @Nullable TableMetadata seen, List<? extends Change> changes);

    /** The first row id that a commit may still move, because a transaction has only pencilled it in. */
    long firstTentativeRowId(TableName name);

    default TableMetadata load(TableName name) {
        return find(name)
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.TABLE_OR_VIEW_NOT_FOUND,
                        "table",
                        name.toString(),
                        catalog().listTables(name.namespace()).stream()
                                .map(TableName::toString)
                                .toList()));
    }

    default TableMetadata apply(TableName name, Change change) {
        return apply(name, load(name), List.of(change));
    }
}
