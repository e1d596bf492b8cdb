package dev.serac.sql.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.error.InvalidInputException;
import dev.serac.sql.internal.name.Place;
import java.util.List;

/** The catalogs that names can reach. */
public interface Catalogs {
    String defaultName();

    /** The default one is always among them. */
    List<String> names();

    /** Whether a configuration defines it, as opposed to its being a name in the warehouse's own database. */
    boolean isDefined(String name);

    /** A name that is not known yet gives an empty catalog, which its first table creates. */
    Catalog get(String name);

    /** The tables that are named by their locations, through a catalog's storage. No grant covers them. */
    default Catalog byLocation(String storageOf) {
        throw new InvalidInputException("A table cannot be read by its location here. Give its name in a catalog.");
    }

    /** Refuses a table that may be read but not changed, before any file is written for the change. */
    default void requireWritable(Place table) {}
}
