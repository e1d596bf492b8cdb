package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.commit.OnCommitBench;
import java.nio.file.Path;

abstract class OnSqliteBench extends OnCommitBench {
    CatalogDatabase database;

    @Override
    protected CommitBench newBench(Path folder) {
        SqliteBench opened = new SqliteBench(folder);
        database = opened.database;
        return opened;
    }
}
