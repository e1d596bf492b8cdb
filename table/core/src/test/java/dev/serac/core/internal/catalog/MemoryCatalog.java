package dev.serac.core.internal.catalog;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Tables whose pointers are in memory, and whose metadata files are real. A namespace is there while it has a table. */
public final class MemoryCatalog implements Catalog {
    private final Map<TableName, TableMetadata> tables = new LinkedHashMap<>();
    private final String warehouse;
    private final Storage storage;
    private final Environment environment;

    public MemoryCatalog(String warehouse, Storage storage, Environment environment) {
        this.warehouse = warehouse;
        this.storage = storage;
        this.environment = environment;
    }

    @Override
    public synchronized Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        Map<TableName, TableMetadata> results = new LinkedHashMap<>();
        commits.forEach((name, commit) -> results.put(name, commit.applyTo(tables.get(name), environment.nowMs())));
        results.replaceAll((name, next) -> {
            String previous = findTable(name).map(TableMetadata::fileLocation).orElse(null);
            String file = new TableLocations(next).nextVersionFile(previous, environment.newId());
            storage.create(file, MetadataWriter.toBytes(next));
            return next.storedAt(file);
        });
        tables.putAll(results);
        return results;
    }

    @Override
    public synchronized TableMetadata registerTable(TableName name, String metadataFile) {
        tables.put(name, MetadataReader.read(storage.read(metadataFile), metadataFile));
        return tables.get(name);
    }

    @Override
    public synchronized Optional<TableMetadata> findTable(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public synchronized List<TableName> listTables(List<String> namespace) {
        return tables.keySet().stream()
                .filter(name -> name.namespace().equals(namespace))
                .toList();
    }

    @Override
    public synchronized List<List<String>> listNamespaces(List<String> parent) {
        return tables.keySet().stream()
                .map(TableName::namespace)
                .filter(namespace -> namespace.subList(0, namespace.size() - 1).equals(parent))
                .distinct()
                .toList();
    }

    @Override
    public synchronized void dropTable(TableName name) {
        tables.remove(name);
    }

    @Override
    public String name() {
        return "local";
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        return Location.child(warehouse, TableLocations.folderName(name.name(), id));
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return !listTables(namespace).isEmpty();
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return Map.of();
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return List.of();
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return Optional.empty();
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void dropView(TableName name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void renameView(TableName from, TableName to) {
        throw new UnsupportedOperationException();
    }
}
