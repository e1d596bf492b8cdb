package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StoreKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One cloud's requests. Each method tries once and throws {@link StoreFailure}; {@link RemoteStorage} decides what follows.
 * One instance serves all tables of a catalog from many threads, so settings and credentials come with each call.
 */
public interface ObjectStore extends AutoCloseable {
    /** The entry of an object's metadata that says which write made it. */
    String WRITE_ID = "seracwrite";

    /** Found with {@link java.util.ServiceLoader}. No class of an SDK may load before {@link #open}. */
    interface Provider {
        StoreKind kind();

        ObjectStore open();
    }

    record Stat(long size, @Nullable String writeId) {}

    record Entry(String key, long size, Instant modified) {
        /** @param prefix what the keys in it start with, up to a slash */
        public static Entry folder(String prefix) {
            return new Entry(prefix, -1, Instant.EPOCH);
        }
    }

    /** @param next asks for the page after this one, and is null on the last */
    record Page(List<Entry> entries, @Nullable String next) {}

    /** The properties to check after a failure, in words that follow "Check". */
    record Advice(String credentials, String endpoint) {}

    Advice advice();

    /** Where requests for this location go. */
    String endpoint(Location location, StoreSettings settings);

    byte[] read(RequestTarget file);

    /** Fewer bytes where the file ends early. The length is not 0. */
    byte[] read(RequestTarget file, long offset, int length);

    Stat stat(RequestTarget file);

    /** Makes an object with the upload's id, or fails as {@code EXISTS} unless it may replace one. Each request goes through the upload. */
    void write(Upload upload);

    /** How many keys one call of {@link #delete} takes. */
    default int deleteBatch(StoreSettings settings) {
        return 1;
    }

    /** Deletes keys of the target's bucket, and gives those that failed. A missing key may be one of them. */
    Map<String, StoreFailure> delete(RequestTarget bucket, List<String> keys);

    /**
     * Files whose keys start with the target's, without the objects that stand for folders.
     *
     * @param deep false for one entry in the place of all that lie beyond a further slash
     */
    Page list(RequestTarget prefix, boolean deep, @Nullable String page);

    @Override
    void close();
}
