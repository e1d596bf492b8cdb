package dev.serac.core.internal.storage;

import dev.serac.error.CancelledException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The port to a file store. Locations are opaque, and files never change once written. Implementations are thread-safe,
 * throw {@link NotFoundException} for a missing file and {@link StorageException} for other failures.
 */
public interface Storage {
    /** A file in a listing. */
    record Listed(String location, long size, Instant modified) {
        public static Listed folder(String location) {
            return new Listed(location, -1, Instant.EPOCH);
        }

        /** Only {@link Storage#listLevel} gives folders. */
        public boolean isFolder() {
            return size < 0;
        }
    }

    byte[] read(String location);

    /** Exactly these bytes; a file that ends before them is damaged. */
    byte[] read(String location, long offset, int length);

    long size(String location);

    boolean exists(String location);

    /** Writes a new file, which is durable on return. It never replaces one. */
    void create(String location, byte[] content);

    /** As {@link #create}, but the file is only readable on return. It is durable once the result has completed normally. */
    default CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        create(location, content);
        return CompletableFuture.completedFuture(location);
    }

    /** Makes a local file a new stored one, which is durable on return. The local file is gone afterwards. */
    void put(Path local, String location);

    /** Uploads a local file in the place of any object that is there, which stays if that fails. Never for a table's file. */
    default void replace(Path local, String location) {
        throw new UnsupportedFeatureException(
                "The store of " + location + " cannot replace a file. Choose another name.");
    }

    /** Whether the file is on this machine, and so has a {@link #localPath}. */
    default boolean isLocal(String location) {
        return Location.parse(location).scheme().equals("file");
    }

    /**
     * Names the store that holds a location, with its endpoint and never with a secret. The same location at the same
     * origin is the same file. The store is not asked.
     */
    String origin(String location);

    /** Where what is decoded from these files may be kept. Ask for a file's {@link #origin} before each look-up. */
    default ReadCache cache() {
        return ReadCache.NONE;
    }

    /** The path of a local file. Any other is refused. */
    Path localPath(String location);

    /** A new local folder from which {@link #put} to places under a location is cheap. The caller deletes it. */
    Path stagingFolder(String location);

    /** Succeeds for a missing file too. */
    void delete(String location);

    /**
     * Deletes many files, in bulk where the store can. One that fails does not hold up the others.
     *
     * @return each location that may still exist, with a sentence that names it and says why
     */
    default Map<String, String> deleteAll(Collection<String> locations) {
        Map<String, String> failures = new LinkedHashMap<>();
        for (String location : locations) {
            try {
                delete(location);
            } catch (CancelledException e) {
                throw e;
            } catch (SeracException e) {
                failures.put(location, String.valueOf(e.getMessage()));
            }
        }
        return failures;
    }

    /** Every file under a folder, at any depth, with locations that start with the folder's. The caller closes the stream. */
    Stream<Listed> list(String folder);

    /** Files and folders that together hold all that {@link #list} gives, so that several machines can list a large folder. */
    default Stream<Listed> listLevel(String folder) {
        return list(folder);
    }
}
