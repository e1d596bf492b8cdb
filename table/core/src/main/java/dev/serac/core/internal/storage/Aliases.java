package dev.serac.core.internal.storage;

import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Gives one spelling to all the locations of a file. A local path loses its links and becomes absolute. Not thread-safe. */
public final class Aliases {
    private static final int MOST_FOLDERS = 10_000;

    private final Map<String, String> schemes =
            new HashMap<>(Map.of("s3a", "s3", "s3n", "s3", "abfss", "abfs", "wasbs", "abfs", "wasb", "abfs"));
    private final Map<String, String> authorities = new HashMap<>();
    private final Map<String, String> realFolders = new HashMap<>();

    /** All that makes one on another machine. */
    public record Rules(Map<String, String> equalSchemes, Map<String, String> equalAuthorities) {

        public Aliases aliases() {
            return new Aliases(equalSchemes, equalAuthorities);
        }
    }

    public Aliases() {}

    /** Each key is a comma-separated list of names that mean the same as its value. */
    public Aliases(Map<String, String> equalSchemes, Map<String, String> equalAuthorities) {
        equalSchemes.forEach(
                (names, meaning) -> equate(schemes, names.toLowerCase(Locale.ROOT), meaning.toLowerCase(Locale.ROOT)));
        equalAuthorities.forEach((names, meaning) -> equate(authorities, names, meaning));
    }

    public Location resolve(String location) {
        return spelled(Location.parse(location), true);
    }

    /** By its text alone, for a location that may not exist here. */
    public Location normalise(String location) {
        return spelled(Location.parse(location), false);
    }

    private Location spelled(Location parsed, boolean followLinks) {
        String scheme = meaningIn(schemes, parsed.scheme());
        boolean local = scheme.equals(meaningIn(schemes, "file"));
        String authority =
                meaningIn(authorities, local && parsed.authority().equals("localhost") ? "" : parsed.authority());
        if (scheme.equals(meaningIn(schemes, "abfs"))) {
            // An Azure account has two endpoints for the same files.
            authority = authority.replace(".blob.", ".dfs.");
        }
        String path = local && followLinks ? realPath(parsed.path()) : parsed.path();
        // Hadoop folds doubled slashes, so they may be in the metadata and not in the store.
        while (path.contains("//")) {
            path = path.replace("//", "/");
        }
        return new Location(scheme, authority, Location.withoutTrailingSlash(path));
    }

    /** Whether the first location is the second, or lies in it. */
    public boolean isWithin(String part, String whole) {
        Location inner = resolve(part);
        Location outer = resolve(whole);
        return inner.equals(outer)
                || inner.isUnder(outer)
                || (outer.path().equals("/")
                        && inner.scheme().equals(outer.scheme())
                        && inner.authority().equals(outer.authority()));
    }

    public boolean areSame(String first, String second) {
        return resolve(first).equals(resolve(second));
    }

    /** What identifies a local file under any name, such as another mount or another case. Empty where there is nothing to go by. */
    public static Optional<Object> localIdentity(String location) {
        Location parsed = Location.parse(location);
        try {
            return parsed.scheme().equals("file")
                    ? Optional.ofNullable(Files.readAttributes(pathOf(parsed.path()), BasicFileAttributes.class)
                            .fileKey())
                    : Optional.empty();
        } catch (IOException | InvalidInputException absent) {
            return Optional.empty();
        }
    }

    private static Path pathOf(String path) {
        return new LocalStorage().localPath(path);
    }

    /** Each folder is resolved once. What does not exist has no links to follow, but its folders may. */
    private String realPath(String path) {
        int slash = path.lastIndexOf('/');
        String name = path.substring(slash + 1);
        if (slash <= 0) {
            return followed(pathOf(path).normalize());
        }
        String folder = realFolders.get(path.substring(0, slash));
        if (folder == null) {
            folder = realPath(path.substring(0, slash));
            if (realFolders.size() >= MOST_FOLDERS) {
                realFolders.clear();
            }
            realFolders.put(path.substring(0, slash), folder);
        }
        String joined = (folder.endsWith("/") ? folder : folder + "/") + name;
        Path file = pathOf(joined);
        return name.isEmpty() || name.equals(".") || name.equals("..") || Files.isSymbolicLink(file)
                ? followed(file)
                : joined;
    }

    private static String followed(Path path) {
        try {
            return Location.parse(Location.of(path.toRealPath())).path();
        } catch (IOException absent) {
            return Location.parse(Location.of(path)).path();
        }
    }

    /** Both sides may have aliases already, which then all become one. */
    private static void equate(Map<String, String> meanings, String names, String meaning) {
        for (String name : names.split(",")) {
            String old = meaningIn(meanings, name.strip());
            String shared = meaningIn(meanings, meaning.strip());
            meanings.replaceAll((alias, meant) -> meant.equals(old) ? shared : meant);
            meanings.put(old, shared);
        }
    }

    private static String meaningIn(Map<String, String> meanings, String name) {
        return meanings.getOrDefault(name, name);
    }
}
