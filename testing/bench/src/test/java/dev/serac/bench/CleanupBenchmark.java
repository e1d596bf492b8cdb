package dev.serac.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Orphan removal and expiry on a table of many files ({@code -Dfiles=500000}), as processes with a heap of 128 MB. */
class CleanupBenchmark {
    private static final int APPENDS = 50;

    @TempDir
    Path folder;

    @Test
    void cleanupStreams() throws IOException, InterruptedException {
        int files = Integer.getInteger("files", 500_000);
        Processes processes = new Processes(folder, "-Xmx128m");
        processes.awaitClassArchive();
        try (Warehouse warehouse =
                new SeracBuilder(folder.resolve("w")).notices(notice -> {}).open()) {
            ManyFilesTable.create(warehouse, APPENDS, files / APPENDS);
            assertThat(run(
                            processes,
                            "remove_orphan_files(table => 'db.events', older_than => now(), ignore_min_age => true)"))
                    .hasSize(1);
            warehouse.execute("TRUNCATE TABLE db.events");
        }
        assertThat(run(processes, "expire_snapshots('db.events', now())").get(1))
                .startsWith(files + ",");
    }

    private static List<String> run(Processes processes, String call) throws IOException, InterruptedException {
        Processes.Run run = processes.serac("sql", "-w", "w", "--format", "csv", "-e", "CALL system." + call);
        System.out.println(call + ": " + Timed.text(run.seconds()) + ", peak " + run.peakMegabytes() + " MB");
        return run.lines();
    }
}
