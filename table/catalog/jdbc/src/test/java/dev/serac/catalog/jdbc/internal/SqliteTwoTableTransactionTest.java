package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.commit.TwoTableTransactionTest;
import java.nio.file.Path;

/** The catalog must move both pointers, or neither. */
class SqliteTwoTableTransactionTest extends TwoTableTransactionTest {
    @Override
    protected CommitBench newBench(Path folder) {
        return new SqliteBench(folder);
    }
}
