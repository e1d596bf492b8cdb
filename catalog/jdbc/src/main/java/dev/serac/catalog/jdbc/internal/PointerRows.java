package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that point from the names of one catalog's tables, or of its views, to their metadata files. Writes run within a transaction. */
final class PointerRows {
    private static final String NAMED = " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";

    private final CatalogDatabase database;
    private final String catalog;
    private final String type;

    /** @param type TABLE or VIEW */
    PointerRows(CatalogDatabase database, String catalog, String type) {
        this.database = database;
        this.catalog = catalog;
        this.type = type;
    }

    List<TableName> list(List<String> namespace) {
        return database
                .query(
                        "SELECT table_name FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?"
                                + ofType() + " ORDER BY 1",
                        catalog,
                        NamespaceRows.key(namespace))
                .stream()
                .map(row -> new TableName(namespace, row.get(0)))
                .toList();
    }

    Optional<String> find(TableName name) {
        return database.query("SELECT metadata_location FROM iceberg_tables" + NAMED + ofType(), key(name)).stream()
                .findFirst()
                .map(row -> row.get(0));
    }

    /** Compare and swap: {@code expected} is null for a new name. */
    void swap(TableName name, @Nullable String expected, String location) {
        if (!Objects.equals(expected, find(name).orElse(null))) {
            throw new StaleCommitException("another commit to " + name + " came first");
        }
        if (expected == null) {
            requireFree(name);
            database.update(
                    "INSERT INTO iceberg_tables (metadata_location, iceberg_type, catalog_name, table_namespace, table_name) VALUES (?, ?, ?, ?, ?)",
                    key(name, location, type));
        } else {
            database.update(
                    "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ?" + NAMED,
                    key(name, location, expected));
        }
    }

    void rename(TableName from, TableName to) {
        require(from);
        requireFree(to);
        database.update(
                "UPDATE iceberg_tables SET table_namespace = ?, table_name = ?" + NAMED,
                key(from, NamespaceRows.key(to.namespace()), to.name()));
    }

    void delete(TableName name) {
        require(name);
        database.update("DELETE FROM iceberg_tables" + NAMED, key(name));
    }

    void requireFree(TableName name) {
        if (name.name().isEmpty()) {
            throw new InvalidInputException("A table or view needs a name.");
        }
        database.query("SELECT " + database.typeExpression() + " FROM iceberg_tables" + NAMED, key(name))
                .forEach(row -> {
                    throw new AlreadyExistsException(
                            "The " + row.get(0).toLowerCase(Locale.ROOT) + " " + name + " exists already.");
                });
    }

    private void require(TableName name) {
        if (find(name).isEmpty()) {
            throw Names.unknown(
                    type.toLowerCase(Locale.ROOT),
                    name.toString(),
                    list(name.namespace()).stream().map(TableName::toString).toList());
        }
    }

    private String ofType() {
        return " AND " + database.typeExpression() + " = '" + type + "'";
    }

    private String[] key(TableName name, String... before) {
        return Stream.concat(Stream.of(before), Stream.of(catalog, NamespaceRows.key(name.namespace()), name.name()))
                .toArray(String[]::new);
    }
}
