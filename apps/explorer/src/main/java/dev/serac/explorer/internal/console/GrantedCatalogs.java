package dev.serac.explorer.internal.console;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.AllowedPaths;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.Catalogs;
import dev.serac.sql.internal.name.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The server's catalogs for one statement of one caller. Each table that it loads widens the engine's allowed paths by its own folders. */
public final class GrantedCatalogs implements Catalogs {
    private final Services services;
    private final Caller caller;
    private final AllowedPaths allowedPaths;
    private final Map<String, Catalog> opened = new ConcurrentHashMap<>();

    GrantedCatalogs(Services services, Caller caller, AllowedPaths allowedPaths) {
        this.services = services;
        this.caller = caller;
        this.allowedPaths = allowedPaths;
    }

    @Override
    public String defaultName() {
        return services.catalogs().defaultName();
    }

    @Override
    public List<String> names() {
        return services.catalogs().names().stream()
                .filter(name -> name.equals(defaultName()) || caller.sees(Resource.ofCatalog(name)))
                .toList();
    }

    @Override
    public boolean isDefined(String name) {
        return services.warehouse().catalogs().isDefined(name);
    }

    @Override
    public Catalog get(String name) {
        return opened.computeIfAbsent(
                name, key -> new Granted(services.catalogs().get(key)));
    }

    @Override
    public void requireWritable(Place table) {
        caller.require(Level.WRITE, Resource.ofTable(table.catalog().name(), table.name()));
    }

    /** Lets the engine open the table's local files. */
    public void admit(Catalog catalog, TableMetadata table) {
        Storage storage = services.confinement().storageOf(catalog, table);
        for (String folder : List.of(table.location(), new TableLocations(table).dataFolder())) {
            if (storage.isLocal(folder)) {
                allowedPaths.admit(requireNonNull(
                        storage.localPath(Location.child(folder, "file")).getParent()));
            }
        }
    }

    private final class Granted extends VisibleCatalog {
        private final Map<TableName, TableMetadata> loaded = new ConcurrentHashMap<>();

        Granted(Catalog whole) {
            super(whole, GrantedCatalogs.this.caller);
        }

        @Override
        public Optional<TableMetadata> findTable(TableName name) {
            Optional<TableMetadata> found = super.findTable(name);
            found.ifPresent(table -> {
                loaded.put(name, table);
                admit(whole, table);
            });
            return found;
        }

        @Override
        public Storage storageOf(TableName name) {
            return services.confinement().storageOf(whole, load(name));
        }

        @Override
        public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
            commits.forEach((name, commit) -> {
                caller.require(Level.WRITE, Resource.ofTable(name(), name));
                services.confinement().checkCommit(caller, whole, name, load(name), commit);
            });
            Map<TableName, TableMetadata> committed = whole.commit(commits);
            committed.forEach((name, table) -> services.audit()
                    .record(
                            caller.name(),
                            "console commit",
                            Json.object(
                                    "table", Resource.ofTable(name(), name).toString(),
                                    "metadata", table.fileLocation())));
            return committed;
        }

        private TableMetadata load(TableName name) {
            return Optional.ofNullable(loaded.get(name))
                    .or(() -> findTable(name))
                    .orElseThrow(() ->
                            new NotFoundException(ErrorCode.TABLE_OR_VIEW_NOT_FOUND, "Unknown table '" + name + "'."));
        }
    }
}
