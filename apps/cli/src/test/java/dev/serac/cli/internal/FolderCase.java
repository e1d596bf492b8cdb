package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.cli.internal.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands on warehouses that a test copies and moves. */
abstract class FolderCase {
    record Ended(int status, String out, String err) {}

    @TempDir
    Path temp;

    static Ended serac(Path warehouse, String command, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(InputStream.nullInputStream(), out, err, false),
                Stream.of(command.split(" "), new String[] {"-w", warehouse.toString()}, words)
                        .flatMap(Stream::of)
                        .toArray(String[]::new));
        return new Ended(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    static Ended done(Path warehouse, String command, String... words) {
        Ended ended = serac(warehouse, command, words);
        assertThat(ended.status).as(ended.err + ended.out).isZero();
        return ended;
    }

    /** The rows of the statements as CSV, without the first header. */
    static List<String> sql(Path warehouse, String statements) {
        return done(warehouse, "sql --format csv", "-e", statements)
                .out
                .lines()
                .skip(1)
                .toList();
    }

    /** As {@code cp -a}. */
    static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)), NOFOLLOW_LINKS);
            }
        }
        return to;
    }

    /** Every file and folder, also behind links, with a hash of what it holds. */
    static Map<Path, Integer> contents(Path... folders) throws IOException {
        Map<Path, Integer> contents = new TreeMap<>();
        for (Path folder : folders) {
            try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
                for (Path path : all.toList()) {
                    contents.put(path, Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
                }
            }
        }
        return contents;
    }

    /** The first column of a statement's rows, straight from the catalog database. */
    static List<String> stored(Path warehouse, String statement) {
        try (CatalogDatabase database = new CatalogDatabase(warehouse.resolve("catalog.db"), true)) {
            return database.query(statement).stream().map(row -> row.get(0)).toList();
        }
    }
}
