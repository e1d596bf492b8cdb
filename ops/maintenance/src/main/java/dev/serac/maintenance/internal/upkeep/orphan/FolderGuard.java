package dev.serac.maintenance.internal.upkeep.orphan;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.owner.FileOwnership;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.CommitConflictException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.upkeep.IdentifyMetadataTask;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.tasks.internal.Job;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Refuses to clean a folder that is not the table's alone. */
final class FolderGuard {
    private static final String EMBEDDED_CATALOG = "catalog.db";

    private final Job job;
    private final TableMetadata table;
    private final String folder;
    private final Aliases aliases;

    FolderGuard(Job job, TableMetadata table, String folder, Aliases aliases) {
        this.job = job;
        this.table = table;
        this.folder = folder;
        this.aliases = aliases;
    }

    /** What can be told before listing. */
    void checkCatalog(FileOwnership ownership) {
        if (!aliases.isWithin(folder, table.location())
                && TableFolders.of(table).written().stream().noneMatch(own -> aliases.isWithin(folder, own))) {
            throw refused(
                    "it is outside the table's location " + table.location() + ", and its data and metadata paths",
                    "Give a folder within one of those");
        }
        ownership.otherWriterIn(folder, aliases).ifPresent(other -> {
            throw refused(
                    "the table " + other + " keeps files there too",
                    "Give a 'location' that holds this table's files alone, or move one of them with copy_table");
        });
    }

    /** Whether a file of this name may show that the folder is another's too. */
    static boolean isSign(String location) {
        return Location.fileName(location).equals(EMBEDDED_CATALOG) || MetadataFiles.isMetadataFile(location);
    }

    /** The same table as it is now. */
    TableMetadata reload() {
        TableMetadata current = job.load();
        if (!Objects.equals(current.uuid(), table.uuid())) {
            throw new CommitConflictException("Another writer dropped " + job.name()
                    + " and made a new table of that name. No file was deleted.");
        }
        Preconditions.ownsItsFiles(job.name(), current, OrphanRemoval.NAME);
        return current;
    }

    /**
     * Tables that the catalog does not know show by their metadata files. Gives the table as it is after reading them.
     *
     * @param signs those that the table does not reach
     */
    TableMetadata checkSigns(Collection<String> signs) {
        for (String location : signs) {
            if (Location.fileName(location).equals(EMBEDDED_CATALOG) && isOnOwnGround(location)) {
                throw refused(
                        "it holds the catalog " + location, "Give a 'location' that holds this table's files alone");
            }
        }
        List<IdentifyMetadataTask.Identity> found = IdentifyMetadataTask.identifyAll(job, new TreeSet<>(signs));
        TableMetadata current = reload();
        String currentName = Location.fileName(requireNonNull(current.fileLocation()));
        Set<String> oneAhead = found.stream()
                .filter(other -> currentName.equals(other.parent()))
                .map(other -> Location.fileName(other.file()))
                .collect(Collectors.toSet());
        for (IdentifyMetadataTask.Identity other : found) {
            String home = other.tableLocation();
            boolean nestedCopy = home != null
                    && aliases.isWithin(other.file(), home)
                    && !aliases.isWithin(table.location(), home)
                    && aliases.isWithin(home, folder);
            boolean foreign = other.uuid() != null && !other.uuid().equalsIgnoreCase(table.uuid());
            if (nestedCopy
                    || (foreign && (isOnOwnGround(other.file()) || (home != null && aliases.isWithin(home, folder))))) {
                throw refused(
                        other.file() + " belongs to another table or view, with the UUID " + other.uuid(),
                        "Move that one elsewhere or, if it was dropped, delete its metadata files");
            }
            // One version ahead is what a killed commit leaves. Two are not.
            if ((currentName.equals(other.grandparent()) || oneAhead.contains(other.parent()))
                    && home != null
                    && aliases.areSame(home, table.location())) {
                throw refused(
                        other.file()
                                + " is a later version of the table than this catalog has, so another catalog commits to it",
                        "Run it through that catalog or, if the later versions were given up, commit any change here first");
            }
        }
        return current;
    }

    /** A metadata path elsewhere may be shared with any number of tables. */
    private boolean isOnOwnGround(String file) {
        return aliases.isWithin(file, folder) || aliases.isWithin(file, table.location());
    }

    private InvalidInputException refused(String cause, String remedy) {
        return new InvalidInputException("Orphan files of " + job.name() + " cannot be removed from " + folder + ": "
                + cause + ". " + remedy + ". No file was deleted.");
    }
}
