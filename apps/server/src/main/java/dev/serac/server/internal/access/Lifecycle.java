package dev.serac.server.internal.access;

import dev.serac.server.internal.grant.Resource;

/** Drops and renames, after which this server at once sees what the catalog did to the grants on the name. */
public final class Lifecycle {
    private final ServerTables tables;
    private final Authenticator signIn;

    public Lifecycle(ServerTables tables, Authenticator signIn) {
        this.tables = tables;
        this.signIn = signIn;
    }

    /** Drops a table, view or namespace, and the grants on it, so that a new one of that name starts with none. */
    public void drop(Resource resource, Runnable drop) {
        together(drop, () -> endReservations(resource));
    }

    /** Renames a table or view. The grants on it follow. */
    public void rename(Resource from, Runnable rename) {
        together(rename, () -> endReservations(from));
    }

    /** Folders are reserved under the name of the table that is to come. This one has come, and its name is free again. */
    private void endReservations(Resource resource) {
        tables.database().update("UPDATE serac_folders SET claimant = '' WHERE claimant = ?", resource.key());
    }

    /** In one transaction, so that no crash leaves a reservation for a name that has gone. */
    private void together(Runnable inCatalog, Runnable inOurTables) {
        if (!tables.exist()) {
            inCatalog.run();
            return;
        }
        tables.change(() -> {
            inCatalog.run();
            inOurTables.run();
        });
        signIn.reload();
    }
}
