package dev.serac.core.internal.storage;

import dev.serac.error.StorageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A local folder that is deleted, with all in it, on close. */
public record ScratchFolder(Path path) implements AutoCloseable {
    public static ScratchFolder in(Path parent) {
        try {
            return new ScratchFolder(Files.createTempDirectory(Files.createDirectories(parent), "serac-"));
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot make a temporary folder in " + parent + ". Choose another with --temp-dir.", e);
        }
    }

    @Override
    public void close() {
        delete(path.toFile());
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child);
        }
        // What cannot be deleted is left to orphan removal, or to the system's own cleaning.
        boolean unused = file.delete();
    }
}
