package dev.serac.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class KilledExportTest extends TransferCase {
    @Test
    @Timeout(120)
    void itsPartFileIsClearedByALaterRunAndALiveOnesIsNot() throws Exception {
        Path out = Files.createDirectory(folder.resolve("out"));
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-Djava.library.path=" + System.getProperty("java.library.path"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "export",
                        "--threads=1",
                        "-w",
                        path("w"),
                        "SELECT max(id % 7) AS n FROM range(1000000000000000) r(id)",
                        path("out/endless.parquet"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        try {
            while (namesIn(out).stream().noneMatch(name -> name.endsWith(".part"))) {
                assertThat(other.isAlive())
                        .as(Files.readString(folder.resolve("log")))
                        .isTrue();
                Thread.sleep(20);
            }
            List<String> live = namesIn(out);
            done("export", "SELECT 1 AS id", path("out/a.csv"));
            assertThat(namesIn(out)).containsAll(live);
        } finally {
            other.destroyForcibly().waitFor();
        }
        done("export", "SELECT 1 AS id", path("out/b.csv"));
        assertThat(namesIn(out)).containsExactly("a.csv", "b.csv");
    }

    @Test
    void aPartWithoutALockGoesOnlyWhenItIsOld() throws IOException {
        String fresh = file("out/.serac-" + UUID.randomUUID() + ".part", "x");
        String old = file("out/.serac-" + UUID.randomUUID() + ".part", "x");
        String users = file("out/.serac-notes.part", "x");
        for (String name : List.of(old, users)) {
            Files.setLastModifiedTime(Path.of(name), FileTime.fromMillis(0));
        }
        done("export", "SELECT 1 AS id", path("out/a.csv"));
        assertThat(Stream.of(fresh, old, users).filter(name -> Files.exists(Path.of(name))))
                .containsExactly(fresh, users);
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
