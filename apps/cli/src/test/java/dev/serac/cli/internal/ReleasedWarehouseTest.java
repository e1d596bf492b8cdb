package dev.serac.cli.internal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Warehouses that released commits wrote, with {@code released/write-warehouse}, open whole. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The warehouses name their files under /tmp.")
class ReleasedWarehouseTest extends FolderCase {
    private static final String WRITES = "INSERT INTO db.v1 (id) VALUES (20); DELETE FROM db.v2 WHERE id = 4;"
            + " UPDATE db.v3 SET cost = 1; CALL system.rewrite_data_files('db.keyed'); DROP TABLE db.outside PURGE;"
            + " CALL system.expire_snapshots('db.v2', TIMESTAMP '2100-01-01 00:00:00'); CREATE TABLE placed.u (id INT);"
            + " ALTER VIEW db.odd SET TBLPROPERTIES ('a' = 'b'); INSERT INTO sales.eu.orders VALUES (5)";

    /** Each has an archive of its name in {@code released}. */
    static List<String> releasedCommits() {
        return List.of("1321235");
    }

    @ParameterizedTest
    @MethodSource("releasedCommits")
    void opensWhereItWasWritten(String commit) throws IOException {
        try (Unpacked released = new Unpacked(commit)) {
            assertWhole(released.root);
        }
    }

    @ParameterizedTest
    @MethodSource("releasedCommits")
    void aCopyIsRelocatedAndLeavesItAlone(String commit) throws IOException {
        try (Unpacked released = new Unpacked(commit)) {
            Map<Path, Integer> before = contents(released.root);
            Path root = copy(released.root, temp.resolve("copy"));
            Path config = root.resolve("config.ini");
            Files.writeString(config, Files.readString(config).replace(released.root.toString(), root.toString()));
            Path warehouse = root.resolve("warehouse");
            assertThat(serac(warehouse, "sql", "-e", "DELETE FROM db.outside").err())
                    .contains("Cannot write", "serac relocate -w " + warehouse);

            done(warehouse, "relocate");
            assertThat(stored(warehouse, "SELECT folder FROM serac_folders"))
                    .singleElement()
                    .asString()
                    .startsWith("file://" + warehouse.toRealPath() + "/db/served");
            Path hidden = Files.move(released.root.resolve("warehouse"), released.root.resolve("hidden"));
            assertReadsAsBefore(root);
            Files.move(hidden, released.root.resolve("warehouse"));
            assertWhole(root);
            assertThat(contents(released.root)).isEqualTo(before);
        }
    }

    private static void assertWhole(Path root) throws IOException {
        Path warehouse = root.resolve("warehouse");
        String config = "--config=" + root.resolve("config.ini");
        assertReadsAsBefore(root);
        assertThat(done(warehouse, "access list --format csv").out())
                .isEqualTo(Files.readString(root.resolve("access.csv")));
        done(warehouse, "verify --deep");
        try (Warehouse opened =
                        new SeracBuilder(warehouse).notices(notice -> {}).open();
                SeracServer server = SeracServer.start(opened, new ServerSettings().port(0))) {
            String client = "sql --format csv --catalog served --conf uri=" + server.uri() + " --conf credential="
                    + Files.readString(root.resolve("credential")).strip();
            assertThat(done(warehouse, client, "-e", "INSERT INTO db.served VALUES (6); SELECT sum(id) FROM db.served")
                            .out())
                    .endsWith("10\n");
            assertThat(serac(warehouse, client, "-e", "FROM placed.t").status()).isEqualTo(WarehouseCommand.FAILED);
        }
        assertThat(done(warehouse, "sql", config, "-e", WRITES).err()).doesNotContain("Cannot");
        assertThat(sql(warehouse, "SELECT sum(id) FROM (FROM db.v1 UNION ALL FROM db.v2 UNION ALL FROM db.v3)"))
                .containsExactly("94");
    }

    private static void assertReadsAsBefore(Path root) throws IOException {
        Ended read = done(
                root.resolve("warehouse"),
                "sql --format csv",
                "--config=" + root.resolve("config.ini"),
                "--file=" + root.resolve("queries.sql"));
        assertThat(read.out()).isEqualTo(Files.readString(root.resolve("answers.csv")));
        assertThat(read.err()).doesNotContain("relocate");
    }

    /** The archive's files at the path that they name. Builds that run side by side take turns. */
    private static final class Unpacked implements AutoCloseable {
        final Path root;
        private final FileChannel lock;

        Unpacked(String commit) throws IOException {
            root = Path.of("/tmp/serac-released-" + commit);
            Path lockFile = Path.of(root + ".lock");
            if (lockFile.toFile().createNewFile()) {
                assertThat(lockFile.toFile().setWritable(true, false)).isTrue();
            }
            lock = FileChannel.open(lockFile, StandardOpenOption.WRITE);
            lock.lock();
            new ScratchFolder(root).close();
            Files.createDirectory(root);
            try (ZipInputStream zip = new ZipInputStream(
                    requireNonNull(getClass().getResourceAsStream("/released/" + commit + ".zip")))) {
                for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                    if (entry.isDirectory()) {
                        Files.createDirectories(root.resolve(entry.getName()));
                    } else {
                        Files.copy(zip, root.resolve(entry.getName()));
                    }
                }
            }
        }

        @Override
        public void close() throws IOException {
            new ScratchFolder(root).close();
            lock.close();
        }
    }
}
