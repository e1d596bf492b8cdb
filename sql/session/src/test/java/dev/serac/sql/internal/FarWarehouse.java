package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.engine.internal.cache.FileCache;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.testkit.Answers;
import dev.serac.testkit.FarStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new warehouse for each test, whose files are remote. */
abstract class FarWarehouse {
    static final long MEGABYTE = 1 << 20;

    @TempDir
    Path temp;

    FarStorage far;
    Warehouse serac;

    @BeforeEach
    void openWarehouse() {
        far = new FarStorage(temp.resolve("far"));
        serac = builder().open();
    }

    @AfterEach
    void closeWarehouse() {
        serac.close();
    }

    SeracBuilder builder() {
        return new SeracBuilder(temp.resolve("warehouse"))
                .property("warehouse", FarStorage.ROOT)
                .storage(far)
                .threads(2)
                .tempFolder(temp.resolve("temp"))
                .cacheFolder(temp.resolve("cache"))
                .notices(notice -> {});
    }

    void reopen(long cacheBytes) {
        serac.close();
        serac = builder().cacheSize(cacheBytes).open();
        far.takeFetched();
    }

    /** From now on, no read finds room to go in one piece. */
    void forceWaves() {
        FileCache cache = serac.engine().cache();
        assertThat(cache.admit(cache.capacity() / 2)).isNotNull();
    }

    List<String> rows(String query) {
        return Answers.lines(SeracScenarioEngine.rowsOf(serac.sql(query)));
    }

    String one(String query) {
        List<String> rows = rows(query);
        assertThat(rows).as("%s", query).hasSize(1);
        return rows.get(0);
    }

    long fetchedBytes() {
        return far.takeFetched().values().stream().mapToLong(Long::longValue).sum();
    }

    long storedBytes(String table) {
        return Long.parseLong(one("SELECT sum(file_size_in_bytes) FROM " + table + ".files"));
    }

    static List<Path> filesIn(Path folder) {
        try (Stream<Path> all = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().endsWith(".lock"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
