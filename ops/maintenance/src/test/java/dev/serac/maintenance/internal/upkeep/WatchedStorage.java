package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Storage;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Local storage that tells a test of each call before making it, so that the test can fail it or get in first. */
public final class WatchedStorage implements Storage {
    private final Storage files = new LocalStorage();

    public volatile BiConsumer<String, String> watcher = (verb, location) -> {};

    /** Runs the action once, before the first such call. */
    public void before(String verb, String locationPart, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        watcher = (called, location) -> {
            if (called.equals(verb) && location.contains(locationPart) && !done.getAndSet(true)) {
                action.run();
            }
        };
    }

    private Storage on(String verb, String location) {
        watcher.accept(verb, location);
        return files;
    }

    @Override
    public byte[] read(String location) {
        return on("read", location).read(location);
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return on("read", location).read(location, offset, length);
    }

    @Override
    public long size(String location) {
        return files.size(location);
    }

    @Override
    public boolean exists(String location) {
        return files.exists(location);
    }

    @Override
    public void create(String location, byte[] content) {
        on("create", location).create(location, content);
    }

    @Override
    public void put(Path local, String location) {
        on("create", location).put(local, location);
    }

    @Override
    public String origin(String location) {
        return files.origin(location);
    }

    @Override
    public Path localPath(String location) {
        return files.localPath(location);
    }

    @Override
    public Path stagingFolder(String location) {
        return files.stagingFolder(location);
    }

    @Override
    public void delete(String location) {
        on("delete", location).delete(location);
    }

    @Override
    public Stream<Listed> list(String folder) {
        return on("list", folder).list(folder);
    }
}
