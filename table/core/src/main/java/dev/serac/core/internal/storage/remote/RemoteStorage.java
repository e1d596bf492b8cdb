package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Keeps the promises of {@link Storage} on top of one cloud's requests. */
public final class RemoteStorage implements Storage, AutoCloseable {
    private final ObjectStore store;
    private final Function<String, PrefixSettings> routes;
    private final Path tempFolder;
    private final RequestRetries requests;
    private final NetworkThreads workers = new NetworkThreads();

    public RemoteStorage(
            ObjectStore store, Function<String, PrefixSettings> routes, Path tempFolder, Consumer<Duration> sleeper) {
        this.store = store;
        this.routes = routes;
        this.tempFolder = tempFolder;
        this.requests = new RequestRetries(store, sleeper);
    }

    @Override
    public byte[] read(String location) {
        return send("read", fileRoute(location), location, store::read);
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        if (offset >= 0 && length > 0) {
            byte[] bytes = send("read", fileRoute(location), location, file -> range(file, offset, length));
            if (bytes.length == length) {
                return bytes;
            }
        }
        long size = size(location);
        if (offset < 0 || length < 0 || offset + length > size) {
            throw new DamagedFileException(
                    location, "it has " + size + " bytes, too few for the " + length + " expected at " + offset);
        }
        if (length > 0) {
            throw new StorageException(
                    "Cannot read " + location + ": the store did not send the range that was asked for.", null);
        }
        return new byte[0];
    }

    @Override
    public long size(String location) {
        return send("read", fileRoute(location), location, store::stat).size();
    }

    @Override
    public boolean exists(String location) {
        try {
            return namesFile(location) && size(location) >= 0;
        } catch (NotFoundException e) {
            return false;
        }
    }

    @Override
    public void create(String location, byte[] content) {
        write(location, UploadContent.of(content), false);
    }

    @Override
    public void put(Path local, String location) {
        write(location, UploadContent.of(local), false);
        // The file is stored. A copy that cannot be deleted goes with its staging folder.
        boolean unused = local.toFile().delete();
    }

    @Override
    public void replace(Path local, String location) {
        write(location, UploadContent.of(local), true);
    }

    @Override
    public String origin(String location) {
        PrefixSettings route = route(location);
        return route.kind().scheme() + " " + store.endpoint(Location.parse(location), route.settings());
    }

    @Override
    public Path localPath(String location) {
        throw new UnsupportedFeatureException("This needs a file on this machine, and " + location + " is not one.");
    }

    @Override
    public Path stagingFolder(String location) {
        return ScratchFolder.in(tempFolder).path();
    }

    @Override
    public void delete(String location) {
        String failure = deleteAll(List.of(location)).get(location);
        if (failure != null) {
            throw new StorageException(failure, null);
        }
    }

    @Override
    public Map<String, String> deleteAll(Collection<String> locations) {
        return new BulkDelete(store, requests).run(locations, this::fileRoute, workers);
    }

    @Override
    public Stream<Listed> list(String folder) {
        return list(folder, true);
    }

    @Override
    public Stream<Listed> listLevel(String folder) {
        return list(folder, false);
    }

    /** A page is fetched when the stream reaches it. */
    private Stream<Listed> list(String folder, boolean deep) {
        String prefix = Location.child(folder, "");
        int prefixLength = RequestTarget.keyOf(Location.parse(prefix)).length();
        Iterator<ObjectStore.Entry> entries = new Iterator<>() {
            private Iterator<ObjectStore.Entry> page = Collections.emptyIterator();
            private @Nullable String next;
            private boolean more = true;

            @Override
            public boolean hasNext() {
                while (!page.hasNext() && more) {
                    ObjectStore.Page fetched =
                            send("list", route(prefix), prefix, target -> store.list(target, deep, next));
                    page = fetched.entries().iterator();
                    next = fetched.next();
                    more = next != null;
                }
                return page.hasNext();
            }

            @Override
            public ObjectStore.Entry next() {
                return page.next();
            }
        };
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED), false)
                .filter(entry -> entry.size() < 0 || !entry.key().endsWith("/"))
                .map(entry -> new Listed(prefix + entry.key().substring(prefixLength), entry.size(), entry.modified()));
    }

    @Override
    public void close() {
        workers.close();
        store.close();
    }

    private byte[] range(RequestTarget file, long offset, int length) {
        try {
            return store.read(file, offset, length);
        } catch (StoreFailure failure) {
            if (failure.kind() == StoreFailure.Kind.BEYOND_END) {
                return new byte[0];
            }
            throw failure;
        }
    }

    private void write(String location, UploadContent content, boolean replaces) {
        PrefixSettings route = fileRoute(location);
        Upload upload = new Upload(route, location, content, replaces, requests, workers);
        try {
            store.write(upload);
        } catch (StoreFailure failure) {
            // After a lost reply, the next try finds the object there, or its multipart upload gone.
            boolean mayBeOurs =
                    failure.kind() == StoreFailure.Kind.EXISTS || failure.kind() == StoreFailure.Kind.NO_FILE;
            if (!mayBeOurs || !landed(route, location, upload)) {
                throw requests.explain("write", route, location, failure);
            }
        }
    }

    private boolean landed(PrefixSettings route, String location, Upload upload) {
        try {
            return upload.id().equals(upload.send(store::stat).writeId());
        } catch (StoreFailure failure) {
            if (failure.kind() == StoreFailure.Kind.NO_FILE) {
                return false;
            }
            throw requests.explain("write", route, location, failure);
        }
    }

    private <T> T send(String verb, PrefixSettings route, String location, Function<RequestTarget, T> request) {
        try {
            return requests.send(route, location, request);
        } catch (StoreFailure failure) {
            throw requests.explain(verb, route, location, failure);
        }
    }

    /** A request with no key would be about the bucket itself. */
    private PrefixSettings fileRoute(String location) {
        if (!namesFile(location)) {
            throw new InvalidInputException("'" + location + "' names a bucket, where a file is needed.");
        }
        return route(location);
    }

    private static boolean namesFile(String location) {
        return !RequestTarget.keyOf(Location.parse(location)).isEmpty();
    }

    private PrefixSettings route(String location) {
        if (Location.parse(location).authority().isEmpty()) {
            throw new InvalidInputException("'" + location + "' names no bucket. Write it as scheme://bucket/path.");
        }
        return routes.apply(location);
    }
}
