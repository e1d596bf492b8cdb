package dev.serac.catalog.jdbc.internal;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The namespaces of one catalog. One exists when it has a property row, a table or view, or a namespace within it. */
final class NamespaceRows {
    /** The property that Apache Iceberg stores so that a namespace without others has a row. */
    private static final String MARKER = "exists";

    private final CatalogDatabase database;
    private final String catalog;

    NamespaceRows(CatalogDatabase database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    static String key(List<String> namespace) {
        return String.join(".", namespace);
    }

    /** The key joins the levels with dots, so a level with a dot would stand for another namespace. */
    static boolean isStorable(List<String> namespace) {
        return namespace.stream().noneMatch(level -> level.contains("."));
    }

    List<List<String>> childrenOf(List<String> parent) {
        return all().filter(other -> other.size() > parent.size()
                        && other.subList(0, parent.size()).equals(parent))
                .map(other -> other.subList(0, parent.size() + 1))
                .distinct()
                .toList();
    }

    boolean exists(List<String> namespace) {
        return !namespace.isEmpty()
                && isStorable(namespace)
                && (hasOwnRow(namespace)
                        || childrenOf(namespace.subList(0, namespace.size() - 1))
                                .contains(namespace));
    }

    void require(List<String> namespace) {
        if (!exists(namespace)) {
            throw Names.unknown(
                    ErrorCode.SCHEMA_NOT_FOUND,
                    "namespace",
                    key(namespace),
                    all().map(NamespaceRows::key).toList());
        }
    }

    Map<String, String> properties(List<String> namespace) {
        require(namespace);
        Map<String, String> properties = new TreeMap<>();
        database.query(
                        "SELECT property_key, property_value FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                        catalog,
                        key(namespace))
                .forEach(row -> properties.put(row.get(0), row.get(1)));
        properties.remove(MARKER);
        return properties;
    }

    /** Within a transaction. It also makes the namespace exist in its own right. */
    void write(List<String> namespace, Map<String, String> set, Set<String> unset) {
        if (namespace.isEmpty() || namespace.contains("") || !isStorable(namespace)) {
            throw new InvalidInputException(
                    "This catalog needs a namespace whose parts are not empty and have no dot, not " + namespace + ".");
        }
        unset.forEach(name -> database.update(
                "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ? AND property_key = ?",
                catalog,
                key(namespace),
                name));
        Map<String, String> rows = new LinkedHashMap<>(set);
        rows.put(MARKER, "true");
        rows.forEach((name, value) -> database.update(
                "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) VALUES (?, ?, ?, ?)"
                        + " ON CONFLICT (catalog_name, namespace, property_key) DO UPDATE SET property_value = excluded.property_value",
                catalog,
                key(namespace),
                name,
                value));
    }

    void delete(List<String> namespace) {
        database.update(
                "DELETE FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                catalog,
                key(namespace));
        new GrantRows(database, catalog).forget(namespace, "");
    }

    private boolean hasOwnRow(List<String> namespace) {
        return !database.query(
                        "SELECT 1 FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ? LIMIT 1",
                        catalog,
                        key(namespace))
                .isEmpty();
    }

    private Stream<List<String>> all() {
        return database
                .query(
                        "SELECT table_namespace FROM iceberg_tables WHERE catalog_name = ? UNION SELECT namespace FROM iceberg_namespace_properties WHERE catalog_name = ?",
                        catalog,
                        catalog)
                .stream()
                .map(row -> row.get(0))
                .filter(key -> !key.isEmpty())
                .sorted()
                .map(key -> List.of(key.split("\\.", -1)));
    }
}
