package dev.serac.server.internal.access;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.error.UnsupportedFeatureException;
import java.util.List;

/** The server's own tables in the catalog database. They are made by the first write, so reading changes nothing. */
public final class ServerTables {
    private static final int VERSION = 1;
    private static final String STATE = "serac_server";

    private final CatalogDatabase database;
    private volatile boolean made;

    public ServerTables(CatalogDatabase database) {
        this.database = database;
    }

    public CatalogDatabase database() {
        return database;
    }

    /** Rows of text; none while the tables do not exist. */
    public List<List<String>> query(String sql, Object... parameters) {
        return database.hasTable(STATE) ? database.query(sql, parameters) : List.of();
    }

    /** Runs work while no other server or command changes these tables. */
    public void change(Runnable work) {
        make();
        database.transaction(() -> {
            revision();
            work.run();
        });
    }

    boolean exist() {
        return database.hasTable(STATE);
    }

    /** A number that grows with each change of principals or grants. Tables of a later release are refused here. */
    long revision() {
        List<List<String>> rows = query("SELECT layout_version, access_revision FROM serac_server");
        if (rows.isEmpty()) {
            return 0;
        }
        if (Integer.parseInt(rows.get(0).get(0)) > VERSION) {
            throw new UnsupportedFeatureException("The server's tables in the catalog database have version "
                    + rows.get(0).get(0) + ", and this Serac knows version " + VERSION + ". Upgrade it.");
        }
        return Long.parseLong(rows.get(0).get(1));
    }

    /** Within {@link #change}. */
    void advanceRevision() {
        database.update("UPDATE serac_server SET access_revision = access_revision + 1");
    }

    void make() {
        if (made) {
            return;
        }
        if (revision() == 0) {
            database.ensureTable("serac_principals", "name TEXT NOT NULL PRIMARY KEY, secret_hash TEXT");
            database.ensureTable(
                    "serac_grants",
                    "principal TEXT NOT NULL, catalog_name TEXT NOT NULL, namespace TEXT NOT NULL, table_name TEXT NOT NULL,"
                            + " level TEXT NOT NULL, PRIMARY KEY (principal, catalog_name, namespace, table_name)");
            database.ensureTable(
                    "serac_tokens",
                    "token_hash TEXT NOT NULL PRIMARY KEY, secret_hash TEXT NOT NULL, expires_ms BIGINT NOT NULL,"
                            + " signed_in_ms BIGINT NOT NULL");
            database.ensureTable(
                    "serac_folders",
                    "folder TEXT NOT NULL PRIMARY KEY, owner TEXT NOT NULL, claimant TEXT NOT NULL, claimed_ms BIGINT NOT NULL");
            // Last, since it stands for them all.
            database.ensureTable(
                    STATE,
                    "id BIGINT NOT NULL PRIMARY KEY, layout_version BIGINT NOT NULL, access_revision BIGINT NOT NULL");
            database.update("INSERT INTO serac_server VALUES (1, ?, 1) ON CONFLICT (id) DO NOTHING", VERSION);
        }
        made = true;
    }
}
