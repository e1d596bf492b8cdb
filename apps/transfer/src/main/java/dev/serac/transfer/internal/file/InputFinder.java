package dev.serac.transfer.internal.file;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.maintenance.internal.upkeep.adopt.HiveValues;
import dev.serac.sql.internal.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that paths, folders and globs stand for. A name that exists is taken literally. */
public final class InputFinder {
    public static final String STANDARD_INPUT = "standard input";

    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern TABLE_FILE =
            Pattern.compile("(?:^|/)(?:_delta_log/|\\.hoodie/|metadata/[^/]*\\.metadata\\.json)");
    private static final Pattern HIDDEN = Pattern.compile("(?:^|/)(?:\\.|_[^=/]*(?:/|$))");
    private static final int NAMES_SHOWN = 5;

    private final Storage storage;
    private final InputStream standardInput;
    private final Path scratch;
    private final Consumer<String> notices;
    private final boolean anyExtension;
    private final Map<String, InputFile> found = new LinkedHashMap<>();

    /**
     * @param scratch a folder for copies of streams, which can be read only once
     * @param anyExtension whether a folder's files count whatever their names
     */
    public InputFinder(
            Storage storage, InputStream standardInput, Path scratch, Consumer<String> notices, boolean anyExtension) {
        this.storage = storage;
        this.standardInput = standardInput;
        this.scratch = scratch;
        this.notices = notices;
        this.anyExtension = anyExtension;
    }

    public List<InputFile> find(List<String> arguments) {
        for (String argument : arguments) {
            try {
                find(argument);
            } catch (IOException | UncheckedIOException | InvalidPathException e) {
                throw InputBytes.unreadable(argument, e);
            }
        }
        return List.copyOf(found.values());
    }

    public static boolean isLocal(String location) {
        return Location.parse(location).scheme().equals("file");
    }

    private void find(String argument) throws IOException {
        Path local = isLocal(argument) ? Path.of(Location.parse(argument).path()) : null;
        if (argument.equals("-")) {
            copy(STANDARD_INPUT, standardInput);
        } else if (argument.isEmpty()) {
            throw new InvalidInputException("The name of a file cannot be empty.");
        } else if (local != null && Files.isDirectory(local)) {
            addFolder(argument, argument, null);
        } else if (local != null && Files.exists(local) && !Files.isRegularFile(local)) {
            try (InputStream pipe = Files.newInputStream(local)) {
                copy(argument, pipe);
            }
        } else if (local != null ? Files.exists(local) : !argument.endsWith("/") && storage.exists(argument)) {
            add(argument, local != null ? Files.size(local) : storage.size(argument), Map.of());
        } else {
            Matcher wildcard = WILDCARD.matcher(argument);
            if (wildcard.find()) {
                int start = Math.max(
                                argument.lastIndexOf('/', wildcard.start()),
                                argument.lastIndexOf(File.separatorChar, wildcard.start()))
                        + 1;
                addFolder(
                        argument,
                        argument.substring(0, start),
                        argument.substring(start).replace(File.separatorChar, '/'));
            } else if (local == null) {
                addFolder(argument, argument, null);
            } else {
                throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "The file " + argument + " does not exist.");
            }
        }
    }

    private void addFolder(String argument, String folder, @Nullable String glob) throws IOException {
        PathMatcher matcher = glob == null ? path -> true : matcher(argument, glob);
        int depth = glob == null || glob.contains("**") ? Integer.MAX_VALUE : glob.split("/").length;
        List<String> others = new ArrayList<>();
        int taken = 0;
        for (Map.Entry<String, Long> file : sizesUnder(folder, depth).entrySet()) {
            String name = file.getKey();
            if (glob == null && TABLE_FILE.matcher(name).find()) {
                throw new InvalidInputException(
                        argument + " holds a table, whose files may have rows that were deleted since: see " + name
                                + ". Import an export of it, or use register_table or copy_table for an Iceberg table.");
            }
            if (!matcher.matches(Path.of(name)) || HIDDEN.matcher(name).find()) {
                continue;
            }
            String fileName = Location.fileName(name);
            if (glob != null
                    || anyExtension
                    || InputFormat.ofName(fileName).isPresent()
                    || fileName.matches("(part-.*|\\d+_\\d+)")) {
                add(folder.isEmpty() ? name : Location.child(folder, name), file.getValue(), folderValues(name));
                taken++;
            } else {
                others.add(name);
            }
        }
        if (!others.isEmpty()) {
            notices.accept(argument + ": left out " + Outcome.count(others.size(), "file") + " of no known format ("
                    + others.stream().limit(NAMES_SHOWN).collect(joining(", "))
                    + "). With --format they are read too.");
        }
        if (taken == 0) {
            throw new NotFoundException(
                    ErrorCode.PATH_NOT_FOUND,
                    glob != null
                            ? "No file matches " + argument + "."
                            : "There is no file to import at " + argument + ".");
        }
    }

    private static PathMatcher matcher(String argument, String glob) {
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        } catch (PatternSyntaxException e) {
            throw new NotFoundException(
                    ErrorCode.PATH_NOT_FOUND,
                    "The file " + argument + " does not exist, and is no valid pattern either.",
                    e);
        }
    }

    /** By name, in order. A store's listing passes over links, which would leave their rows out in silence. */
    private Map<String, Long> sizesUnder(String folder, int depth) throws IOException {
        Map<String, Long> sizes = new TreeMap<>();
        if (!isLocal(folder)) {
            String root = Location.withoutTrailingSlash(folder);
            try (Stream<Storage.Listed> listing = storage.list(root)) {
                listing.forEach(file -> sizes.put(file.location().substring(root.length() + 1), file.size()));
            }
            sizes.keySet().removeIf(name -> name.isEmpty() || name.endsWith("/"));
            return sizes;
        }
        Path root = Path.of(Location.parse(folder).path()).toAbsolutePath();
        if (Files.isDirectory(root)) {
            try (Stream<Path> files = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
                files.filter(file -> !Files.isDirectory(file))
                        .forEach(file -> sizes.put(
                                root.relativize(file).toString().replace(File.separatorChar, '/'),
                                file.toFile().length()));
            }
        }
        return sizes;
    }

    private static Map<String, String> folderValues(String name) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String folder : name.substring(0, name.lastIndexOf('/') + 1).split("/")) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                String value = HiveValues.unescape(folder.substring(equals + 1));
                values.put(
                        HiveValues.unescape(folder.substring(0, equals)),
                        value.equals("__HIVE_DEFAULT_PARTITION__") ? "" : value);
            }
        }
        return values;
    }

    private void add(String name, long size, Map<String, String> folders) throws IOException {
        String location =
                isLocal(name) ? Location.of(Path.of(Location.parse(name).path()).toRealPath()) : name;
        if (found.putIfAbsent(location, new InputFile(name, location, size, folders, 0)) != null) {
            notices.accept(name + " is named twice, and is read once.");
        }
    }

    private void copy(String name, InputStream stream) throws IOException {
        Path copy = scratch.resolve("stream-" + found.size());
        Files.copy(stream, copy);
        found.put(copy.toString(), InputFile.ofStream(name, copy, 0));
    }
}
