package dev.serac.server.internal.confine;

import dev.serac.core.internal.storage.ReadCache;
import dev.serac.core.internal.storage.Storage;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A catalog's storage for one table. Manifests can name any file, so each location is judged when it is used. */
final class ConfinedStorage implements Storage {
    private final Storage storage;
    private final Roots roots;
    private final ClaimedFolders claimedFolders;
    private final Predicate<CanonicalPath> isLoose;

    /** @param isLoose whether a file belongs to no table */
    ConfinedStorage(Storage storage, Roots roots, ClaimedFolders claimedFolders, Predicate<CanonicalPath> isLoose) {
        this.storage = storage;
        this.roots = roots;
        this.claimedFolders = claimedFolders;
        this.isLoose = isLoose;
    }

    static LocationRefusedException outside(String location) {
        return new LocationRefusedException(
                location,
                "it is outside the table's own folders, which are its location and its data and metadata paths");
    }

    @Override
    public byte[] read(String location) {
        return storage.read(readable(location));
    }

    @Override
    public byte[] read(String location, long offset, int length) {
        return storage.read(readable(location), offset, length);
    }

    @Override
    public long size(String location) {
        return storage.size(readable(location));
    }

    @Override
    public boolean exists(String location) {
        return storage.exists(readable(location));
    }

    @Override
    public boolean isLocal(String location) {
        return storage.isLocal(location);
    }

    /** Cached files are found by this alone. */
    @Override
    public String origin(String location) {
        return storage.origin(readable(location));
    }

    @Override
    public ReadCache cache() {
        return storage.cache();
    }

    @Override
    public Path localPath(String location) {
        return storage.localPath(readable(location));
    }

    @Override
    public void create(String location, byte[] content) {
        storage.create(own(location), content);
    }

    @Override
    public void put(Path local, String location) {
        storage.put(local, own(location));
    }

    @Override
    public Path stagingFolder(String location) {
        return storage.stagingFolder(own(location));
    }

    @Override
    public void delete(String location) {
        storage.delete(own(location));
    }

    @Override
    public Map<String, String> deleteAll(Collection<String> locations) {
        Map<String, String> failures = new LinkedHashMap<>();
        List<String> permitted = new ArrayList<>();
        for (String location : locations) {
            try {
                permitted.add(own(location));
            } catch (LocationRefusedException e) {
                failures.put(location, String.valueOf(e.getMessage()));
            }
        }
        failures.putAll(storage.deleteAll(permitted));
        return failures;
    }

    @Override
    public Stream<Listed> list(String folder) {
        Stream<Listed> files = storage.list(own(folder));
        return claimedFolders.enclaves().isEmpty()
                ? files
                : files.filter(file -> roots.locate(file.location())
                        .filter(claimedFolders::covers)
                        .isPresent());
    }

    private String own(String location) {
        if (!claimedFolders.covers(roots.require(location))) {
            throw outside(location);
        }
        return location;
    }

    private String readable(String location) {
        CanonicalPath site = roots.require(location);
        if (!claimedFolders.covers(site) && !(roots.isShared(site) && isLoose.test(site))) {
            throw outside(location);
        }
        return location;
    }
}
