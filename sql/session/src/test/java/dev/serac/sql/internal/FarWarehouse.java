package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.engine.internal.cache.FileCache;
import dev.serac.testkit.FarStorage;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A new warehouse for each test, whose files are remote. */
abstract class FarWarehouse {
    static final long MEGABYTE = 1 << 20;

    @TempDir
    Path temp;

    FarStorage far;
    SqlWarehouse serac;

    @BeforeEach
    void openWarehouse() {
        far = new FarStorage(temp.resolve("far"));
        serac = builder().open();
    }

    @AfterEach
    void closeWarehouse() {
        serac.close();
    }

    SqlWarehouse.Builder builder() {
        return new SqlWarehouse.Builder(temp.resolve("warehouse"), temp.resolve("temp"))
                .far(far)
                .cacheFolder(temp.resolve("cache"));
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
        return serac.sql(query).lines();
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
}
