package dev.serac.core.internal.storage;

import dev.serac.error.InvalidInputException;
import java.io.File;
import java.nio.file.Path;
import java.util.Locale;

/**
 * A location taken apart for comparing. Nothing in it is decoded.
 *
 * @param scheme lower case; {@code file} where the text has none
 */
public record Location(String scheme, String authority, String path) {
    public static Location parse(String location) {
        int colon = location.indexOf(':');
        int slash = location.indexOf('/');
        // One letter before the colon is a Windows drive.
        if (colon < 2 || slash != colon + 1) {
            return new Location("file", "", location);
        }
        String scheme = location.substring(0, colon).toLowerCase(Locale.ROOT);
        String rest = location.substring(slash);
        if (!rest.startsWith("//")) {
            return new Location(scheme, "", rest);
        }
        int pathStart = rest.indexOf('/', 2);
        return pathStart < 0
                ? new Location(scheme, rest.substring(2), "")
                : new Location(scheme, rest.substring(2, pathStart), rest.substring(pathStart));
    }

    /** The location of a local path. */
    public static String of(Path path) {
        String text = path.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
        return "file://" + (text.startsWith("/") ? "" : "/") + text;
    }

    /** A location from a user, with a local path made absolute, so that it means the same from any folder. */
    public static String fromUser(String location) {
        if (location.isBlank()) {
            throw new InvalidInputException("A location cannot be empty.");
        }
        return parse(location).path().equals(location) ? of(Path.of(location)) : withoutTrailingSlash(location);
    }

    public static String child(String folder, String name) {
        return withoutTrailingSlash(folder) + "/" + name;
    }

    public static String fileName(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    public static String withoutTrailingSlash(String location) {
        int end = location.length();
        while (end > 1 && location.charAt(end - 1) == '/') {
            end--;
        }
        return location.substring(0, end);
    }

    /** Whether this lies in a folder, matching on folder boundaries. */
    public boolean isUnder(Location folder) {
        return scheme.equals(folder.scheme)
                && authority.equals(folder.authority)
                && path.startsWith(child(folder.path, ""));
    }
}
