package dev.serac.core.internal.catalog;

import dev.serac.core.internal.storage.Storage;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The tables that a catalog lists and lets us load. Folder usages are remembered in memory. */
public final class ListedTables implements TableDirectory {
    private final Catalog catalog;
    private final Map<String, FolderUsage> known;
    private final Function<TableMetadata, Storage> storages;

    public ListedTables(Catalog catalog) {
        this(catalog, new ConcurrentHashMap<>(), table -> catalog.storage());
    }

    private ListedTables(Catalog catalog, Map<String, FolderUsage> known, Function<TableMetadata, Storage> storages) {
        this.catalog = catalog;
        this.known = known;
        this.storages = storages;
    }

    @Override
    public List<Entry> tables() {
        List<Entry> entries = new ArrayList<>();
        addBelow(List.of(), entries);
        return entries;
    }

    @Override
    public Optional<TableMetadata> read(Entry entry) {
        try {
            return Optional.ofNullable(entry.name()).flatMap(catalog::findTable);
        } catch (StorageException e) {
            Forbidden.rethrowOthers(e);
            return Optional.empty();
        }
    }

    @Override
    public Storage storageOf(TableMetadata table) {
        return storages.apply(table);
    }

    @Override
    public TableDirectory readingThrough(Function<TableMetadata, Storage> others) {
        return new ListedTables(catalog, known, others);
    }

    @Override
    public void remember(Map<String, FolderUsage> usages) {
        known.putAll(usages);
    }

    private void addBelow(List<String> parent, List<Entry> entries) {
        for (List<String> namespace : Forbidden.orNothing(() -> catalog.listNamespaces(parent))) {
            for (TableName name : Forbidden.orNothing(() -> catalog.listTables(namespace))) {
                String key = Json.write(List.of(namespace, name.name()));
                entries.add(new Entry(key, name.toString(), name, null, known.get(key)));
            }
            addBelow(namespace, entries);
        }
    }
}
