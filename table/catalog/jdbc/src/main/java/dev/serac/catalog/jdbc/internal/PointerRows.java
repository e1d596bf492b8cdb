package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.StaleCommitException;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that point from the names of one catalog's tables, or of its views, to their metadata files. Writes run within a transaction, and each holds its own condition, since other engines do not take our lock. */
final class PointerRows {
    private static final String NAME = "catalog_name = ? AND table_namespace = ? AND table_name = ?";
    private static final String NAMED = " WHERE " + NAME;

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
        if (!NamespaceRows.isStorable(namespace)) {
            return List.of();
        }
        return database
                .query(
                        "SELECT table_name FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?"
                                + ofType(),
                        catalog,
                        NamespaceRows.key(namespace))
                .stream()
                .map(row -> row.get(0))
                .sorted()
                .map(name -> new TableName(namespace, name))
                .toList();
    }

    Optional<String> find(TableName name) {
        if (!NamespaceRows.isStorable(name.namespace())) {
            return Optional.empty();
        }
        return database.query("SELECT metadata_location FROM iceberg_tables" + NAMED + ofType(), key(name)).stream()
                .findFirst()
                .map(row -> row.get(0));
    }

    /** Compare and swap: {@code expected} is null for a new name. */
    void swap(TableName name, @Nullable String expected, String location) {
        int changed = expected == null
                ? insert(name, location)
                : database.update(
                        "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ? WHERE metadata_location = ? AND "
                                + NAME,
                        key(name, location, expected, expected));
        if (changed == 0) {
            if (expected == null && find(name).isEmpty()) {
                requireFree(name);
            }
            throw new StaleCommitException("another commit to " + name + " came first");
        }
        if (expected == null) {
            new GrantRows(database, catalog).forgetLeftovers(name);
        }
    }

    void rename(TableName from, TableName to) {
        if (find(from).isEmpty()) {
            throw unknown(from);
        }
        requireFree(to);
        change(
                "UPDATE iceberg_tables SET table_namespace = ?, table_name = ?",
                from,
                NamespaceRows.key(to.namespace()),
                to.name());
        new GrantRows(database, catalog).follow(from, to);
    }

    void delete(TableName name) {
        change("DELETE FROM iceberg_tables", name);
        new GrantRows(database, catalog).forget(name.namespace(), name.name());
    }

    void requireFree(TableName name) {
        requireNamed(name);
        database.query("SELECT " + typeExpression() + " FROM iceberg_tables" + NAMED, key(name))
                .forEach(row -> {
                    throw new AlreadyExistsException(
                            isOfViews() ? ErrorCode.VIEW_ALREADY_EXISTS : ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS,
                            "The " + row.get(0).toLowerCase(Locale.ROOT) + " " + name + " exists already.");
                });
    }

    private int insert(TableName name, String location) {
        requireNamed(name);
        boolean typed = database.hasTypes();
        return database.update(
                "INSERT INTO iceberg_tables (metadata_location, catalog_name, table_namespace, table_name"
                        + (typed ? ", iceberg_type) VALUES (?, ?, ?, ?, '" + type + "')" : ") VALUES (?, ?, ?, ?)")
                        + " ON CONFLICT DO NOTHING",
                key(name, location));
    }

    private void change(String sql, TableName name, String... values) {
        if (!NamespaceRows.isStorable(name.namespace())
                || database.update(sql + NAMED + ofType(), key(name, values)) == 0) {
            throw unknown(name);
        }
    }

    private static void requireNamed(TableName name) {
        if (name.name().isEmpty()) {
            throw new InvalidInputException("A table or view needs a name.");
        }
    }

    private NotFoundException unknown(TableName name) {
        return Names.unknown(
                isOfViews() ? ErrorCode.VIEW_NOT_FOUND : ErrorCode.TABLE_OR_VIEW_NOT_FOUND,
                type.toLowerCase(Locale.ROOT),
                name.toString(),
                list(name.namespace()).stream().map(TableName::toString).toList());
    }

    private boolean isOfViews() {
        return type.equals("VIEW");
    }

    private String ofType() {
        return " AND " + typeExpression() + " = '" + type + "'";
    }

    private String typeExpression() {
        return database.hasTypes() ? "COALESCE(iceberg_type, 'TABLE')" : "'TABLE'";
    }

    private Object[] key(TableName name, String... before) {
        return Stream.concat(Stream.of(before), Stream.of(catalog, NamespaceRows.key(name.namespace()), name.name()))
                .toArray();
    }
}
