package dev.serac.server.internal.confine;

import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.server.internal.access.Lifecycle;
import dev.serac.server.internal.access.ServerTables;
import dev.serac.server.internal.confine.FolderAssignment.FolderRequest;
import dev.serac.server.internal.confine.FolderOwners.Holding;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.ServedCatalogs;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps each table and view in folders of its own. A refusal is a {@link LocationRefusedException}. Thread-safe. */
public final class Confinement {
    private final TableFolderFinder tableFolderFinder;
    private final FolderAssignment folderAssignment;
    private final Lifecycle lifecycle;

    /**
     * @param allowed folders outside the warehouses
     * @param reserved the server's own files
     */
    public record Bounds(List<String> allowed, List<String> reserved) {}

    public Confinement(ServedCatalogs catalogs, ServerTables tables, Lifecycle lifecycle, Bounds bounds, Clock clock) {
        Claims claims = new Claims(tables);
        this.tableFolderFinder = new TableFolderFinder(claims, bounds.allowed, bounds.reserved, clock);
        this.folderAssignment = new FolderAssignment(tableFolderFinder, claims, clock);
        this.lifecycle = lifecycle;
        // A root that cannot be used shows at the start.
        tableFolderFinder.rootsOf(catalogs.get(catalogs.defaultName()));
    }

    /**
     * Call before a table is created, staged or changed.
     *
     * @param base null for a new table
     */
    public void checkCommit(
            Caller caller, Catalog catalog, TableName name, @Nullable TableMetadata base, Commit commit) {
        TableFolders present = base == null ? TableFolders.NONE : TableFolders.of(base);
        TableFolders next = present.after(commit);
        String pointer = base == null ? null : pointerOf(base);
        List<String> files = new ArrayList<>(NamedFiles.in(commit));
        if (base != null && deletesOldMetadata(base, commit)) {
            base.metadataLog().forEach(entry -> files.add(entry.location()));
        }
        boolean fresh = base == null && next.paths().isEmpty() && isMadeUp(catalog, name, next, commit);
        check(caller, catalog, name, pointer, present, next, files, fresh);
    }

    /**
     * Call before a view's metadata file is written, with the location and properties that it will have.
     *
     * @param base null for a new view
     */
    public void checkView(
            Caller caller,
            Catalog catalog,
            TableName name,
            @Nullable ViewMetadata base,
            String location,
            Map<String, String> properties) {
        // Unlike a table's, a view's path is not taken relative to its location.
        Optional.ofNullable(properties.get(TableProperties.METADATA_PATH.name()))
                .ifPresent(tableFolderFinder.rootsOf(catalog)::require);
        TableFolders present = base == null ? TableFolders.NONE : TableFolders.of(base.location(), base.properties());
        String pointer = base == null ? null : base.fileLocation();
        check(caller, catalog, name, pointer, present, TableFolders.of(location, properties), List.of(), false);
    }

    /** Call before the metadata file of a table or view is read to register it. */
    public void checkRegister(Caller caller, Catalog catalog, TableName name, String metadataFile) {
        // It takes over files that no grant covers, such as a dropped table's.
        caller.require(Level.ADMIN, Resource.ofCatalog(catalog.name()));
        Roots roots = tableFolderFinder.rootsOf(catalog);
        TableMetadata replaced = catalog.findTable(name).orElse(null);
        CanonicalPath file = roots.require(metadataFile);
        if (replaced == null || !claimedFoldersOf(catalog, replaced).covers(file)) {
            if (!roots.isPrivate(roots.requireInside(metadataFile))
                    || !FolderAssignment.isLoose(
                            file, tableFolderFinder.now(catalog).holdingsOfTables())) {
                throw new LocationRefusedException(
                        metadataFile,
                        "it belongs to another table or view, or to the server. Drop that one first, or use copy_table");
            }
        }
        assign(
                catalog,
                name,
                new FolderRequest(
                        Resource.ofTable(catalog.name(), name).key(),
                        replaced == null ? null : replaced.fileLocation(),
                        replaced == null ? TableFolders.NONE : TableFolders.of(replaced),
                        NamedFiles.foldersToRegister(catalog.storage(), metadataFile),
                        true,
                        false));
    }

    /** Call before a namespace gets these properties. */
    public void checkNamespace(Catalog catalog, Map<String, String> properties) {
        String location = properties.get("location");
        if (location != null
                && !FolderAssignment.isLoose(
                        tableFolderFinder.rootsOf(catalog).requireInside(location),
                        folderAssignment.everyHolding(catalog, tableFolderFinder.now(catalog)))) {
            throw new LocationRefusedException(location, "it lies in a folder of a table or view. Choose another");
        }
    }

    /** @param table as the catalog has it, or as a commit would leave it that {@link #checkCommit} has passed */
    public ClaimedFolders claimedFoldersOf(Catalog catalog, TableMetadata table) {
        return folderAssignment.claimedFoldersOf(catalog, pointerOf(table), TableFolders.of(table));
    }

