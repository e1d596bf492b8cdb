package dev.serac.catalog.jdbc.internal;

import dev.serac.core.internal.storage.ReadCache;
import dev.serac.core.internal.storage.RoutingStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's storage, which reads anywhere, and writes and deletes nothing that is another warehouse's. That is a folder under
 * another {@code catalog.db} and, until a copy is relocated, all that lies outside the copy's own folder.
 */
final class WarehouseStorage extends RoutingStorage {
    private final Storage storage;
    private final @Nullable DatabaseLocation home;
    private final String warehouse;

    /**
     * @param home null for a database that is no file
     * @param warehouse where new tables go
     */
    WarehouseStorage(Storage storage, @Nullable DatabaseLocation home, String warehouse) {
        this.storage = storage;
        this.home = home;
        this.warehouse = warehouse;
    }

    Storage unguarded() {
        return storage;
    }

    /** Why nothing in a folder may be changed. */
    Optional<String> refusal(String folder) {
        Optional<Path> given = RealPaths.local(folder);
        Optional<Path> real = given.map(RealPaths::of);
        DatabaseLocation.Origin origin = home == null ? null : home.origin().orElse(null);
        if (home != null && origin != null) {
            Path own = home.realFolder();
            if (real.filter(path -> path.startsWith(own)).isEmpty()
                    || (origin.exists() && RealPaths.of(origin.folder()).equals(own))) {
                return Optional.of(home.explain(origin));
            }
        }
        // A link may lead from a warehouse to a folder that has no database above it.
        return real.flatMap(this::warehouseAround)
                .or(() -> given.map(Path::normalize)
                        .filter(path -> !path.equals(real.orElseThrow()))
                        .flatMap(this::warehouseAround))
                .filter(holder -> !isOwn(holder, real.orElseThrow()))
                .map(holder ->
                        "It belongs to the warehouse " + holder + ". Work on it there, or choose another location. "
                                + (home == null ? "To copy a table from there, use copy_table." : home.remedy()));
    }

    @Override
    protected Storage storeOf(String location) {
        return storage;
    }

    @Override
    public boolean isLocal(String location) {
        return storage.isLocal(location);
    }

    @Override
    public ReadCache cache() {
        return storage.cache();
    }

    @Override
    public void create(String location, byte[] content) {
        check("write", location, folderOf(location));
        storage.create(location, content);
    }

    @Override
    public CompletableFuture<?> createWithoutWaiting(String location, byte[] content) {
        check("write", location, folderOf(location));
        return storage.createWithoutWaiting(location, content);
    }

    @Override
    public void put(Path local, String location) {
        check("write", location, folderOf(location));
        storage.put(local, location);
    }

    @Override
    public void replace(Path local, String location) {
        check("write", location, folderOf(location));
        storage.replace(local, location);
    }

    /** That of a remote location is a temporary one, which reads use too. */
    @Override
    public Path stagingFolder(String location) {
        if (isLocal(location)) {
            check("write to", location, location);
        }
        return storage.stagingFolder(location);
    }

    @Override
    public void delete(String location) {
        check("delete", location, folderOf(location));
        storage.delete(location);
    }

    @Override
    public Map<String, String> deleteAll(Collection<String> locations) {
        Map<String, Optional<String>> refusals = new HashMap<>();
        Map<String, String> failures = new LinkedHashMap<>();
        List<String> own = new ArrayList<>();
        for (String location : locations) {
            refusals.computeIfAbsent(folderOf(location), this::refusal)
                    .ifPresentOrElse(
                            reason -> failures.put(location, sentence("delete", location, reason)),
                            () -> own.add(location));
        }
        failures.putAll(storage.deleteAll(own));
        return failures;
    }

    void check(String verb, String location, String folder) {
        refusal(folder).ifPresent(reason -> {
            throw new InvalidInputException(ErrorCode.READ_ONLY, sentence(verb, location, reason));
        });
    }

    /** The nearest folder with a catalog database, so that one warehouse may lie in another. */
    private Optional<Path> warehouseAround(Path path) {
        for (Path folder = path; folder != null; folder = folder.getParent()) {
            if (isHome(folder) || holdsNamesake(folder) || holds(folder, DatabaseLocation.USUAL_NAME)) {
                return Optional.of(folder);
            }
        }
        return Optional.empty();
    }

    /** A database of another kind or name may share its {@code warehouse} with a {@code catalog.db}, and be no copy of it. */
    private boolean isOwn(Path holder, Path folder) {
        if (isHome(holder)) {
            return true;
        }
        if (home != null && holdsNamesake(holder)) {
            return home.isSameFile(holder.resolve(home.name()));
        }
        return RealPaths.local(warehouse)
                .map(RealPaths::of)
                .filter(root -> root.startsWith(RealPaths.of(holder)) && folder.startsWith(root))
                .isPresent();
    }

    /** A first table's files are written before the database is. */
    private boolean isHome(Path folder) {
        return home != null && folder.equals(home.realFolder());
    }

    private boolean holdsNamesake(Path folder) {
        return home != null && holds(folder, home.name());
    }

    private static boolean holds(Path folder, String database) {
        return folder.resolve(database).toFile().isFile();
    }

    private static String sentence(String verb, String location, String reason) {
        return "Cannot " + verb + " " + location + ". " + reason;
    }

    private static String folderOf(String location) {
        return location.substring(0, location.lastIndexOf('/') + 1);
    }
}
