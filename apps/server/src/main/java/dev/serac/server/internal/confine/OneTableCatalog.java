package dev.serac.server.internal.confine;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.CommitConflictException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.server.internal.access.Lifecycle;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Resource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A catalog that changes only one table, and whose storage reaches only that table's files. It shows all names. */
final class OneTableCatalog implements Catalog {
    private final Catalog catalog;
    private final TableMetadata table;
    private final Storage storage;
    private final Confinement confinement;
    private final Lifecycle lifecycle;

    OneTableCatalog(Catalog catalog, TableMetadata table, Confinement confinement, Lifecycle lifecycle) {
        this.catalog = catalog;
        this.table = table;
        this.storage = confinement.storageOf(catalog, table);
        this.confinement = confinement;
        this.lifecycle = lifecycle;
    }

    @Override
    public String name() {
        return catalog.name();
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public TableDirectory directory() {
        return catalog.directory().readingThrough(other -> confinement.storageForManifestsOf(catalog, other));
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        commits.forEach(
                (name, commit) -> confinement.checkCommit(Caller.NOBODY, catalog, name, requireOurs(name), commit));
        return catalog.commit(commits);
    }

    @Override
    public void dropTable(TableName name) {
        requireOurs(name);
        lifecycle.drop(Resource.ofTable(catalog.name(), name), () -> catalog.dropTable(name));
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        return catalog.listNamespaces(parent);
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return catalog.namespaceExists(namespace);
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return catalog.namespaceProperties(namespace);
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        return catalog.listTables(namespace);
    }

    @Override
    public Optional<TableMetadata> findTable(TableName name) {
        return catalog.findTable(name);
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return catalog.listViews(namespace);
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return catalog.findView(name);
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        throw refused();
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        throw refused();
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        throw refused();
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        throw refused();
    }

    @Override
    public TableMetadata registerTable(TableName name, String metadataFile) {
        throw refused();
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        throw refused();
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        throw refused();
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        throw refused();
    }

    @Override
    public void dropView(TableName name) {
        throw refused();
    }

    @Override
    public void renameView(TableName from, TableName to) {
        throw refused();
    }

    private TableMetadata requireOurs(TableName name) {
        return catalog.findTable(name)
                .filter(found -> Objects.equals(found.uuid(), table.uuid()))
                .orElseThrow(() -> new CommitConflictException(
                        name + " is no longer the table that this work began on. Nothing was changed."));
    }

    private static UnsupportedFeatureException refused() {
        return new UnsupportedFeatureException("The server's work on a table changes that table alone.");
    }
}
