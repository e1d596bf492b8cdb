package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitConflictException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The paths that a database holds for all its catalogs, for a relocation to change. */
public record StoredPaths(CatalogDatabase database) {
    private static final String FOLDER_USAGE = "serac_folder_usage";
    /** The servers' claims, and the folders that tables have had. */
    private static final List<String> WITH_FOLDERS = List.of("serac_folders", "serac_arrivals");

    /** @param catalog the name in its rows */
    public record Entry(String catalog, TableName name, boolean isView, String metadataFile) {
        @Override
        public String toString() {
            return catalog + "." + name;
        }
    }

    /** A namespace that has a row or a member. */
    public record Namespace(String catalog, List<String> levels) {}

    /** Every table and view. */
    public List<Entry> entries() {
        return database
                .query("SELECT catalog_name, table_namespace, table_name, "
                        + (database.hasTypes() ? "iceberg_type" : "''")
                        + ", metadata_location FROM iceberg_tables ORDER BY 1, 2, 3")
                .stream()
                .map(row -> new Entry(
                        row.get(0),
                        new TableName(levels(row.get(1)), row.get(2)),
                        row.get(3).equals("VIEW"),
                        row.get(4)))
                .toList();
    }

    public List<Namespace> namespaces() {
        return database
                .query("SELECT catalog_name, table_namespace FROM iceberg_tables"
                        + " UNION SELECT catalog_name, namespace FROM iceberg_namespace_properties")
                .stream()
                .filter(row -> !row.get(1).isEmpty())
                .map(row -> new Namespace(row.get(0), levels(row.get(1))))
                .toList();
    }

    /** Compare and swap. */
    public void repoint(Entry entry, String metadataFile) {
        database.transaction(() -> {
            int changed = database.update(
                    "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = NULL"
                            + " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ? AND metadata_location = ?",
                    metadataFile,
                    entry.catalog,
                    NamespaceRows.key(entry.name.namespace()),
                    entry.name.name(),
                    entry.metadataFile);
            if (changed == 0) {
                throw new CommitConflictException("Another writer changed " + entry + " meanwhile. Run it again.");
            }
            // What is known of where a table's snapshots have files no longer holds, and is found out again.
            if (database.hasTable(FOLDER_USAGE)) {
                database.update("DELETE FROM " + FOLDER_USAGE);
            }
        });
    }

    /** Renames the folders that are on record as tables' own. The record of one that gets no name is dropped. */
    public void moveFolders(Function<String, Optional<String>> move) {
        for (String table : WITH_FOLDERS.stream().filter(database::hasTable).toList()) {
            for (List<String> row : database.query("SELECT DISTINCT folder FROM " + table)) {
                String folder = row.get(0);
                move.apply(folder)
                        .ifPresentOrElse(
                                moved -> database.update(
                                        "UPDATE OR REPLACE " + table + " SET folder = ? WHERE folder = ?",
                                        moved,
                                        folder),
                                () -> database.update("DELETE FROM " + table + " WHERE folder = ?", folder));
            }
        }
    }

    private static List<String> levels(String namespace) {
        return namespace.isEmpty() ? List.of() : List.of(namespace.split("\\.", -1));
    }
}
