package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** A real catalog behind a line on which a test loses, delays or replaces the answers to commits and loads. */
public final class UnreliableCatalog implements Catalog {
    private final Catalog real;
    private final CommitBench.Swap swap;
    private final Function<TableName, Optional<TableMetadata>> find;
    private int calls;

    public UnreliableCatalog(Catalog real, CommitBench.Swap swap, Function<TableName, Optional<TableMetadata>> find) {
        this.real = real;
        this.swap = swap;
        this.find = find;
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        return swap.run(++calls, () -> real.commit(commits));
    }

    @Override
    public Optional<TableMetadata> findTable(TableName name) {
        return find.apply(name);
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public Storage storage() {
        return real.storage();
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        return real.listNamespaces(parent);
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return real.namespaceExists(namespace);
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        real.createNamespace(namespace, properties);
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return real.namespaceProperties(namespace);
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        real.updateNamespace(namespace, set, unset);
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        real.dropNamespace(namespace);
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        return real.listTables(namespace);
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        return real.newLocation(name, id);
    }

    @Override
    public TableMetadata registerTable(TableName name, String metadataFile) {
        return real.registerTable(name, metadataFile);
    }

    @Override
    public void dropTable(TableName name) {
        real.dropTable(name);
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        real.renameTable(from, to);
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return real.listViews(namespace);
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return real.findView(name);
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        real.saveView(name, definition, properties, replace);
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        real.updateViewProperties(name, set, unset);
    }

    @Override
    public void dropView(TableName name) {
        real.dropView(name);
    }

    @Override
    public void renameView(TableName from, TableName to) {
        real.renameView(from, to);
    }
}
