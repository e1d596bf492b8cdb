package dev.serac.server.internal.rest.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.server.internal.http.HttpCall;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The catalogs that the REST routes serve, with one cache of metadata files. Those never change, so only pointers are read anew. */
public final class Stores {
    private static final int SHARE_OF_HEAP = 8;

    record FileKey(String catalog, String location) {}

    private final Cache<FileKey, StoredTable> files = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)
            .<FileKey, StoredTable>weigher((key, table) -> table.weight())
            .executor(Runnable::run)
            .build();
    private final Map<String, Store> byName = new ConcurrentHashMap<>();
    private final Environment environment;

    public Stores(Environment environment) {
        this.environment = environment;
    }

    public Store of(HttpCall call) {
        return of(call.catalog());
    }

    public Store of(Catalog catalog) {
        if (!(catalog instanceof JdbcCatalog own)) {
            throw new UnsupportedFeatureException("The catalog " + catalog.name()
                    + " is not kept in SQLite or PostgreSQL, so this server cannot serve it. Connect to it directly.");
        }
        return byName.computeIfAbsent(catalog.name(), name -> new Store(own, files, environment));
    }
}
