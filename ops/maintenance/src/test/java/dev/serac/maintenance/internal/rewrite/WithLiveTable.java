package dev.serac.maintenance.internal.rewrite;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a table of its own, and checks afterwards that no file was left astray. */
public abstract class WithLiveTable {
    protected LiveTable table;

    @BeforeEach
    final void open(@TempDir Path folder) {
        table = new LiveTable(folder);
    }

    @AfterEach
    final void close() {
        try (LiveTable closing = table) {
            closing.assertNoStrayFiles();
        }
    }

    /** So many commits of 20 rows, each with a file in both partitions. */
    protected final void fill(int commits) {
        for (int i = 0; i < commits; i++) {
            table.insert(20L * i, 20L * i + 20);
        }
    }

    protected final DataRewrite rewriteAll() {
        return new DataRewrite(table.job()).option("rewrite-all", "true");
    }
}
