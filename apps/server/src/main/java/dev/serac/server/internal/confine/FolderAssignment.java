package dev.serac.server.internal.confine;

import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.InvalidInputException;
import dev.serac.server.internal.confine.Claims.Claim;
import dev.serac.server.internal.confine.FolderOwners.Holding;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which folders a table has, and gives it more. Thread-safe. */
final class FolderAssignment {
    private static final int MOST_FOLDERS = 100;

    /**
     * A table's or view's request for folders.
     *
     * @param claimant its name
     * @param pointer its metadata file; null for a new one
     * @param folders the first is its location, when it is new
     * @param mayTakeFiles whether a folder may hold files already, which no grant on a table covers
     * @param fresh whether the catalog just made up the only folder, so that no table can have named it
     */
    record FolderRequest(
            String claimant,
            @Nullable String pointer,
            TableFolders present,
            List<String> folders,
            boolean mayTakeFiles,
            boolean fresh) {}

    private final TableFolderFinder tableFolderFinder;
    private final Claims claims;
    private final Clock clock;

    FolderAssignment(TableFolderFinder tableFolderFinder, Claims claims, Clock clock) {
        this.tableFolderFinder = tableFolderFinder;
        this.claims = claims;
        this.clock = clock;
    }

    ClaimedFolders claimedFoldersOf(Catalog catalog, String pointer, TableFolders layout) {
        Roots roots = tableFolderFinder.rootsOf(catalog);
        if (!(catalog instanceof JdbcCatalog)) {
            // Any other catalog has its own rules for where tables lie.
            return new ClaimedFolders(
                    Stream.concat(
                                    layout.folders().stream().flatMap(folder -> roots.locate(folder).stream()),
                                    roots.locate(pointer).map(CanonicalPath::parent).stream())
                            .filter(roots::isPrivate)
                            .toList(),
                    List.of());
        }
        ClaimedFolders settled = settled(roots, tableFolderFinder.recent(catalog), pointer, layout);
        return layout.folders().stream()
                        .allMatch(folder ->
                                roots.locate(folder).filter(settled::covers).isPresent())
                ? settled
                : withDeclared(catalog, tableFolderFinder.now(catalog), pointer, layout);
    }

    /** Whether a file lies in none of these folders. */
    static boolean isLoose(CanonicalPath file, List<Holding> everyHolding) {
        return everyHolding.stream().noneMatch(holding -> holding.folder().covers(file));
    }

    List<Holding> everyHolding(Catalog catalog, FolderOwners folderOwners) {
        return Stream.concat(folderOwners.holdings(), tableFolderFinder.declared(catalog, folderOwners).stream())
                .toList();
    }

    /** Gives the table all the folders or none. */
    ClaimedFolders assign(Catalog catalog, FolderRequest request) {
        Roots roots = tableFolderFinder.rootsOf(catalog);
        FolderOwners before = tableFolderFinder.take(catalog);
        ClaimedFolders had = request.pointer != null
                ? withDeclared(catalog, before, request.pointer, request.present)
                : new ClaimedFolders(before.claimedBy(ownerOf(roots, before, request)), List.of());
        Map<CanonicalPath, String> added = new LinkedHashMap<>();
        Set<CanonicalPath> all = new LinkedHashSet<>(had.folders());
        for (String folder : request.folders) {
            CanonicalPath site = roots.require(folder);
            if (had.covers(site)) {
                had.folders().stream()
                        .filter(own -> own.covers(site))
                        .forEach(own -> Roots.checkName(folder, site, own));
            } else {
                added.put(roots.requireFolder(folder), folder);
            }
            all.add(site);
        }
        if (all.size() > MOST_FOLDERS) {
            throw new InvalidInputException("A table can have had at most " + MOST_FOLDERS
                    + " locations and paths. Go back to one of them, or move it with copy_table.");
        }
        // Files are read and listed before the lock is taken.
        if (!added.isEmpty()) {
            refuseOverlap(
                    added,
                    request.fresh ? before.holdings() : everyHolding(catalog, before).stream(),
                    ownerOf(roots, before, request));
        }
        added.forEach((site, folder) -> checkVacant(catalog, roots, site, folder, request));
        claims.exclusively(() -> {
            FolderOwners folderOwners = tableFolderFinder.take(catalog);
            String known = ownerOf(roots, folderOwners, request);
            Map<CanonicalPath, String> unclaimed = new LinkedHashMap<>(added);
            if (request.pointer == null) {
                // A reservation may have lapsed, and another table come since.
                all.forEach(site -> unclaimed.putIfAbsent(site, site.toString()));
            }
            refuseOverlap(unclaimed, folderOwners.holdings(), known);
            String owner =
                    folderOwners.claimedBy(known).isEmpty() ? UUID.randomUUID().toString() : known;
            long now = clock.millis();
            claims.remove(folderOwners
                    .claimsWithoutTable()
                    .filter(old -> all.stream().anyMatch(old.folder()::overlaps)
                            || (!old.isAwaited(now) && roots.covers(old.folder())))
                    .toList());
            all.forEach(
                    site -> claims.put(new Claim(site, owner, request.pointer == null ? request.claimant : "", now)));
        });
        tableFolderFinder.forgetRecent();
        return new ClaimedFolders(List.copyOf(all), had.enclaves());
    }

