package dev.serac.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.catalog.jdbc.internal.DatabaseLocation;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.catalog.jdbc.internal.RealPaths;
import dev.serac.catalog.jdbc.internal.StoredPaths;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.maintenance.internal.upkeep.move.FolderMove;
import dev.serac.maintenance.internal.upkeep.move.WarehouseMove;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Makes all that a copied or moved warehouse names its own: first namespaces and claims, then each table and view. Only then
 * is the database recorded as being at home. Each step can be taken again, so the next run finishes one that was killed.
 */
public final class WarehouseRelocation {
    private static final String LOCATION = "location";

    /** Hears of each table or view that was not the warehouse's own. */
    public interface Listener {
        void relocated(String name, WarehouseMove.Result result);

        void failed(String name, SeracException failure);
    }

    private final JdbcCatalog catalog;
    private final DatabaseLocation home;
    private final StoredPaths stored;
    private final Engine engine;
    private final String folder;

    /** Of the database of the default catalog. */
    public WarehouseRelocation(Warehouse warehouse) {
        String name = warehouse.catalogs().defaultName();
        if (!(warehouse.catalogs().get(name) instanceof JdbcCatalog jdbc)
                || jdbc.database().home().isEmpty()) {
            throw new InvalidInputException(
                    "The catalog " + name
                            + " is not in a SQLite file, and so has no folder to move with. Name a warehouse with -w, or copy tables with copy_table.");
        }
        this.catalog = jdbc;
        this.home = jdbc.database().home().orElseThrow();
        this.stored = new StoredPaths(jdbc.database());
        this.engine = warehouse.engine();
        this.folder = Location.of(home.folder());
    }

    /**
     * False when a table or view failed. The others are relocated all the same.
     *
     * @param keepOutside whether the user vouches that no original uses what lies outside the folder
     */
    public boolean run(boolean keepOutside, Progress progress, Listener listener) {
        catalog.database().requireWritable();
        if (!catalog.database().hasTable("iceberg_tables")) {
            throw new NotFoundException(
                    "There is no catalog database in " + home.folder() + ". Name the warehouse with -w.");
        }
        Optional<DatabaseLocation.Origin> origin = home.origin();
        checkOrigin(origin, keepOutside);
        List<StoredPaths.Entry> entries = stored.entries();
        FolderMove move = moveOf(origin, entries);
        // It records the origin, which the pointers will no longer show.
        catalog.database().transaction(() -> {});
        if (keepOutside
                || origin.filter(from -> from.isRenamed() && !from.exists()).isPresent()) {
            home.disregardOrigin();
        }
        catalog.database().transaction(() -> {
            stored.namespaces().forEach(namespace -> relocate(namespace, move));
            stored.moveFolders(claimed -> Optional.of(moved(claimed, move))
                    .filter(catalog::mayWriteTo)
                    .map(moved -> RealPaths.local(moved)
                            .map(path -> Location.of(RealPaths.of(path)))
                            .orElse(moved)));
        });
        boolean whole = true;
        for (StoredPaths.Entry entry : entries) {
            try {
                relocate(entry, move, progress).ifPresent(result -> listener.relocated(entry.toString(), result));
            } catch (CancelledException | CommitUnknownException e) {
                throw e;
            } catch (SeracException e) {
                listener.failed(entry.toString(), e);
                whole = false;
            }
        }
        if (whole) {
            home.settle();
        }
        return whole;
    }

    private void checkOrigin(Optional<DatabaseLocation.Origin> origin, boolean keepOutside) {
        origin.filter(DatabaseLocation.Origin::exists).ifPresent(original -> {
            if (keepOutside) {
                throw new InvalidInputException(
                        "The original " + original.file()
                                + " still exists, and uses what lies outside its folder. Leave out --keep-outside, or delete the original first.");
            }
            if (!catalog.mayWriteTo(folder)) {
                throw new InvalidInputException("This database lies beside its original " + original.file()
                        + ". Move it to a folder of its own first.");
            }
        });
    }

    /** The present folder is among the former ones, since some paths may be right already. */
    private FolderMove moveOf(Optional<DatabaseLocation.Origin> origin, List<StoredPaths.Entry> entries) {
        Stream<String> former = Stream.concat(
                        origin.map(from -> Location.of(from.folder())).stream(),
                        entries.stream().flatMap(entry -> home.formerFolderOf(entry.metadataFile()).stream()))
                .distinct();
        return new FolderMove(
                Stream.concat(Stream.of(folder), former)
                        .flatMap(named -> Stream.concat(
                                Stream.of(named), RealPaths.local(named).map(RealPaths::of).map(Location::of).stream()))
                        .distinct()
                        .toList(),
                folder);
    }

    private void relocate(StoredPaths.Namespace namespace, FolderMove move) {
        JdbcCatalog holder = catalog.sibling(namespace.catalog());
        String old = holder.namespaceProperties(namespace.levels()).get(LOCATION);
        String usual = folderOf(folder, namespace.levels());
        String moved = old == null ? null : moved(old, move);
        if (moved != null && catalog.mayWriteTo(moved)) {
            if (!moved.equals(old)) {
                holder.updateNamespace(namespace.levels(), Map.of(LOCATION, moved), Set.of());
            }
        } else if (!catalog.mayWriteTo(usual)) {
            holder.updateNamespace(namespace.levels(), Map.of(LOCATION, ownFolderOf(namespace.levels())), Set.of());
        } else if (old != null) {
            holder.updateNamespace(namespace.levels(), Map.of(), Set.of(LOCATION));
        }
    }

    private Optional<WarehouseMove.Result> relocate(StoredPaths.Entry entry, FolderMove move, Progress progress) {
        progress.checkNotCancelled();
        Job job = Job.local(
                new Committer(catalog.sibling(entry.catalog()), engine.environment()), entry.name(), engine, progress);
        UUID id = UUID.nameUUIDFromBytes((entry + " " + entry.metadataFile()).getBytes(UTF_8));
        WarehouseMove work = new WarehouseMove(
                job,
                move,
                catalog::mayWriteTo,
                Location.child(
                        ownFolderOf(entry.name().namespace()),
                        TableLocations.folderName(entry.name().name(), id)),
                file -> stored.repoint(entry, file));
        return entry.isView() ? work.view(entry.metadataFile()) : work.table(entry.metadataFile());
    }

    /** A folder that is still there, and no other warehouse's, was not part of the move. */
    private String moved(String location, FolderMove move) {
        boolean stayed = RealPaths.local(location).filter(Files::exists).isPresent() && catalog.mayWriteTo(location);
        return stayed ? location : move.apply(location);
    }

    /** A namespace's usual folder may be a link to one of the original's. */
    private String ownFolderOf(List<String> namespace) {
        String usual = folderOf(folder, namespace);
        return catalog.mayWriteTo(usual) ? usual : folderOf(Location.child(folder, "relocated"), namespace);
    }

    private static String folderOf(String root, List<String> namespace) {
        return Location.withoutTrailingSlash(Location.child(
                root, namespace.stream().map(TableLocations::folderName).collect(joining("/"))));
    }
}
