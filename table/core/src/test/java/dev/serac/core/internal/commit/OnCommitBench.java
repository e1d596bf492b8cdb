package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.TableName;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a catalog of its own. */
public abstract class OnCommitBench {
    protected static final TableName T = CommitBench.T;
    protected static final TableName U = TableName.of("db", "u");
    protected CommitBench bench;

    @BeforeEach
    void open(@TempDir Path folder) {
        bench = newBench(folder);
    }

    protected CommitBench newBench(Path folder) {
        return new CommitBench(folder);
    }

    @AfterEach
    void close() {
        bench.close();
    }
}
