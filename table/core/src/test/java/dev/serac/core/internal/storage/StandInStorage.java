package dev.serac.core.internal.storage;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Local files with a cache, whose reads are noted, and whose origin and late syncs a test decides. */
public final class StandInStorage implements Storage {
    public final List<String> reads = new ArrayList<>();
    public Function<String, String> origins = location -> "here";
    public Function<String, CompletableFuture<?>> syncs = CompletableFuture::completedFuture;
    public boolean remote;

    private final Storage local = new LocalStorage();
    private final ReadCache cache = new ReadCache(new ReadCache.Budget(1 << 20));

    @Override
    public byte[] read(String location) {
        reads.add(location);
        return local.read(location);
    }

    @Override
    public CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        local.create(location, content);
        return syncs.apply(location);
    }

    @Override
    public boolean isLocal(String location) {
        return !remote;
    }

    @Override
    public String origin(String location) {
        return origins.apply(location);
    }

    @Override
    public ReadCache cache() {
        return cache;
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return local.read(location, offset, length);
    }

    @Override
    public long size(String location) {
        return local.size(location);
    }

    @Override
    public boolean exists(String location) {
        return local.exists(location);
    }

    @Override
    public void create(String location, byte[] content) {
        local.create(location, content);
    }

    @Override
    public void put(Path file, String location) {
        local.put(file, location);
    }

    @Override
    public Path localPath(String location) {
        return local.localPath(location);
    }

    @Override
    public Path stagingFolder(String location) {
        return local.stagingFolder(location);
    }

    @Override
    public void delete(String location) {
        local.delete(location);
    }

    @Override
    public Stream<Listed> list(String folder) {
        return local.list(folder);
    }
}
