package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.storage.Location;
import java.nio.file.Path;

/** The commit tests' table, in a catalog on SQLite. */
final class SqliteBench extends CommitBench {
    final CatalogDatabase database;

    SqliteBench(Path folder) {
        this(folder, new CatalogDatabase(folder.resolve("catalog.db"), false));
    }

    private SqliteBench(Path folder, CatalogDatabase database) {
        super(
                folder,
                (storage, environment) ->
                        new JdbcCatalog("local", database, Location.of(folder), storage, environment));
        this.database = database;
    }

    @Override
    public void close() {
        database.close();
    }
}
