package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.catalog.TableName;
import java.util.List;

/**
 * Keeps a server's grants with what they were given on, whether or not a drop or rename comes through a server. A grant that
 * stayed on a free name would open the next table of that name. Each method belongs in the transaction of the change.
 */
record GrantRows(CatalogDatabase database, String catalog) {
    private static final String ON = " WHERE catalog_name = ? AND namespace = ? AND table_name = ?";
    private static final String SEPARATOR = "\u001f";

    /** @param name of a table or view; empty for the namespace itself */
    void forget(List<String> namespace, String name) {
        if (mayHaveGrants(namespace)) {
            change("DELETE FROM serac_grants" + ON, catalog, String.join(SEPARATOR, namespace), name);
        }
    }

    /** For a new table or view, since another engine's drop ends no grant. Creating one needs no right to the server's tables. */
    void forgetLeftovers(TableName name) {
        if (mayHaveGrants(name.namespace())
                && (database.home().isPresent()
                        || !database.query("SELECT 1 WHERE has_table_privilege('serac_grants', 'DELETE')")
                                .isEmpty())) {
            forget(name.namespace(), name.name());
        }
    }

    /** What an earlier bearer of the new name left behind goes. */
    void follow(TableName from, TableName to) {
        forget(to.namespace(), to.name());
        if (mayHaveGrants(from.namespace()) && mayHaveGrants(to.namespace())) {
            change(
                    "UPDATE serac_grants SET namespace = ?, table_name = ?" + ON,
                    String.join(SEPARATOR, to.namespace()),
                    to.name(),
                    catalog,
                    String.join(SEPARATOR, from.namespace()),
                    from.name());
        } else {
            forget(from.namespace(), from.name());
        }
    }

    /** An empty level, or one with the separator, would be read back as another namespace. */
    private boolean mayHaveGrants(List<String> namespace) {
        return namespace.stream().noneMatch(level -> level.isEmpty() || level.contains(SEPARATOR))
                && database.hasTable("serac_server");
    }

    /** Servers notice a change by the revision. */
    private void change(String sql, Object... parameters) {
        if (database.update(sql, parameters) > 0) {
            database.update("UPDATE serac_server SET access_revision = access_revision + 1");
        }
    }
}
