package dev.serac.core.internal.catalog;

import dev.serac.format.internal.metadata.TableMetadata;

/** A catalog whose server has the last word on what a new table is, and may delete files itself. */
public interface CatalogService extends Catalog {
    /** Stands for a location that the server is to choose. */
    String ANY_LOCATION = "unchosen://table";

    /**
     * The table as the server would create it, with its own UUID, ids, location and properties. A commit then creates it.
     *
     * @throws dev.serac.error.UnsupportedFeatureException when it will not. A commit that assigns no UUID and adds no snapshot
     *     may still create the table.
     */
    TableMetadata stage(TableName name, TableMetadata wanted);

    /** Drops a table with its files. False when the server declines to delete files, and the table is still there. */
    boolean purge(TableName name);
}
