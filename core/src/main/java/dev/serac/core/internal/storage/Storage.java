package dev.serac.core.internal.storage;

import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * The port to a file store. Locations are opaque, and files never change once written. Implementations are thread-safe,
 * throw {@link NotFoundException} for a missing file and {@link StorageException} for other failures.
 */
public interface Storage {
    /** A file in a listing. */
    record Listed(String location, long size, Instant modified) {}

    byte[] read(String location);

    /** Exactly these bytes; a file that ends before them is damaged. */
    byte[] read(String location, long offset, int length);

    long size(String location);

    boolean exists(String location);

    /** Writes a new file, which is durable on return. It never replaces one. */
    void create(String location, byte[] content);

    /** Makes a local file a new stored one, which is durable on return. The local file is gone afterwards. */
    void put(Path local, String location);

    /** A local path to read the file from. */
    Path localPath(String location);

    /** A new local folder from which {@link #put} to places under a location is cheap. The caller deletes it. */
    Path stagingFolder(String location);

    /** Succeeds for a missing file too. */
    void delete(String location);

    /** Every file under a folder, at any depth, with locations that start with the folder's. The caller closes the stream. */
    Stream<Listed> list(String folder);
}