    /** The catalog's storage, reaching only what is this table's. */
    public Storage storageOf(Catalog catalog, TableMetadata table) {
        AtomicReference<@Nullable List<Holding>> holdings = new AtomicReference<>();
        return new ConfinedStorage(
                catalog.storage(), tableFolderFinder.rootsOf(catalog), claimedFoldersOf(catalog, table), file -> {
                    List<Holding> known = holdings.get();
                    if (known == null) {
                        known = folderAssignment.everyHolding(catalog, tableFolderFinder.recent(catalog));
                        holdings.set(known);
                    }
                    return FolderAssignment.isLoose(file, known);
                });
    }

    /** A client's manifests may name any file. A table outside the server's folders has had no client. */
    Storage storageForManifestsOf(Catalog catalog, TableMetadata table) {
        return tableFolderFinder.rootsOf(catalog).locate(pointerOf(table)).isPresent()
                ? storageOf(catalog, table)
                : catalog.storage();
    }

    /** The catalog for work on one table, such as a purge or maintenance: its storage is {@link #storageOf} that table. */
    public Catalog catalogOf(Catalog catalog, TableMetadata table) {
        return new OneTableCatalog(catalog, table, this, lifecycle);
    }

    private void check(
            Caller caller,
            Catalog catalog,
            TableName name,
            @Nullable String pointer,
            TableFolders present,
            TableFolders next,
            List<String> files,
            boolean fresh) {
        Roots roots = tableFolderFinder.rootsOf(catalog);
        if (pointer == null) {
            caller.require(Level.WRITE, Resource.ofNamespace(catalog.name(), name.namespace()));
        }
        if (!(catalog instanceof JdbcCatalog)) {
            if (!next.equals(present)) {
                throw new LocationRefusedException(
                        next.location(), "it places no table of the catalog " + catalog.name());
            }
            return;
        }
        if (next.location().isEmpty()) {
            throw new InvalidInputException("A table or view needs a location.");
        }
        String metadataFolder = next.metadataFolder();
        // Most commits move nothing and name only files beside the present metadata file. Those need no query.
        if (pointer != null
                && next.equals(present)
                && Stream.concat(Stream.of(pointer), files.stream())
                        .allMatch(file -> isDirectlyIn(metadataFolder, file))
                && roots.locate(metadataFolder).isPresent()) {
            return;
        }
        List<String> requested = new ArrayList<>(next.folders());
        if (pointer != null) {
            requested.removeAll(present.folders());
            // The table is known by the folder of its metadata file, so that one must be on record.
            if (!isDirectlyIn(metadataFolder, pointer)) {
                requested.add(metadataFolder);
            }
        }
        boolean isAdmin = caller.may(Level.ADMIN, Resource.ofCatalog(catalog.name()));
        ClaimedFolders claimedFolders = pointer != null && requested.isEmpty()
                ? folderAssignment.claimedFoldersOf(catalog, pointer, present)
                : assign(
                        catalog,
                        name,
                        new FolderRequest(
                                Resource.ofTable(catalog.name(), name).key(),
                                pointer,
                                present,
                                requested,
                                isAdmin,
                                fresh));
        Stream.concat(Stream.of(metadataFolder), files.stream()).forEach(location -> {
            if (!claimedFolders.covers(roots.require(location))) {
                throw ConfinedStorage.outside(location);
            }
        });
    }

    private ClaimedFolders assign(Catalog catalog, TableName name, FolderRequest request) {
        try {
            return folderAssignment.assign(catalog, request);
        } catch (LocationRefusedException e) {
            // Of two clients that create one table in one place, the slower should hear that it exists.
            if (request.pointer() == null && catalog.findTable(name).isPresent()) {
                throw new AlreadyExistsException(
                        ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS, "Table already exists: " + name);
            }
            throw e;
        }
    }

    /** A version that is not stored yet is known by the folder that its commit was allowed to write to. */
    private static String pointerOf(TableMetadata table) {
        String file = table.fileLocation();
        return file != null ? file : Location.child(TableFolders.of(table).metadataFolder(), "next");
    }

    private static boolean isDirectlyIn(String folder, String file) {
        return file.equals(Location.child(folder, Location.fileName(file)))
                && CanonicalPath.parse(file).isPresent();
    }

    /** The catalog then deletes what the table's log of metadata files names. */
    private static boolean deletesOldMetadata(TableMetadata base, Commit commit) {
        String name = TableProperties.DELETE_OLD_METADATA.name();
        String value = base.properties().get(name);
        for (Update update : commit.updates()) {
            if (update instanceof Update.SetProperties set && set.properties().containsKey(name)) {
                value = set.properties().get(name);
            } else if (update instanceof Update.RemoveProperties remove
                    && remove.names().contains(name)) {
                value = null;
            }
        }
        return "true".equalsIgnoreCase(value);
    }

    private static boolean isMadeUp(Catalog catalog, TableName name, TableFolders layout, Commit commit) {
        return catalog instanceof JdbcCatalog
                && commit.updatesOf(Update.AssignUuid.class).anyMatch(assign -> {
                    try {
                        return layout.location().equals(catalog.newLocation(name, UUID.fromString(assign.uuid())));
                    } catch (IllegalArgumentException noUuid) {
                        return false;
                    }
                });
    }
}
