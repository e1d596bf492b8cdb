package dev.serac.core.internal.storage.remote;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ReadCache;
import dev.serac.core.internal.storage.RoutingStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.error.UnsupportedFeatureException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** The storage of one catalog. It picks a store by each location's scheme, and loads a cloud's module on first use. */
public final class StorageRouter extends RoutingStorage implements AutoCloseable {
    private final Storage local = new LocalStorage();
    private final ReadCache cache = new ReadCache();
    private final SettingsByPrefix routes;
    private final Path tempFolder;
    private final Iterable<ObjectStore.Provider> providers;
    private final Consumer<Duration> sleeper;
    private final Map<StoreKind, RemoteStorage> stores = new EnumMap<>(StoreKind.class);
    private volatile Consumer<List<String>> onDeleted = locations -> {};

    /** @param properties the catalog's. Those that are not about storage are passed over. */
    public StorageRouter(Map<String, String> properties, Path tempFolder) {
        this(properties, tempFolder, StorageRouter::installedProviders, Environment::sleep);
    }

    /** @param sleeper waits between the tries of a request */
    public StorageRouter(
            Map<String, String> properties,
            Path tempFolder,
            Iterable<ObjectStore.Provider> providers,
            Consumer<Duration> sleeper) {
        this.routes = new SettingsByPrefix(properties);
        this.tempFolder = tempFolder;
        this.providers = providers;
        this.sleeper = sleeper;
    }

    /**
     * Says how the files in a folder are reached from now on. The longest prefix wins alone: nothing is inherited from a
     * shorter one. It is cheap, and makes no client.
     *
     * @param prefix a folder, a bucket, or a scheme such as {@code s3}
     */
    public void attach(String prefix, Access access) {
        routes.attach(prefix, access);
    }

    /** Tells of the remote files that it was asked to delete, afterwards, so that local copies of them can go too. */
    public StorageRouter onDeleted(Consumer<List<String>> listener) {
        onDeleted = listener;
        return this;
    }

    @Override
    public void delete(String location) {
        try {
            super.delete(location);
        } finally {
            tellDeleted(List.of(location));
        }
    }

    @Override
    public Map<String, String> deleteAll(Collection<String> locations) {
        try {
            return super.deleteAll(locations);
        } finally {
            tellDeleted(locations);
        }
    }

    @Override
    public ReadCache cache() {
        return cache;
    }

    /** Closes its connections, and empties its cache. */
    @Override
    public synchronized void close() {
        stores.values().forEach(RemoteStorage::close);
        stores.clear();
        cache.clear();
    }

    @Override
    protected Storage storeOf(String location) {
        if (isLocal(location)) {
            return local;
        }
        String scheme = Location.parse(location).scheme();
        return open(StoreKind.of(scheme)
                .orElseThrow(() -> new UnsupportedFeatureException("Serac has no storage for '" + scheme + "://"
                        + Location.parse(location).authority() + "', where " + location
                        + " lies. It supports local files, S3 (s3, s3a, s3n), Azure (abfs, abfss, wasb, wasbs) and"
                        + " Google Cloud Storage (gs).")));
    }

    private void tellDeleted(Collection<String> locations) {
        List<String> remote =
                locations.stream().filter(location -> !isLocal(location)).toList();
        if (!remote.isEmpty()) {
            onDeleted.accept(remote);
        }
    }

    private synchronized Storage open(StoreKind kind) {
        return stores.computeIfAbsent(kind, key -> {
            for (ObjectStore.Provider provider : providers) {
                if (provider.kind() == kind) {
                    return new RemoteStorage(
                            provider.open(), location -> routes.of(kind, location), tempFolder, sleeper);
                }
            }
            throw new UnsupportedFeatureException("Locations in " + kind.scheme() + ":// need the artifact dev.serac:"
                    + kind.artifact() + ". Add it to the class path.");
        });
    }

    private static Iterator<ObjectStore.Provider> installedProviders() {
        return ServiceLoader.load(ObjectStore.Provider.class, StorageRouter.class.getClassLoader())
                .iterator();
    }
}
