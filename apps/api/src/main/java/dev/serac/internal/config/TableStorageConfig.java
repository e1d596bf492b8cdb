package dev.serac.internal.config;

import dev.serac.catalog.rest.internal.RestCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.remote.StorageRouter;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that another machine needs to reach one table's files. It may hold secrets, and so is never part of a task.
 *
 * @param properties those of storage alone, unless the catalog is a REST one, which may have to be asked for credentials
 * @param table null for a table that no catalog names
 * @param location the table's; null when it is not known
 */
public record TableStorageConfig(
        String catalog,
        boolean isRest,
        Map<String, String> properties,
        @Nullable TableName table,
        @Nullable String location) {
    /** The caller closes it. Nothing in the catalog is changed. */
    public StorageRouter open(Path tempFolder, Environment environment) {
        if (!isRest) {
            return new StorageRouter(properties, tempFolder);
        }
        RestCatalog server =
                new RestCatalog(catalog, properties, all -> new StorageRouter(all, tempFolder), environment);
        StorageRouter storage = server.storage();
        try {
            if (table != null && location != null) {
                server.gainAccess(table, location);
            }
            return storage;
        } catch (RuntimeException e) {
            storage.close();
            throw e;
        }
    }

    @Override
    public String toString() {
        return "Site[" + catalog + ", " + table + "]";
    }
}
