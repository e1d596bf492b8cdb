package dev.serac.sql.internal.query.files;

import dev.serac.error.InvalidInputException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds local files by a pattern. Like Spark, and unlike DuckDB's {@code **}, it follows symbolic links. */
public final class PathPattern {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private PathPattern() {}

    /** The files that an absolute pattern matches, and those under the folders that it matches. */
    static List<String> filesAtOrUnder(String pattern) {
        return files(pattern + File.separator + "**");
    }

    /** The files that an absolute pattern matches. */
    public static List<String> files(String pattern) {
        Matcher wildcard = WILDCARD.matcher(pattern);
        int plain = pattern.lastIndexOf(File.separatorChar, wildcard.find() ? wildcard.start() : pattern.length()) + 1;
        try {
            List<Path> found = List.of(Path.of(pattern.substring(0, plain)));
            for (String name : pattern.substring(plain).split(Pattern.quote(File.separator))) {
                Set<Path> next = new LinkedHashSet<>();
                for (Path path : found) {
                    next.addAll(name.equals("**") ? atOrUnder(path) : children(path, name));
                }
                found = List.copyOf(next);
            }
            return found.stream()
                    .filter(Files::isRegularFile)
                    .map(Path::toString)
                    .toList();
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new InvalidInputException(
                    "Cannot list " + cause.getMessage()
                            + (cause instanceof FileSystemLoopException ? ", since it links to a folder above it" : "")
                            + ". Give a pattern that leaves it out, or make it readable.",
                    e);
        }
    }

    private static List<Path> atOrUnder(Path path) throws IOException {
        try (Stream<Path> all = Files.exists(path) ? Files.walk(path, FileVisitOption.FOLLOW_LINKS) : Stream.empty()) {
            return all.toList();
        }
    }

    private static List<Path> children(Path folder, String name) throws IOException {
        List<Path> found = new ArrayList<>();
        if (WILDCARD.matcher(name).find() && Files.isDirectory(folder)) {
            try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, name)) {
                matches.forEach(found::add);
            } catch (PatternSyntaxException plainName) {
                // It is taken as it stands, as is a pattern that matches nothing.
            }
        }
        return found.isEmpty() && !name.contains("*") && !name.contains("?") ? List.of(folder.resolve(name)) : found;
    }
}
