package dev.serac.explorer.internal.console;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The part of a catalog that a caller may read. What the caller may not is absent, and nothing can be changed. */
public class VisibleCatalog implements Catalog {
    final Catalog whole;
    final Caller caller;

    public VisibleCatalog(Catalog whole, Caller caller) {
        this.whole = whole;
        this.caller = caller;
    }

    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public void requireWritable() {
        whole.requireWritable();
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        return sees(parent)
                ? whole.listNamespaces(parent).stream().filter(this::sees).toList()
                : List.of();
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return sees(namespace) && whole.namespaceExists(namespace);
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        caller.require(Level.READ, Resource.ofNamespace(name(), namespace));
        return whole.namespaceProperties(namespace);
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        return sees(namespace)
                ? whole.listTables(namespace).stream().filter(this::mayRead).toList()
                : List.of();
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return sees(namespace)
                ? whole.listViews(namespace).stream().filter(this::mayRead).toList()
                : List.of();
    }

    @Override
    public Optional<TableMetadata> findTable(TableName name) {
        return mayRead(name) ? whole.findTable(name) : Optional.empty();
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return mayRead(name) ? whole.findView(name) : Optional.empty();
    }

    @Override
    public Storage storage() {
        throw refusal("files that belong to no table");
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        throw refusal("commits");
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        throw refusal("changes to namespaces");
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        throw refusal("changes to namespaces");
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        throw refusal("changes to namespaces");
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        throw refusal("new tables");
    }

    @Override
    public TableMetadata registerTable(TableName name, String metadataFile) {
        throw refusal("new tables");
    }

    @Override
    public void dropTable(TableName name) {
        throw refusal("dropping tables");
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        throw refusal("renaming tables");
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        throw refusal("changes to views");
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        throw refusal("changes to views");
    }

    @Override
    public void dropView(TableName name) {
        throw refusal("changes to views");
    }

    @Override
    public void renameView(TableName from, TableName to) {
        throw refusal("changes to views");
    }

    private boolean sees(List<String> namespace) {
        return caller.sees(Resource.ofNamespace(name(), namespace));
    }

    private boolean mayRead(TableName table) {
        return caller.may(Level.READ, Resource.ofTable(name(), table));
    }

    private static UnsupportedFeatureException refusal(String what) {
        return new UnsupportedFeatureException("The console does not allow " + what + ".");
    }
}