    /** Empty for a new table that has claimed nothing yet. */
    private static String ownerOf(Roots roots, FolderOwners folderOwners, FolderRequest request) {
        return request.pointer != null
                ? folderOwners.ownerAt(roots.require(request.pointer).parent())
                : folderOwners
                        .awaiting(request.claimant, roots.require(request.folders.get(0)))
                        .orElse("");
    }

    /** What the database proves. A metadata file proves nothing, since whoever writes the table's files may have replaced it. */
    private static ClaimedFolders settled(Roots roots, FolderOwners folderOwners, String pointer, TableFolders layout) {
        CanonicalPath metadataFolder = roots.require(pointer).parent();
        String owner = folderOwners.ownerAt(metadataFolder);
        List<CanonicalPath> folders = folderOwners.claimedBy(owner);
        if (folders.isEmpty()) {
            folders = Stream.of(metadataFolder.home(), metadataFolder)
                    .filter(home -> home.equals(metadataFolder)
                            || roots.locate(layout.location())
                                    .filter(home::equals)
                                    .isPresent())
                    .filter(roots::isPrivate)
                    .limit(1)
                    .toList();
        }
        return around(folders, folderOwners, owner);
    }

    /** With the folders that the table names and that a client could have asked for. */
    private ClaimedFolders withDeclared(
            Catalog catalog, FolderOwners folderOwners, String pointer, TableFolders layout) {
        Roots roots = tableFolderFinder.rootsOf(catalog);
        ClaimedFolders settled = settled(roots, folderOwners, pointer, layout);
        String owner = folderOwners.ownerAt(roots.require(pointer).parent());
        List<CanonicalPath> folders = new ArrayList<>(settled.folders());
        for (String folder : layout.folders()) {
            if (roots.locate(folder).filter(settled::covers).isEmpty()) {
                try {
                    CanonicalPath site = roots.requireFolder(folder);
                    refuseOverlap(Map.of(site, folder), everyHolding(catalog, folderOwners).stream(), owner);
                    folders.add(site);
                } catch (LocationRefusedException | InvalidInputException notItsOwn) {
                    // It is refused where it is used, and the table's other folders still serve.
                }
            }
        }
        return around(folders, folderOwners, owner);
    }

    private static ClaimedFolders around(List<CanonicalPath> folders, FolderOwners folderOwners, String owner) {
        return new ClaimedFolders(
                folders,
                folderOwners
                        .holdings()
                        .filter(other -> !other.owner().equals(owner))
                        .map(Holding::folder)
                        .filter(other -> folders.stream().anyMatch(own -> own.covers(other)))
                        .toList());
    }

    private static void refuseOverlap(Map<CanonicalPath, String> wanted, Stream<Holding> holdings, String owner) {
        holdings.filter(other -> !other.owner().equals(owner))
                .forEach(other -> wanted.forEach((site, folder) -> {
                    if (other.folder().overlaps(site)) {
                        throw new LocationRefusedException(
                                folder,
                                (other.folder().covers(site) ? "it lies in" : "it takes in")
                                        + " a folder of another table or view. Choose a folder of its own");
                    }
                }));
    }

    private static void checkVacant(
            Catalog catalog, Roots roots, CanonicalPath site, String folder, FolderRequest request) {
        List<String> namespace = roots.namespaceAt(site);
        if (!request.fresh && !namespace.isEmpty() && catalog.namespaceExists(namespace)) {
            throw new LocationRefusedException(folder, "a namespace's new tables go there. Choose a folder of its own");
        }
        if (!request.mayTakeFiles) {
            try (Stream<Storage.Listed> files = catalog.storage().list(folder)) {
                if (files.findAny().isPresent()) {
                    throw new LocationRefusedException(
                            folder,
                            "it holds files already. Choose an empty folder, or ask an admin of the whole catalog");
                }
            }
        }
    }
}
