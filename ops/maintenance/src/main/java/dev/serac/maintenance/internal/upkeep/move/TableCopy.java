package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.SplitStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.CopyTable;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.tasks.internal.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Copies a table's files, rewrites those that hold paths, and registers the result under the job's name. */
public final class TableCopy implements CopyTable {
    private final Job job;
    private final Supplier<FoundTable> source;
    private final Storage sourceStorage;
    private @Nullable String location;

    private TableCopy(Job job, Supplier<FoundTable> source, Storage sourceStorage) {
        this.job = job;
        this.sourceStorage = sourceStorage;
        this.source = source;
    }

    /** From a table of any catalog. */
    public static CopyTable ofTable(Job job, Supplier<TableMetadata> source, Storage sourceStorage) {
        return new TableCopy(
                job,
                () -> {
                    TableMetadata table = source.get();
                    return new FoundTable(table, List.of(table.location()), table.location());
                },
                sourceStorage);
    }

    /** From a table's folder or metadata file, wherever it was written. */
    public static CopyTable ofFolder(Job job, String location) {
        return new TableCopy(job, () -> FoundTable.at(job, Location.fromUser(location)), job.storage());
    }

    @Override
    public CopyTable location(String folder) {
        location = Location.fromUser(folder);
        return this;
    }

    @Override
    public Result execute() {
        Preconditions.outsideTransaction(job, "copy_table");
        Preconditions.nameIsFree(job, job.name());
        FoundTable found = source.get();
        TableMetadata table = found.table();
        UUID id = job.environment().newId();
        String target = location != null ? location : job.tables().catalog().newLocation(job.name(), id);
        boolean inPlace = isInPlace(found, target);
        Relocation relocation = new Relocation(
                found.move(),
                new FolderMove(found.spellings(), target),
                target,
                Relocation.Outside.GATHERED,
                "",
                inPlace ? id.toString().substring(0, 8) + "-" : "");
        Job spanning = sourceStorage.equals(job.storage())
                ? job
                : job.over(new SplitStorage(target, job.storage(), sourceStorage));
        ReferencedFiles inventory = new ReferencedFiles(spanning, relocation, table, table.snapshots());
        inventory.addStatistics(table);
        List<CopyFileTask> copies = copiesOf(inventory, relocation, inPlace);

        Relocator relocator = new Relocator(spanning, relocation);
        try {
            relocator.run("Copying files", copies);
            relocator.rewrite(inventory, file -> false);
            // In place, the old metadata files stay in the folder, where another UUID would mark them as another
            // table's.
            String file = inPlace
                    ? relocator.writeFirstVersion(table, table.fileLocation(), null)
                    : relocator.writeFirstVersion(table, null, id);
            register(file);
            return new Result(file, copies.size(), inventory.rewritable().count() + 1);
        } catch (CommitUnknownException e) {
            throw e;
        } catch (RuntimeException e) {
            relocator.discard();
            throw e;
        }
    }

    private boolean isInPlace(FoundTable found, String target) {
        Aliases aliases = new Aliases();
        // A relative location says nothing of where the table was.
        if ((Relocator.isAbsolute(found.table().location()) || !found.isMoved())
                && aliases.isWithin(target, found.table().location())) {
            throw new InvalidInputException("The location " + target + " is within the table's own, "
                    + found.table().location()
                    + ". Choose another folder or, to name the table where it is, use register_table with "
                    + found.table().fileLocation() + ".");
        }
        if (aliases.areSame(target, found.folder())) {
            return true;
        }
        if (aliases.isWithin(target, found.folder())) {
            throw new InvalidInputException("The location " + target + " is within the source " + found.folder()
                    + ". Choose another folder, or that one itself.");
        }
        Relocator.requireEmpty(job.storage(), target, "location");
        return false;
    }

    private List<CopyFileTask> copiesOf(ReferencedFiles inventory, Relocation relocation, boolean inPlace) {
        Map<String, CopyFileTask> copies = new LinkedHashMap<>();
        inventory.plainFiles.forEach((file, size) -> {
            job.progress().checkNotCancelled();
            String target = relocation.copied(file);
            if (inPlace && (relocation.within(file).isPresent() || job.storage().exists(target))) {
                new CopyFileTask(target, target, size).checkOrigin(job.storage());
            } else {
                copies.putIfAbsent(target, new CopyFileTask(relocation.origin(file), target, size));
            }
        });
        return List.copyOf(copies.values());
    }

    /** Only a catalog's considered refusal shows that the files are unused. */
    private void register(String metadataFile) {
        try {
            job.tables().catalog().registerTable(job.name(), metadataFile);
        } catch (AlreadyExistsException
                | InvalidInputException
                | NotFoundException
                | UnsupportedFeatureException refused) {
            throw refused;
        } catch (RuntimeException e) {
            throw new CommitUnknownException(
                    "The files are copied, but it is unknown whether " + job.name() + " was registered: "
                            + e.getMessage() + " If it was not, use register_table with " + metadataFile + ".",
                    e);
        }
    }
}
