package dev.serac.transfer.internal.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A file that is written aside, and takes its name only when it is whole. */
public final class OutputFile implements AutoCloseable {
    private final String name;
    private final @Nullable Storage store;
    private final boolean overwrite;
    private final Path target;
    private final PartFile part;
    private final Path draft;

    /**
     * @param store null for a local file
     * @param scratch where a file for a store is drafted
     */
    OutputFile(String name, @Nullable Storage store, boolean overwrite, Path scratch) throws IOException {
        this.name = name;
        this.store = store;
        this.overwrite = overwrite;
        this.target = store == null ? real(Path.of(Location.parse(name).path())) : scratch;
        // Beside a local target, so that it gets there by a rename.
        this.part = new PartFile(requireNonNullElse(target.getParent(), target));
        this.draft = part.path();
        if (store == null && Files.isDirectory(target)) {
            throw new InvalidInputException(name + " is a folder. Name a file in it.");
        }
        if (!overwrite && exists()) {
            throw taken();
        }
    }

    public static StorageException unwritable(String name, IOException e) {
        String reason = e instanceof AccessDeniedException
                ? "permission denied"
                : e instanceof NoSuchFileException ? "its folder does not exist" : e.getMessage();
        return new StorageException("Cannot write " + name + ": " + reason + ".", e);
    }

    /** With every link followed. */
    String location() {
        return store == null ? Location.of(target) : name;
    }

    boolean exists() {
        return store == null ? Files.exists(target, LinkOption.NOFOLLOW_LINKS) : store.exists(name);
    }

    /** Makes the draft, empty. A file that it will replace lends it its permissions, so that none are widened. */
    Path draft() throws IOException {
        part.create();
        if (store == null
                && Files.exists(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        return draft;
    }

    void publish() throws IOException {
        if (store != null) {
            if (overwrite) {
                store.replace(draft, name);
            } else {
                store.put(draft, name);
            }
            return;
        }
        try (FileChannel file = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            file.force(true);
        }
        try {
            if (overwrite) {
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.move(draft, target);
            }
        } catch (FileAlreadyExistsException e) {
            throw taken();
        }
    }

    @Override
    public void close() throws IOException {
        part.close();
    }

    private AlreadyExistsException taken() {
        return new AlreadyExistsException(
                ErrorCode.PATH_ALREADY_EXISTS, "The file " + name + " exists already. Give --overwrite to replace it.");
    }

    static Path real(Path path) throws IOException {
        Path absolute = path.toAbsolutePath();
        return Files.exists(absolute)
                ? absolute.toRealPath()
                : requireNonNull(absolute.getParent()).toRealPath().resolve(absolute.getFileName());
    }
}
