package dev.serac.sql.internal;

import dev.serac.core.internal.catalog.Catalog;
import java.util.List;

/** The catalogs that names can reach. */
public interface Catalogs {
    String defaultName();

    /** The default one is always among them. */
    List<String> names();

    /** A name that is not known yet gives an empty catalog, which its first table creates. */
    Catalog get(String name);
}
