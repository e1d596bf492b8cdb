package dev.serac.catalog.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.owner.PointerMoves;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One catalog of a {@link CatalogDatabase}. A commit writes a new metadata file, and then swaps the pointer to it. */
public final class JdbcCatalog implements Catalog {
    private static final int CACHED_TABLES = 32;
    /** Commits to several tables cannot deadlock while all take their rows in one order. */
    public static final Comparator<TableName> LOCK_ORDER =
            Comparator.comparing(TableName::toString).thenComparing(TableName::name);

    private final String name;
    private final CatalogDatabase database;
    private final String warehouse;
    private final WarehouseStorage storage;
    private final Environment environment;
    private final NamespaceRows namespaces;
    private final PointerRows tables;
    private final PointerRows views;
    private final TableDirectory directory;
    private final PointerMoves moves;
    /** Metadata files never change, so the last one read of a table serves while the pointer stays. */
    private final Map<TableName, TableMetadata> lastRead = new ConcurrentHashMap<>();

    public JdbcCatalog(
            String name, CatalogDatabase database, String warehouse, Storage storage, Environment environment) {
        this(name, name, database, warehouse, storage, environment);
    }

    /** @param storedName the {@code catalog_name} of its rows */
    public JdbcCatalog(
            String name,
            String storedName,
            CatalogDatabase database,
            String warehouse,
            Storage storage,
            Environment environment) {
        this.name = name;
        this.database = database;
        this.warehouse = warehouse;
        this.storage = new WarehouseStorage(storage, database.home().orElse(null), warehouse);
        this.environment = environment;
        this.namespaces = new NamespaceRows(database, storedName);
        this.tables = new PointerRows(database, storedName, "TABLE");
        this.views = new PointerRows(database, storedName, "VIEW");
        this.directory = new DatabaseTables(database, storedName, this.storage, table -> storage(), environment);
        this.moves = new PointerMoves(directory, environment);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    /** False for a folder that is another warehouse's, where {@link #storage} changes nothing. */
    public boolean mayWriteTo(String folder) {
        return storage.refusal(folder).isEmpty();
    }

    /** Whether the table lies in another warehouse, or this one is a copy that has not been relocated. */
    public boolean isForeign(TableName table) {
        return database.home().flatMap(DatabaseLocation::origin).isPresent()
                || tables.find(table).filter(file -> !mayWriteTo(file)).isPresent();
    }

    @Override
    public TableDirectory directory() {
        return directory;
    }

    public CatalogDatabase database() {
        return database;
    }

    /** The catalog whose rows in this database have that name, with this one's settings. */
    public JdbcCatalog sibling(String storedName) {
        return new JdbcCatalog(storedName, database, warehouse, storage.unguarded(), environment);
    }

    public Pointers tablePointers() {
        return new Pointers(tables);
    }

    public Pointers viewPointers() {
        return new Pointers(views);
    }

    /** Where new tables go. */
    public String warehouse() {
        return warehouse;
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        return namespaces.childrenOf(parent);
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return namespaces.exists(namespace);
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        database.transaction(() -> {
            if (namespaces.exists(namespace)) {
                throw new AlreadyExistsException(
                        ErrorCode.SCHEMA_ALREADY_EXISTS,
                        "The namespace " + NamespaceRows.key(namespace) + " exists already.");
            }
            namespaces.write(namespace, properties, Set.of());
        });
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return namespaces.properties(namespace);
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        database.transaction(() -> {
            namespaces.require(namespace);
            namespaces.write(namespace, set, unset);
        });
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        database.transaction(() -> {
            namespaces.require(namespace);
            Stream.of(
                            tables.list(namespace),
                            views.list(namespace),
                            namespaces.childrenOf(namespace).stream()
                                    .map(NamespaceRows::key)
                                    .toList())
                    .flatMap(List::stream)
                    .findFirst()
                    .ifPresent(member -> {
                        throw new InvalidInputException(
                                ErrorCode.SCHEMA_NOT_EMPTY,
                                "The namespace " + NamespaceRows.key(namespace) + " is not empty: it holds " + member
                                        + ". Drop what is in it first.");
                    });
            namespaces.delete(namespace);
        });
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        announceOrigin();
        return tables.list(namespace);
    }

    @Override
    public Optional<TableMetadata> findTable(TableName table) {
        announceOrigin();
        return tables.find(table).map(location -> {
            TableMetadata cached = lastRead.get(table);
            if (cached != null && location.equals(cached.fileLocation())) {
                return cached;
            }
            try {
                return remember(table, MetadataReader.read(storage.read(location), location));
            } catch (NotFoundException e) {
                // Later commits may have removed the file since the pointer was read.
                if (tables.find(table).equals(Optional.of(location))) {
                    throw missing(location, e);
                }
                return findTable(table).orElse(null);
            }
        });
    }

    @Override
    public String newLocation(TableName table, UUID id) {
        String own = namespaces.exists(table.namespace())
                ? namespaces.properties(table.namespace()).get("location")
                : null;
        String folder = own != null
                ? own
                : Location.child(
                        warehouse,
                        table.namespace().stream()
                                .map(TableLocations::folderName)
                                .collect(joining("/")));
        return Location.child(folder, TableLocations.folderName(table.name(), id));
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        return commit(commits, () -> {});
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits, Runnable awaitFiles) {
        Map<TableName, TableMetadata> bases = new HashMap<>();
        Map<TableName, TableMetadata> results = new LinkedHashMap<>();
        List<String> written = new ArrayList<>();
        swapOrDiscard(written, () -> {
            commits.forEach((table, commit) -> {
                TableMetadata base = findTable(table).orElse(null);
                TableMetadata next = commit.applyTo(base, environment.nowMs());
                String location = new TableLocations(next).nextVersionFile(fileOf(base), environment.newId());
                byte[] json = MetadataWriter.toBytes(next);
                storage.create(location, location.endsWith(".gz.metadata.json") ? Compression.gzip(json) : json);
                written.add(location);
                bases.put(table, base);
                results.put(table, next.storedAt(location));
            });
            awaitFiles.run();
            Runnable swaps = () -> results.entrySet().stream()
                    .sorted(Map.Entry.comparingByKey(LOCK_ORDER))
                    .forEach(next -> point(
                            tables,
                            next.getKey(),
                            fileOf(bases.get(next.getKey())),
                            requireNonNull(next.getValue().fileLocation())));
            // A new name must not slip into a namespace that is being dropped. Other commits need not wait for each
            // other.
            if (bases.containsValue(null)) {
                database.transaction(swaps);
            } else {
                database.concurrentTransaction(swaps);
            }
        });
        results.forEach((table, next) -> removeOldMetadata(table, bases.get(table), remember(table, next)));
        return results;
    }

    @Override
    public TableMetadata registerTable(TableName table, String metadataFile) {
        TableMetadata metadata = MetadataReader.read(storage.read(metadataFile), metadataFile);
        try {
            moves.register(
                    table,
                    metadata,
                    storage,
                    () -> database.transaction(() -> point(tables, table, null, metadataFile)));
        } catch (StaleCommitException taken) {
            throw new AlreadyExistsException(
                    ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS, "The table " + table + " exists already.");
        }
        return metadata;
    }

    @Override
    public void dropTable(TableName table) {
        database.transaction(() -> tables.delete(table));
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        rename(tables, from, to);
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return views.list(namespace);
    }

    @Override
    public Optional<ViewMetadata> findView(TableName view) {
        announceOrigin();
        return views.find(view).map(location -> {
            try {
                return ViewMetadata.read(storage.read(location), location);
            } catch (NotFoundException e) {
                throw missing(location, e);
            }
        });
    }

    @Override
    public void saveView(
            TableName view, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        ViewMetadata old = replace ? findView(view).orElse(null) : null;
        if (old == null) {
            views.requireFree(view);
        }
        UUID id = environment.newId();
        String chosen = properties.get("location");
        String folder =
                old != null ? old.location() : chosen != null ? Location.fromUser(chosen) : newLocation(view, id);
        String json = old == null
                ? ViewMetadata.create(id.toString(), folder, definition, properties, environment.nowMs())
                : old.replace(definition, properties, environment.nowMs());
        commitView(view, folder, old == null ? null : old.fileLocation(), json);
    }

    @Override
    public void updateViewProperties(TableName view, Map<String, String> set, Set<String> unset) {
        ViewMetadata old = findView(view)
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.VIEW_NOT_FOUND,
                        "view",
                        view.toString(),
                        listViews(view.namespace()).stream()
                                .map(TableName::toString)
                                .toList()));
        commitView(view, old.location(), old.fileLocation(), old.withProperties(set, unset));
    }

    private void commitView(TableName view, String folder, @Nullable String previous, String json) {
        database.ensureTypes();
        String location =
                Location.child(folder, "metadata/" + TableLocations.versionName(previous, environment.newId(), false));
        storage.create(location, json.getBytes(UTF_8));
        try {
            swapOrDiscard(List.of(location), () -> database.transaction(() -> point(views, view, previous, location)));
        } catch (StaleCommitException e) {
            throw new CommitConflictException("Another writer changed the view " + view
                    + " at the same time. Nothing was changed; run it again.");
        }
    }

    @Override
    public void dropView(TableName view) {
        database.transaction(() -> views.delete(view));
    }

    @Override
    public void renameView(TableName from, TableName to) {
        rename(views, from, to);
    }

    private void announceOrigin() {
        database.home().ifPresent(home -> home.announce(environment.notices()));
    }

    private NotFoundException missing(String metadataFile, NotFoundException failure) {
        return database.home()
                .flatMap(home -> home.explainMissing(metadataFile))
                .map(reason -> new NotFoundException(failure.code(), failure.getMessage() + " " + reason, failure))
                .orElse(failure);
    }

    private void point(PointerRows rows, TableName key, @Nullable String expected, String location) {
        if (expected == null) {
            if (!namespaces.exists(key.namespace())) {
                environment
                        .notices()
                        .accept("Created the namespace " + name + "." + NamespaceRows.key(key.namespace()) + ".");
            }
            namespaces.write(key.namespace(), Map.of(), Set.of());
        }
        rows.swap(key, expected, location);
    }

    private void rename(PointerRows rows, TableName from, TableName to) {
        database.transaction(() -> {
            namespaces.require(to.namespace());
            rows.rename(from, to);
        });
    }

    private void swapOrDiscard(List<String> written, Runnable swap) {
        try {
            swap.run();
        } catch (StaleCommitException | SeracException refused) {
            if (!(refused instanceof CommitUnknownException)) {
                Cleanup.discard(storage, environment, written);
            }
            throw refused;
        }
    }

    private void removeOldMetadata(TableName table, @Nullable TableMetadata base, TableMetadata next) {
        Collection<String> dropped = moves.committed(table, base, next);
        if (!dropped.isEmpty()) {
            Cleanup.discard(storage, environment, dropped);
        }
    }

    private TableMetadata remember(TableName table, TableMetadata metadata) {
        if (lastRead.size() >= CACHED_TABLES) {
            lastRead.clear();
        }
        lastRead.put(table, metadata);
        return metadata;
    }

    private static @Nullable String fileOf(@Nullable TableMetadata metadata) {
        return metadata == null ? null : metadata.fileLocation();
    }
}
