package dev.serac.simulation;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.storage.Storage;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.Catalogs;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** The real product, from SQL down to the SQLite catalog, with its clock, ids, sleep, storage and catalog calls in the hands of a {@link World}. */
public final class Simulator implements AutoCloseable, LongConsumer {
    private static final Set<String> WITHOUT_REQUEST = Set.of(
            "isLocal",
            "cache",
            "origin",
            "localPath",
            "stagingFolder",
            "name",
            "requireWritable",
            "storage",
            "storageOf",
            "newLocation");

    private final Storage disk;
    private final Warehouse serac;
    private volatile World world = new World(0, -1);

    public Simulator(Path folder) {
        disk = new Disk(folder.resolve("files"), () -> world.scheduler.nowMs());

        InstantSource time = () -> Instant.ofEpochMilli(world.scheduler.nowMs());
        Map<String, Catalog> watched = new ConcurrentHashMap<>();
        serac = new SeracBuilder(folder)
                .property("warehouse", Disk.ROOT)
                .threads(1)
                .tempFolder(folder)
                .environment(new Environment(
                        time.withZone(ZoneOffset.UTC),
                        () -> world.newId(),
                        wait -> world.scheduler.sleep(wait),
                        Runnable::run,
                        1,
                        notice -> {}))
                .storage(intercepted(
                        Storage.class, disk, (method, arguments, call) -> world.onStorage(method, arguments, call)))
                .sessionCatalogs(catalogs -> intercepted(
                        Catalogs.class,
                        catalogs,
                        (method, arguments, call) -> !method.equals("get")
                                ? call.get()
                                : watched.computeIfAbsent(
                                        (String) arguments[0],
                                        name -> intercepted(Catalog.class, (Catalog) call.get(), this::onCatalog))))
                .open();
        serac.createNamespace("db");
    }

    /** @throws AssertionError with the seed and all that happened, when a guarantee is broken */
    World.Story run(long seed, int crashAtStep) {
        // A footer that an earlier seed left in the cache would change how many reads this one makes.
        serac.engine().footers().clear();
        world = new World(seed, crashAtStep);
        return world.run(serac, disk);
    }

    @Override
    public void accept(long seed) {
        run(seed, -1);
    }

    @Override
    public void close() {
        serac.close();
    }

    /** The records of who has which files are in the catalog too. */
    private Object onCatalog(String method, Object[] arguments, Supplier<Object> call) {
        return method.equals("directory")
                ? intercepted(TableDirectory.class, (TableDirectory) call.get(), this::onCatalog)
                : world.onCatalog(method, call);
    }

    private interface Interceptor {
        Object around(String method, Object[] arguments, Supplier<Object> call);
    }

    private static <T> T intercepted(Class<T> port, T target, Interceptor interceptor) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    }
                    Supplier<Object> call = () -> invoke(target, method, arguments);
                    return method.getDeclaringClass() == Object.class || WITHOUT_REQUEST.contains(method.getName())
                            ? call.get()
                            : interceptor.around(method.getName(), arguments, call);
                }));
    }

    private static Object invoke(Object target, Method method, Object[] arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }
}
