package dev.serac.core.internal.owner;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.FolderUsage;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule for deleting a file that was ever committed: a table may do so only if no other table reaches it. First stop reaching
 * the files, by a commit or a drop, and then ask. Of two tables that give up a file at once, one then sees that it is the last.
 *
 * @param table the one that deletes, which may have been dropped
 */
public record FileOwnership(TableDirectory directory, TableName name, TableMetadata table, Environment environment) {
    /** Another table's own upkeep may delete its metadata while we read it. */
    private static final int MOST_TRIES = 3;

    /**
     * Keeps tables from taking files in these folders. Take it before {@link #findShared}, and close it after the last delete.
     *
     * @throws CommitConflictException when a table is doing so, also after a short wait
     */
    public FolderLease leaseForDeleting(List<String> folders) {
        return FolderLease.take(directory, environment, true, name, folders);
    }

    /**
     * Hands over, in parts, all the files of the other tables that have any in these folders. Usually there are none.
     *
     * @param folders those of the files that are to be deleted
     * @param kept the last version of this table that the caller has seen, and whose files it keeps; null once the table is dropped.
     *     Files that the table has taken since are handed over too.
     * @return false, after a notice, when a table that might have some cannot be read. Then nothing may be deleted.
     */
    public boolean findShared(List<String> folders, @Nullable TableMetadata kept, Consumer<List<String>> shared) {
        for (int tries = 1; ; tries++) {
            Optional<FolderUsageFinder.Found> unread = tryToFindShared(folders, kept, shared);
            if (unread.isEmpty()) {
                return true;
            }
            SeracException failure = Objects.requireNonNull(unread.get().failure());
            if (tries == MOST_TRIES || !(failure instanceof NotFoundException)) {
                noteUnreadable(unread.get().entry(), failure);
                return false;
            }
        }
    }

    /**
     * Those of the table's earlier metadata files that no other table has, as its current one or in its log. It is cheap enough
     * to follow each commit, and never fails: in doubt the files stay, with a notice.
     */
    public List<String> unsharedMetadataFiles(Collection<String> files) {
        try {
            List<String> folders =
                    files.stream().map(FolderSet::parentOf).distinct().toList();
            if (files.isEmpty()
                    || FolderLease.opposing(directory.leases(), true, folders, environment)
                            .isPresent()) {
                return List.of();
            }
            // Names suffice: they hold a UUID, or else a false match only leaves a file.
            Set<String> shared = new HashSet<>();
            for (TableDirectory.Entry entry : others(directory.tablesLike(table, files))) {
                Optional.ofNullable(entry.metadataFile())
                        .map(Location::fileName)
                        .ifPresent(shared::add);
                directory.read(entry).stream()
                        .filter(other -> Objects.equals(other.uuid(), table.uuid()))
                        .flatMap(ReachedFiles::namedBy)
                        .forEach(file -> shared.add(Location.fileName(file)));
            }
            return files.stream()
                    .filter(file -> !shared.contains(Location.fileName(file)))
                    .toList();
        } catch (SeracException e) {
            environment
                    .notices()
                    .accept("Old metadata files of " + name
                            + " are kept, since it is unknown whether another table uses them. " + e.getMessage());
            return List.of();
        }
    }

    /** Tells the files that lie in another warehouse, and so stay. Not thread-safe. */
    public Predicate<String> foreignFiles() {
        Map<String, Boolean> folders = new HashMap<>();
        return file -> Location.parse(file).scheme().equals("file")
                && folders.computeIfAbsent(FolderSet.parentOf(file), directory::isForeign);
    }

    /** The name of another table whose location is in a folder, or whose new files go in or around it. */
    public Optional<String> otherWriterIn(String folder, Aliases aliases) {
        return new FolderUsageFinder(directory, environment)
                .find(others(directory.tables()), usage -> false).stream()
                        .filter(other -> other.usage() != null
                                && (aliases.isWithin(other.usage().declared().location(), folder)
                                        || other.usage().declared().written().stream()
                                                .anyMatch(theirs -> aliases.isWithin(theirs, folder)
                                                        || aliases.isWithin(folder, theirs))))
                        .map(other -> other.entry().label())
                        .findFirst();
    }

