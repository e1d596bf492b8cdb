package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.TableName;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a catalog of its own. */
abstract class OnCommitBench {
    static final TableName T = CommitBench.T;
    static final TableName U = TableName.of("db", "u");
    CommitBench bench;

    @BeforeEach
    void open(@TempDir Path folder) {
        bench = new CommitBench(folder);
    }

    @AfterEach
    void close() {
        bench.close();
    }
}
