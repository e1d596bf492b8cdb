package dev.serac.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.cache.CachedRanges;
import dev.serac.engine.internal.cache.FileCache;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Brings files of an object store that belong to no table to local disk, for a reader function. They may change, so no later statement reuses them. */
public final class NonTableFiles {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

    private final Workspace workspace;
    private final Path folder;

    public NonTableFiles(Workspace workspace) {
        this.workspace = workspace;
        this.folder = workspace.newScratchPath("remote");
    }

    /**
     * Their paths end as their locations do, so that extensions and partition folders keep their meaning.
     *
     * @param pattern a location, which may have the wildcards {@code * ? [...] **}
     */
    public List<Path> fetch(String pattern) {
        return fetchEach(matching(workspace.engine().storage(), pattern));
    }

    public List<Path> fetchEach(List<Storage.Listed> files) {
        Storage storage = workspace.engine().storage();
        FileCache.Copies copies = workspace
                .engine()
                .cache()
                .fetchOnce(
                        files.stream()
                                .map(file -> CachedRanges.of(storage, file.location(), workspace.id(), 0, file.size()))
                                .toList(),
                        workspace::checkNotCancelled);
        workspace.keep(copies);
        return IntStream.range(0, files.size())
                .mapToObj(i -> link(files.get(i).location(), copies.paths().get(i)))
                .toList();
    }

    /** SQL for the location of a file, from SQL for the path that it was given. */
    public String locationOf(String path) {
        String prefix = folder + File.separator;
        String rest = "replace(substr(" + path + ", " + (prefix.codePointCount(0, prefix.length()) + 1) + "), "
                + Sql.string(File.separator) + ", '/')";
        return "CASE WHEN starts_with(" + path + ", " + Sql.string(prefix) + ") THEN regexp_replace(" + rest
                + ", '/', '://') ELSE " + path + " END";
    }

    /** The files of a store that match a pattern, in the order of their names. There is at least one. */
    public static List<Storage.Listed> matching(Storage storage, String pattern) {
        if (!isPattern(pattern)) {
            return List.of(new Storage.Listed(pattern, storage.size(pattern), Instant.EPOCH));
        }
        List<Storage.Listed> found = listed(storage, pattern, "");
        if (found.isEmpty()) {
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "No file matches " + pattern + ".");
        }
        return found;
    }

    /** The files at a location, which may be a file, a folder, or a pattern for several of either. There may be none. */
    public static List<Storage.Listed> atOrUnder(Storage storage, String location) {
        if (isPattern(location)) {
            return listed(storage, location, "(/.*)?");
        }
        return !Location.parse(location).path().isEmpty() && storage.exists(location)
                ? matching(storage, location)
                : listed(storage, location + "/**", "");
    }

    private static boolean isPattern(String location) {
        return WILDCARD.matcher(location).find();
    }

    /** @param end a regular expression for what may follow the pattern */
    private static List<Storage.Listed> listed(Storage storage, String pattern, String end) {
        String fixed = pattern.substring(0, pattern.lastIndexOf('/', WILDCARD.split(pattern, 2)[0].length()));
        if (Location.parse(fixed).authority().isEmpty()) {
            throw new InvalidInputException("A wildcard cannot stand in the name of a bucket, as in " + pattern + ".");
        }
        Pattern rest = asRegex(pattern.substring(fixed.length()), end);
        try (Stream<Storage.Listed> listed = storage.list(fixed)) {
            return listed.filter(file -> rest.matcher(file.location().substring(fixed.length()))
                            .matches())
                    .sorted(Comparator.comparing(Storage.Listed::location))
                    .toList();
        }
    }

    private static Pattern asRegex(String glob, String end) {
        StringBuilder regex = new StringBuilder();
        Matcher part = Pattern.compile("\\*\\*/?|[*?]|\\[(!?)([^\\]]+)]|.", Pattern.DOTALL)
                .matcher(glob);
        while (part.find()) {
            regex.append(
                    switch (part.group()) {
                        case "**/" -> "(.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        default ->
                            part.group(2) == null
                                    ? Pattern.quote(part.group())
                                    : "[" + part.group(1).replace('!', '^')
                                            + part.group(2).replaceAll("[\\\\\\[^&]", "\\\\$0") + "]";
                    });
        }
        try {
            return Pattern.compile(regex + end, Pattern.DOTALL);
        } catch (java.util.regex.PatternSyntaxException e) {
            throw new InvalidInputException("'" + glob + "' has a range of characters that runs backwards.", e);
        }
    }

    private Path link(String location, Path copy) {
        Location parsed = Location.parse(location);
        String relative = parsed.scheme() + "/" + parsed.authority() + parsed.path();
        try {
            Path path = folder.resolve(relative);
            if (!path.equals(path.normalize()) || relative.contains("//") || !path.startsWith(folder)) {
                throw new InvalidInputException(
                        location + " has an empty folder name, '.' or '..' in it. Copy the file to a plain name.");
            }
            Files.createDirectories(requireNonNull(path.getParent()));
            if (Files.exists(path)) {
                return path;
            }
            // Windows lets few users make links.
            return File.separatorChar == '/' ? Files.createSymbolicLink(path, copy) : Files.copy(copy, path);
        } catch (IOException | InvalidPathException e) {
            throw new StorageException(
                    "Cannot give " + location + " a name in the temporary folder: " + e.getMessage() + ".", e);
        }
    }
}
