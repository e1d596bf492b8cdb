package dev.serac.core.internal.storage;

import dev.serac.error.SeracException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Hands each call to the storage that holds its location. */
public abstract class RoutingStorage implements Storage {
    protected abstract Storage storeOf(String location);

    @Override
    public byte[] read(String location) {
        return storeOf(location).read(location);
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return storeOf(location).read(location, offset, length);
    }

    @Override
    public long size(String location) {
        return storeOf(location).size(location);
    }

    @Override
    public boolean exists(String location) {
        return storeOf(location).exists(location);
    }

    @Override
    public void create(String location, byte[] content) {
        cache().forget(location);
        storeOf(location).create(location, content);
    }

    @Override
    public CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        cache().forget(location);
        return storeOf(location).createWithoutWaiting(location, content);
    }

    @Override
    public void put(Path local, String location) {
        cache().forget(location);
        storeOf(location).put(local, location);
    }

    @Override
    public void replace(Path local, String location) {
        cache().forget(location);
        storeOf(location).replace(local, location);
    }

    @Override
    public String origin(String location) {
        return storeOf(location).origin(location);
    }

    @Override
    public Path localPath(String location) {
        return storeOf(location).localPath(location);
    }

    @Override
    public Path stagingFolder(String location) {
        return storeOf(location).stagingFolder(location);
    }

    @Override
    public void delete(String location) {
        cache().forget(location);
        storeOf(location).delete(location);
    }

    @Override
    public Map<String, String> deleteAll(Collection<String> locations) {
        Map<String, String> failures = new LinkedHashMap<>();
        Map<Storage, List<String>> byStore = new LinkedHashMap<>();
        for (String location : locations) {
            cache().forget(location);
            try {
                byStore.computeIfAbsent(storeOf(location), store -> new ArrayList<>())
                        .add(location);
            } catch (SeracException e) {
                failures.put(location, String.valueOf(e.getMessage()));
            }
        }
        byStore.forEach((store, own) -> failures.putAll(store.deleteAll(own)));
        return failures;
    }

    @Override
    public Stream<Listed> list(String folder) {
        return storeOf(folder).list(folder);
    }

    @Override
    public Stream<Listed> listLevel(String folder) {
        return storeOf(folder).listLevel(folder);
    }
}
