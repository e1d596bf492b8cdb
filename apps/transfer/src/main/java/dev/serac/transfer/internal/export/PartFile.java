package dev.serac.transfer.internal.export;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden file that an export writes before it has its name. A lock shows that its process lives. That is on a second file,
 * since a process loses its locks on a file whenever any of its code closes it.
 */
final class PartFile implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\\.serac-[0-9a-f-]{36}\\.(part|lock)");
    /** A part with no lock file beside it shows life only by being written to. */
    private static final Duration ABANDONED = Duration.ofDays(1);
    /** This process's own, whose lock files it must not open again. */
    private static final Set<String> LIVE = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final String stem = ".serac-" + UUID.randomUUID();
    private @Nullable FileChannel lock;

    PartFile(Path folder) {
        this.folder = folder;
    }

    Path path() {
        return folder.resolve(stem + ".part");
    }

    /** Makes it, empty, and clears those that killed exports left in the folder. */
    void create() throws IOException {
        String[] names =
                folder.toFile().list((parent, name) -> NAME.matcher(name).matches());
        for (String name : names == null ? new String[0] : names) {
            clearIfDead(name.substring(0, name.lastIndexOf('.')));
        }
        LIVE.add(stem);
        lock = FileChannel.open(lockOf(stem), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            lock.lock();
        } catch (IOException noLocksHere) {
            Files.deleteIfExists(lockOf(stem));
        }
        Files.createFile(path());
    }

    @Override
    public void close() throws IOException {
        try (FileChannel unused = lock) {
            Files.deleteIfExists(path());
            Files.deleteIfExists(lockOf(stem));
        } finally {
            LIVE.remove(stem);
        }
    }

    private void clearIfDead(String other) {
        if (LIVE.contains(other)) {
            return;
        }
        Path part = folder.resolve(other + ".part");
        try {
            if (Files.isRegularFile(lockOf(other), LinkOption.NOFOLLOW_LINKS)) {
                try (FileChannel channel = FileChannel.open(lockOf(other), StandardOpenOption.WRITE)) {
                    if (channel.tryLock() != null) {
                        Files.deleteIfExists(part);
                        Files.delete(lockOf(other));
                    }
                }
            } else if (Files.getLastModifiedTime(part)
                    .toInstant()
                    .plus(ABANDONED)
                    .isBefore(Instant.now())) {
                Files.delete(part);
            }
        } catch (IOException | OverlappingFileLockException notOursToClear) {
            // It is another user's, or another export is clearing it.
        }
    }

    private Path lockOf(String name) {
        return folder.resolve(name + ".lock");
    }
}
