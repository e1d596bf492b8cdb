package dev.serac.server.internal.confine;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StoreKind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file or folder in the one spelling that all its aliases share, for comparing.
 *
 * @param store a scheme and an authority, such as {@code s3://bucket}
 * @param path empty, or with a slash at its start and none at its end
 */
public record CanonicalPath(String store, String path) {
    private static final String LOCAL = "file://";
    /** Windows and Azure take a backslash for a slash. */
    private static final Pattern DOTS = Pattern.compile("[/\\\\]\\.\\.?([/\\\\]|$)");
    /** Azure's clients decode names. */
    private static final Pattern ENCODED_DOTS =
            Pattern.compile("([/\\\\]|%2f|%5c)(\\.|%2e){1,2}([/\\\\]|%2f|%5c|$)", Pattern.CASE_INSENSITIVE);

    private static final Pattern SLASHES = Pattern.compile("//+");

    /** Empty for a location that could lead elsewhere than it seems to: a relative one, or one with dots for a folder. */
    static Optional<CanonicalPath> parse(String location) {
        Location parts = Location.parse(location);
        String path = parts.path();
        StoreKind kind = StoreKind.of(parts.scheme()).orElse(null);
        if (path.indexOf('\0') >= 0
                || (kind == StoreKind.AZURE ? ENCODED_DOTS : DOTS).matcher(path).find()) {
            return Optional.empty();
        }
        String authority = parts.authority().toLowerCase(Locale.ROOT);
        if (!parts.scheme().equals("file")) {
            return Optional.of(new CanonicalPath(
                    (kind == null ? parts.scheme() : kind.scheme()) + "://"
                            + (kind == StoreKind.AZURE ? authority.replaceFirst("\\.blob\\.", ".dfs.") : authority),
                    trimmed(path)));
        }
        return path.startsWith("/") && (authority.isEmpty() || authority.equals("localhost"))
                ? Optional.of(
                        new CanonicalPath(LOCAL, trimmed(SLASHES.matcher(path).replaceAll("/"))))
                : Optional.empty();
    }

    /** The inverse of {@link #toString}. */
    static CanonicalPath stored(String text) {
        int slash = text.indexOf('/', text.indexOf("://") + 3);
        return slash < 0
                ? new CanonicalPath(text, "")
                : new CanonicalPath(text.substring(0, slash), text.substring(slash));
    }

    boolean isLocal() {
        return store.equals(LOCAL);
    }

    /** With symbolic links followed, as far as the path exists. Empty when one of them leads nowhere. */
    Optional<CanonicalPath> real() {
        if (!isLocal()) {
            return Optional.of(this);
        }
        try {
            Path whole = localPath();
            Path existing = existingPart();
            return Optional.of(stored(trimmed(Location.of(existing.toRealPath().resolve(existing.relativize(whole))))));
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Whether a local file stands where this folder, or one above it, would be. */
    boolean isBlocked() {
        return isLocal() && !Files.isDirectory(existingPart());
    }

    /** Whether the other is this or lies in it, on folder boundaries. */
    public boolean covers(CanonicalPath other) {
        return other.path.startsWith(path)
                && (other.path.length() == path.length() || other.path.charAt(path.length()) == '/')
                && store.equals(other.store);
    }

    boolean overlaps(CanonicalPath other) {
        return covers(other) || other.covers(this);
    }

    CanonicalPath parent() {
        return new CanonicalPath(store, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
    }

    /** The table's folder that this folder of metadata files suggests. */
    CanonicalPath home() {
        return path.endsWith("/metadata") ? parent() : this;
    }

    /** The path from a folder that covers this, with a slash at its start. */
    String below(CanonicalPath folder) {
        return path.substring(folder.path.length());
    }

    @Override
    public String toString() {
        return store + path;
    }

    private Path localPath() {
        // A drive's letter follows a slash in a location, and none in a path.
        return Path.of(File.separatorChar == '\\' && path.indexOf(':') == 2 ? path.substring(1) + "/" : path + "/");
    }

    private Path existingPart() {
        Path part = localPath();
        while (part.getParent() != null && !Files.exists(part, LinkOption.NOFOLLOW_LINKS)) {
            part = requireNonNull(part.getParent());
        }
        return part;
    }

    private static String trimmed(String path) {
        String trimmed = Location.withoutTrailingSlash(path);
        return trimmed.equals("/") ? "" : trimmed;
    }
}
