package dev.serac.core.internal.storage;

import dev.serac.error.StorageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file on local disk, for a library that reads nothing else. A download is deleted on close.
 *
 * @param location what messages call the file
 */
public record LocalCopy(
        Path path, String location, @Nullable ScratchFolder scratch) implements AutoCloseable {
    private static final int REQUEST_BYTES = 16 << 20;
    private static final int PARQUET_TAIL = 8;
    private static final int PARQUET_MAGIC = 4;

    public static LocalCopy of(Path path) {
        return new LocalCopy(path, path.toString(), null);
    }

    /** The file itself if it is local. */
    public static LocalCopy of(Storage storage, String location) {
        return storage.isLocal(location)
                ? new LocalCopy(storage.localPath(location), location, null)
                : download(storage, location, size -> 0);
    }

    /** Enough of a Parquet file to read its schema from. */
    public static LocalCopy ofParquetFooter(Storage storage, String location) {
        return storage.isLocal(location)
                ? of(storage, location)
                : download(storage, location, size -> {
                    long footer = size < PARQUET_TAIL
                            ? 0
                            : Integer.toUnsignedLong(ByteBuffer.wrap(storage.read(location, size - PARQUET_TAIL, 4))
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .getInt());
                    // Readers expect room for the magic before the footer.
                    return Math.max(0, size - PARQUET_TAIL - footer - 2 * PARQUET_MAGIC);
                });
    }

    /** Writes a file of any store to a new local one. */
    public static void copy(Storage storage, String location, Path target) {
        copy(storage, location, target, size -> 0);
    }

    @Override
    public void close() {
        Optional.ofNullable(scratch).ifPresent(ScratchFolder::close);
    }

    private static LocalCopy download(Storage storage, String location, LongUnaryOperator start) {
        ScratchFolder scratch = new ScratchFolder(storage.stagingFolder(location));
        try {
            Path path = scratch.path().resolve("download");
            copy(storage, location, path, start);
            return new LocalCopy(path, location, scratch);
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    private static void copy(Storage storage, String location, Path target, LongUnaryOperator start) {
        long size = storage.size(location);
        try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
            for (long at = start.applyAsLong(size); at < size; at += REQUEST_BYTES) {
                out.write(storage.read(location, at, (int) Math.min(REQUEST_BYTES, size - at)));
            }
        } catch (IOException e) {
            throw new StorageException("Cannot copy " + location + " to " + target + ": " + e.getMessage() + ".", e);
        }
    }
}
