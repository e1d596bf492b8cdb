package dev.serac.interop.user;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** What the build has made, laid out as an installation. Tests run in the {@code testing/interop/user} folder. */
public final class Product {
    public static final Path ROOT = Path.of("../../..").toAbsolutePath().normalize();
    public static final String VERSION = System.getProperty("serac.version");
    static final Path LIB = ROOT.resolve("apps/cli/target/lib");

    private static final Path INSTALLED = Path.of("target/installed").toAbsolutePath();
    private static final Path CACHE = INSTALLED.resolve("cache");
    private static boolean ready;

    private Product() {}

    /** A command in a folder that is also its home, with {@code serac} on the path and none of this user's settings. */
    public static Command command(Path folder, String... words) {
        install();
        return new Command(folder, words)
                .env("PATH", INSTALLED.resolve("bin") + ":" + System.getenv("PATH"))
                .env("XDG_CACHE_HOME", CACHE.toString())
                .env("SERAC_JAVA_OPTS", "-Duser.home=" + folder)
                .env("PROJECT", ROOT.toString())
                .env(
                        "VEGA",
                        ROOT.resolve(".ci/tools/vega/node_modules/vega-datasets/data")
                                .toString());
    }

    public static Path launcher() {
        install();
        return INSTALLED.resolve("bin/serac");
    }

    static List<Path> filesIn(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first run of a launcher leaves a process behind that makes the class-data archive. */
    static void awaitClassArchive(Path cache) {
        Command.await(
                "the class-data archive in " + cache,
                () -> filesIn(cache.resolve("serac")).stream()
                        .noneMatch(file -> file.toString().endsWith(".lock")));
    }

    private static synchronized void install() {
        if (ready) {
            return;
        }
        if (!Files.isDirectory(LIB)) {
            throw new IllegalStateException(LIB + " is missing. Run mvn verify -Pinterop in the project's root.");
        }
        try {
            Path launcher = Files.createDirectories(INSTALLED.resolve("bin")).resolve("serac");
            Files.copy(ROOT.resolve("apps/cli/src/dist/bin/serac"), launcher, StandardCopyOption.REPLACE_EXISTING);
            Files.deleteIfExists(INSTALLED.resolve("lib"));
            Files.createSymbolicLink(INSTALLED.resolve("lib"), LIB);
            for (Path earlier : filesIn(CACHE.resolve("serac"))) {
                Files.delete(earlier);
            }
            new Command(INSTALLED, launcher.toString(), "--version")
                    .env("XDG_CACHE_HOME", CACHE.toString())
                    .output();
            awaitClassArchive(CACHE);
            ready = true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