    /** Gives the first table that might share files and cannot be read. */
    private Optional<FolderUsageFinder.Found> tryToFindShared(
            List<String> folders, @Nullable TableMetadata kept, Consumer<List<String>> shared) {
        FolderOverlap overlap = new FolderOverlap(folders);
        FolderUsageFinder finder = new FolderUsageFinder(directory, environment);
        List<TableDirectory.Entry> all = directory.tables();
        for (TableDirectory.Entry entry : all) {
            if (kept != null
                    && name.equals(entry.name())
                    && !Objects.equals(entry.metadataFile(), kept.fileLocation())) {
                SeracException failure = listFiles(entry, kept, shared);
                if (failure != null) {
                    return Optional.of(new FolderUsageFinder.Found(entry, null, failure));
                }
            }
        }
        List<TableDirectory.Entry> listed = kept == null ? all : others(all);
        List<FolderUsageFinder.Found> found = new ArrayList<>(finder.find(listed, needsManifests(folders)));
        if (found.size() < listed.size()) {
            // Where tables are read by name, one that is gone may have been renamed since it was listed.
            Set<String> keys = all.stream().map(TableDirectory.Entry::key).collect(Collectors.toSet());
            found.addAll(finder.find(
                    directory.tables().stream()
                            .filter(entry -> !keys.contains(entry.key()))
                            .toList(),
                    needsManifests(folders)));
        }
        for (FolderUsageFinder.Found other : found) {
            FolderUsage usage = other.usage();
            boolean near = usage != null && overlap.meets(usage.folders());
            if (other.failure() != null && (near || !isInAnotherStore(other.entry(), folders))) {
                return Optional.of(other);
            }
            SeracException failure = near ? listFiles(other.entry(), null, shared) : null;
            if (failure != null) {
                return Optional.of(new FolderUsageFinder.Found(other.entry(), usage, failure));
            }
        }
        return Optional.empty();
    }

    /**
     * A file in the table's own folders can only be in a table that took files, that was once this table, or that names those
     * folders. A file from elsewhere may lie in a folder that any table has left.
     */
    private Predicate<FolderUsage> needsManifests(List<String> folders) {
        boolean own = new FolderOverlap(FolderUsageFinder.of(table).folders()).holdsAll(folders);
        return other -> !own || other.takesFiles() || Objects.equals(other.uuid(), table.uuid());
    }

    /** Hands over a table's files, but for those that it has from a known version. Gives the failure if it cannot be read. */
    private @Nullable SeracException listFiles(
            TableDirectory.Entry entry, @Nullable TableMetadata known, Consumer<List<String>> shared) {
        try {
            // Where tables are read by name, this one may have been renamed since it was listed.
            TableMetadata other = directory
                    .read(entry)
                    .orElseThrow(() -> new NotFoundException(
                            ErrorCode.TABLE_OR_VIEW_NOT_FOUND, "The table " + entry.label() + " is gone."));
            if (known != null && Objects.equals(known.fileLocation(), other.fileLocation())) {
                return null;
            }
            Predicate<Snapshot> isKnown = snapshot ->
                    known != null && known.findSnapshot(snapshot.id()).isPresent();
            List<Snapshot> snapshots =
                    other.snapshots().stream().filter(isKnown.negate()).toList();
            List<Snapshot> knownParents = snapshots.stream()
                    .flatMap(snapshot -> Stream.ofNullable(snapshot.parentId()))
                    .flatMap(id -> other.findSnapshot(id).stream())
                    .filter(isKnown)
                    .toList();
            ReachedFiles reached = new ReachedFiles(other, directory.storageOf(other), environment);
            Map<String, ManifestFile> manifests = reached.manifestsOf(snapshots);
            manifests.keySet().removeAll(reached.manifestsOf(knownParents).keySet());
            shared.accept(ReachedFiles.namedBy(other).toList());
            shared.accept(List.copyOf(manifests.keySet()));
            reached.filesIn(manifests.values(), ManifestEntry::isLive).forEach(shared);
            return null;
        } catch (CancelledException e) {
            throw e;
        } catch (SeracException e) {
            return e;
        }
    }

    /** Catalogs that share a database need not share credentials. A table in a store that is closed to us is not one we can see. */
    private boolean isInAnotherStore(TableDirectory.Entry entry, List<String> folders) {
        if (entry.name() != null || entry.metadataFile() == null) {
            return false;
        }
        Aliases aliases = new Aliases();
        Location theirs = aliases.normalise(entry.metadataFile());
        return folders.stream()
                .map(aliases::normalise)
                .noneMatch(ours -> ours.scheme().equals(theirs.scheme())
                        && ours.authority().equals(theirs.authority()));
    }

    private List<TableDirectory.Entry> others(List<TableDirectory.Entry> entries) {
        return entries.stream().filter(entry -> !name.equals(entry.name())).toList();
    }

    private void noteUnreadable(TableDirectory.Entry other, SeracException failure) {
        environment
                .notices()
                .accept("No file of " + name + " is deleted, since the table " + other.label()
                        + " may use some of them and cannot be read. " + failure.getMessage()
                        + " Repair that table, or drop it.");
    }
}
