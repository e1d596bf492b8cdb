package dev.serac.core.internal.storage.remote;

import dev.serac.error.StorageException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The bytes of a new file, of which any part can be read again. */
record UploadContent(long size, Parts parts) {
    interface Parts {
        byte[] read(long offset, int length);
    }

    static UploadContent of(byte[] bytes) {
        return new UploadContent(
                bytes.length,
                (offset, length) -> length == bytes.length
                        ? bytes
                        : Arrays.copyOfRange(bytes, (int) offset, (int) offset + length));
    }

    static UploadContent of(Path file) {
        try {
            return new UploadContent(Files.size(file), (offset, length) -> read(file, offset, length));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static byte[] read(Path file, long offset, int length) {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[length];
            in.seek(offset);
            in.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static StorageException unreadable(Path file, IOException e) {
        return new StorageException("Cannot read " + file + " to upload it: " + e + ".", e);
    }
}
