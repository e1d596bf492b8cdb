package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.commit.CommitOutcomeTest;
import java.nio.file.Path;

/** The catalog has its part in these: it must refuse a stale commit, and leave no file of it. */
class SqliteCommitOutcomeTest extends CommitOutcomeTest {
    @Override
    protected CommitBench newBench(Path folder) {
        return new SqliteBench(folder);
    }
}
