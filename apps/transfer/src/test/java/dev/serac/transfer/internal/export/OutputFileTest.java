package dev.serac.transfer.internal.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.RoutingStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
    @Test
    void aFailedUploadLeavesTheFileThatItWouldReplace(@TempDir Path folder) throws IOException {
        Path old = Files.writeString(folder.resolve("out.csv"), "old");
        Storage down = new RoutingStorage() {
            @Override
            protected Storage storeOf(String location) {
                return new LocalStorage();
            }

            @Override
            public void put(Path local, String location) {
                throw new StorageException("The store is down.", null);
            }

            @Override
            public void replace(Path local, String location) {
                put(local, location);
            }
        };
        try (OutputFile output = new OutputFile(old.toString(), down, true, folder.resolve("scratch"))) {
            Files.writeString(output.draft(), "new");
            assertThatThrownBy(output::publish).hasMessage("The store is down.");
        }
        assertThat(old).hasContent("old");
    }
}
