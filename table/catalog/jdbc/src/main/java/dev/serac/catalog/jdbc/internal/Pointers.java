package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.catalog.TableName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pointers from one catalog's table names, or its view names, to metadata files, for a server that reads and writes those files
 * itself. Changes belong in a transaction of the catalog's database, and one that makes a name needs an exclusive one.
 */
public final class Pointers {
    private final PointerRows rows;

    Pointers(PointerRows rows) {
        this.rows = rows;
    }

    public Optional<String> find(TableName name) {
        return rows.find(name);
    }

    /**
     * @param expected null for a new name
     * @throws StaleCommitException when the pointer is not the expected one
     */
    public void swap(TableName name, @Nullable String expected, String location) {
        rows.swap(name, expected, location);
    }

    /** @throws StaleCommitException when the pointer is not the expected one */
    public void remove(TableName name, String expected) {
        // The swap checks the pointer, and locks its row.
        rows.swap(name, expected, expected);
        rows.delete(name);
    }
}
