package dev.serac.server.internal.http;

import dev.serac.catalog.jdbc.internal.DatabaseLocation;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.sql.internal.Catalogs;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The chosen catalog and, when that is in the warehouse's own database, the others there. The rest of the operator's
 * configuration is not served, and unlike a statement, a request cannot make a catalog by naming it.
 */
public final class ServedCatalogs {
    private final Catalogs catalogs;
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    public ServedCatalogs(Catalogs catalogs) {
        this.catalogs = catalogs;
        known.add(catalogs.defaultName());
        // Clients write and delete files themselves, wherever a table's metadata says.
        if (catalogs.get(catalogs.defaultName()) instanceof JdbcCatalog jdbc) {
            jdbc.database().home().ifPresent(DatabaseLocation::requireNoOrigin);
        }
    }

    public String defaultName() {
        return catalogs.defaultName();
    }

    public List<String> names() {
        return catalogs.isDefined(defaultName())
                ? List.of(defaultName())
                : catalogs.names().stream()
                        .filter(name -> !catalogs.isDefined(name))
                        .toList();
    }

    public Catalog get(String name) {
        if (!known.contains(name)) {
            if (!names().contains(name)) {
                throw new HttpError(404, "NoSuchWarehouseException", "This server has no catalog named " + name + ".");
            }
            known.add(name);
        }
        return catalogs.get(name);
    }
}
