package dev.serac.core.internal.owner;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.catalog.OldMetadata;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableDirectory.FolderUse;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.CommitConflictException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link FileOwnership} needs of a catalog that moves pointers to metadata files itself. */
public record PointerMoves(TableDirectory directory, Environment environment) {
    /** How long after a commit the files that left its log may still be about to go. */
    private static final Duration DELETING = Duration.ofMinutes(1);

    /** Notes the folders that a table has come to, and gives the old metadata files to delete. A usual commit has neither. */
    public List<String> committed(TableName name, @Nullable TableMetadata base, TableMetadata next) {
        noteNewFolders(base, next);
        Collection<String> dropped = base == null ? List.of() : OldMetadata.droppedBetween(base, next);
        return dropped.isEmpty()
                ? List.of()
                : new FileOwnership(directory, name, next, environment).unsharedMetadataFiles(dropped);
    }

    /**
     * Points a name at a metadata file, while no other table deletes that table's files.
     *
     * @param table as it was read from the file
     */
    public void register(TableName name, TableMetadata table, Storage storage, Runnable point) {
        String file = Objects.requireNonNull(table.fileLocation());
        FolderLease.whileTaking(
                directory, environment, name, FolderUsageFinder.of(table).folders(), lease -> {
                    refuseIfJustDropped(name, table, file);
                    if (!storage.exists(file)) {
                        throw new NotFoundException(
                                ErrorCode.PATH_NOT_FOUND, "The file " + file + " has just been deleted.");
                    }
                    lease.requireHeld();
                    point.run();
                    return table;
                });
    }

    private void noteNewFolders(@Nullable TableMetadata base, TableMetadata next) {
        String uuid = next.uuid();
        TableFolders before = base == null ? TableFolders.NONE : TableFolders.of(base);
        TableFolders after = TableFolders.of(next);
        if (uuid != null && !after.equals(before)) {
            after.folders().stream()
                    .filter(folder -> !before.folders().contains(folder) && !TableLocations.isMadeFor(uuid, folder))
                    .forEach(folder -> directory.note(new FolderUse(uuid, folder, next.lastUpdatedMs())));
        }
    }

    /** A commit takes no lease to delete old metadata files, so it may have looked for other tables before ours was taken. */
    private void refuseIfJustDropped(TableName name, TableMetadata table, String file) {
        List<TableDirectory.Entry> alike = directory.tablesLike(table, List.of());
        if (!MetadataFiles.isVersionFile(file) || alike.stream().anyMatch(entry -> file.equals(entry.metadataFile()))) {
            return;
        }
        for (TableDirectory.Entry entry : alike) {
            if (!name.equals(entry.name())
                    && readable(entry)
                            .filter(live -> hasJustDropped(live, table, Location.fileName(file)))
                            .isPresent()) {
                throw new CommitConflictException(
                        file + " has left the log of " + entry.label()
                                + ", which deletes such files. Give its current metadata file, or a copy of this one named copy.metadata.json.");
            }
        }
    }

    private boolean hasJustDropped(TableMetadata live, TableMetadata version, String fileName) {
        return Objects.equals(live.uuid(), version.uuid())
                && live.get(TableProperties.DELETE_OLD_METADATA)
                && live.lastUpdatedMs() >= version.lastUpdatedMs()
                && live.lastUpdatedMs() > environment.nowMs() - DELETING.toMillis()
                && ReachedFiles.namedBy(live).map(Location::fileName).noneMatch(fileName::equals);
    }

    private Optional<TableMetadata> readable(TableDirectory.Entry entry) {
        try {
            return directory.read(entry);
        } catch (NotFoundException | DamagedFileException | UnsupportedFeatureException takesNoCommits) {
            return Optional.empty();
        }
    }
}
