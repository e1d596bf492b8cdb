package dev.serac.remote;

import static dev.serac.testkit.FarStorage.filesIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.internal.SeracBuilder;
import dev.serac.testkit.FarStorage;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteScanTest {
    @Test
    void readsRowsWithoutTheNativeEngine(@TempDir Path temp) {
        SeracBuilder builder = new SeracBuilder(temp.resolve("warehouse"))
                .property("warehouse", FarStorage.ROOT)
                .storage(new FarStorage(temp.resolve("far")))
                .tempFolder(temp.resolve("temp"))
                .notices(notice -> {});
        try (Serac serac = builder.open()) {
            serac.execute("CREATE TABLE db.t AS SELECT id FROM range(10)");
        }
        try (Serac plain = builder.nativeEngine(false).open()) {
            assertThat(plain.table("db.t").scan().rows().toList()).hasSize(10);
        }
        assertThat(filesIn(temp.resolve("staging"))).isEmpty();
    }
}
