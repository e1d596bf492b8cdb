package dev.serac.core.internal.catalog;

import dev.serac.core.internal.storage.Storage;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The port to a catalog: it names tables and views, and swaps their metadata atomically. Names are exact here. Thread-safe. */
public interface Catalog {
    String name();

    Storage storage();

    /** Refuses work on a catalog that can only be read, before that work writes or deletes any file. */
    default void requireWritable() {}

    /** The storage for one table's files. A server narrows it to that table's folders. */
    default Storage storageOf(TableName table) {
        return storage();
    }

    /** The tables that may share files with this catalog's. */
    default TableDirectory directory() {
        return new ListedTables(this);
    }

    /** The namespaces directly in a parent; the empty list is the root. */
    List<List<String>> listNamespaces(List<String> parent);

    boolean namespaceExists(List<String> namespace);

    void createNamespace(List<String> namespace, Map<String, String> properties);

    Map<String, String> namespaceProperties(List<String> namespace);

    void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset);

    /** Refuses a namespace that is not empty. */
    void dropNamespace(List<String> namespace);

    List<TableName> listTables(List<String> namespace);

    Optional<TableMetadata> findTable(TableName name);

    /** A location that no other table has had. */
    String newLocation(TableName name, UUID id);

    /**
     * Applies all of the commits or none, and gives the tables' new metadata.
     *
     * @throws StaleCommitException when nothing changed because a requirement failed or another commit came first
     * @throws CommitUnknownException when the commits may have landed; any other {@link SeracException} means that they did not
     */
    Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits);

    /**
     * The same, while files that the commits name are still being synced.
     *
     * @param awaitFiles returns once they are durable. No pointer moves before that, nor at all if it fails
     */
    default Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits, Runnable awaitFiles) {
        awaitFiles.run();
        return commit(commits);
    }

    TableMetadata registerTable(TableName name, String metadataFile);

    /** Removes the name, and leaves the files. */
    void dropTable(TableName name);

    void renameTable(TableName from, TableName to);

    List<TableName> listViews(List<String> namespace);

    Optional<ViewMetadata> findView(TableName name);

    /** Creates a view or, when allowed to, gives an existing one a new version. */
    void saveView(TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace);

    void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset);

    void dropView(TableName name);

    void renameView(TableName from, TableName to);
}
