package dev.serac.remote;

import static dev.serac.testkit.FarStorage.filesIn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.remote.ObjectStore;
import dev.serac.core.internal.storage.remote.RequestTarget;
import dev.serac.core.internal.storage.remote.StoreFailure;
import dev.serac.core.internal.storage.remote.StoreSettings;
import dev.serac.core.internal.storage.remote.Upload;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rows of a remote file that is deleted do not live on in the local cache. */
class DeletedFilesTest {
    @TempDir
    Path temp;

    private final Bucket bucket = new Bucket();

    @Test
    void expiryAndPurgeClearEveryProcessesCache() throws IOException {
        try (Warehouse first = open();
                Warehouse second = open()) {
            for (String name : List.of("expired", "purged", "retained")) {
                first.execute(
                        "CREATE TABLE d." + name + " TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed')"
                                + " AS SELECT '" + name + " row' AS text");
                for (Warehouse reader : List.of(first, second)) {
                    assertThat(reader.sql("FROM d." + name).toList()).hasSize(1);
                }
            }
            assertThat(filesIn(temp.resolve("cache")).stream()
                            .map(Path::getParent)
                            .distinct())
                    .hasSize(2);
            assertThat(cached()).contains("expired row", "purged row", "retained row");

            try (Warehouse third = open()) {
                third.execute("DELETE FROM d.expired");
                third.execute("CALL system.expire_snapshots('d.expired', TIMESTAMP '2100-01-01 00:00:00')");
                assertThat(cached()).doesNotContain("expired row").contains("purged row");
            }
            first.execute("DROP TABLE d.purged PURGE");
            assertThat(cached()).doesNotContain("purged row").contains("retained row");
            assertThat(second.sql("FROM d.retained").toList()).hasSize(1);
        }
    }

    private Warehouse open() {
        return new SeracBuilder(temp.resolve("warehouse"))
                .property("warehouse", "s3://bucket/w")
                .stores(List.of(bucket))
                .tempFolder(temp.resolve("temp"))
                .cacheFolder(temp.resolve("cache"))
                .notices(notice -> {})
                .open();
    }

    private String cached() throws IOException {
        StringBuilder all = new StringBuilder();
        for (Path file : filesIn(temp.resolve("cache"))) {
            all.append(Files.readString(file, ISO_8859_1));
        }
        return all.toString();
    }

    private static final class Bucket implements ObjectStore, ObjectStore.Provider {
        private final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();

        @Override
        public StoreKind kind() {
            return StoreKind.S3;
        }

        @Override
        public ObjectStore open() {
            return this;
        }

        @Override
        public Advice advice() {
            return new Advice("", "");
        }

        @Override
        public String endpoint(Location location, StoreSettings settings) {
            return "memory";
        }

        @Override
        public byte[] read(RequestTarget file) {
            return Optional.ofNullable(objects.get(file.key()))
                    .orElseThrow(() -> new StoreFailure(StoreFailure.Kind.NO_FILE, file.key()));
        }

        @Override
        public byte[] read(RequestTarget file, long offset, int length) {
            return Arrays.copyOfRange(read(file), (int) offset, (int) offset + length);
        }

        @Override
        public Stat stat(RequestTarget file) {
            return new Stat(read(file).length, null);
        }

        @Override
        public void write(Upload upload) {
            objects.put(upload.send(RequestTarget::key), upload.bytes(0, (int) upload.size()));
        }

        @Override
        public Map<String, StoreFailure> delete(RequestTarget target, List<String> keys) {
            keys.forEach(objects::remove);
            return Map.of();
        }

        @Override
        public Page list(RequestTarget prefix, boolean deep, String page) {
            return new Page(
                    objects.entrySet().stream()
                            .filter(object -> object.getKey().startsWith(prefix.key()))
                            .map(object -> new Entry(object.getKey(), object.getValue().length, Instant.EPOCH))
                            .toList(),
                    null);
        }

        @Override
        public void close() {}
    }
}
