package dev.serac.engine.internal.cache;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * A finished file of the cache, which never changes. Its name ends in a checksum, so that what a crash or a cleaner of
 * temporary files has damaged is fetched again and never read.
 */
final class CachedFile {
    private static final Pattern NAME =
            Pattern.compile("((?:[0-9a-f]{32}-){2}[0-9a-f]{32})\\.([0-9a-f]{1,8})\\.(copy|splice)");

    private final Path path;
    private final long checksum;
    private volatile boolean checked;

    private CachedFile(Path path, long checksum, boolean checked) {
        this.path = path;
        this.checksum = checksum;
        this.checked = checked;
    }

    /** Empty for a file that was never finished. */
    static Optional<CachedFile> found(Path path) {
        Matcher name = NAME.matcher(String.valueOf(path.getFileName()));
        return name.matches()
                ? Optional.of(new CachedFile(path, Long.parseLong(name.group(2), 16), false))
                : Optional.empty();
    }

    /** Whether a file of the cache, finished or not, may hold rows of one of these {@link CachedRanges#locationName}s. */
    static boolean mayBeOf(String name, Set<String> locationNames) {
        String[] parts = name.split("-");
        // A name of another form does not tell its location, and is never read.
        return parts.length != 3 || locationNames.contains(parts[0]);
    }

    static CachedFile finish(Path draft, CachedRanges cachedRanges) throws IOException {
        long checksum = checksumOf(draft);
        Path path = draft.resolveSibling(cachedRanges.name() + "." + Long.toHexString(checksum)
                + (cachedRanges.splice() == null ? ".copy" : ".splice"));
        return new CachedFile(Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE), checksum, true);
    }

    Path path() {
        return path;
    }

    String excerptName() {
        String name = String.valueOf(path.getFileName());
        return name.substring(0, name.indexOf('.'));
    }

    boolean isSpliced() {
        return path.toString().endsWith(".splice");
    }

    /** What an earlier process left is read through once. The new time keeps its place among the recently used for the next. */
    boolean isSound() {
        try {
            if (!checked && checksumOf(path) == checksum) {
                Files.setLastModifiedTime(path, FileTime.from(Instant.now()));
                checked = true;
            }
            return checked && Files.exists(path);
        } catch (IOException gone) {
            return false;
        }
    }

    void delete() {
        boolean unused = path.toFile().delete();
    }

    private static long checksumOf(Path path) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = Files.newInputStream(path)) {
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                checksum.update(buffer, 0, read);
            }
        }
        return checksum.getValue();
    }
}
