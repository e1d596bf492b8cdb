package dev.serac.maintenance.internal.health;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.owner.FileOwnership;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.internal.upkeep.DeleteFilesTask;
import dev.serac.maintenance.internal.upkeep.IdentifyMetadataTask;
import dev.serac.tasks.internal.Job;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The metadata files that have dropped out of a table's log. A commit that can still land writes its file after the current
 * one and with a higher version, so a file that is both older and lower than what the table keeps is never a writer's.
 */
final class OldMetadataFiles {
    static final String PROCEDURE = "remove_old_metadata";

    private static final int HEAD_BYTES = 1024;
    private static final Pattern UUID_AT_TOP = Pattern.compile("\\s*\\{[^{]*\"table-uuid\"\\s*:\\s*\"([^\"]+)\"");

    private final Job job;
    private final TableMetadata table;
    private final List<Storage.Listed> files;

    OldMetadataFiles(Job job, TableMetadata table) {
        this.job = job;
        this.table = table;
        this.files = find();
    }

    long count() {
        return files.size();
    }

    long bytes() {
        return files.stream().mapToLong(Storage.Listed::size).sum();
    }

    Optional<MaintenanceStep> remedy() {
        boolean keptOnPurpose =
                "false".equalsIgnoreCase(table.properties().get(TableProperties.DELETE_OLD_METADATA.name()));
        return files.isEmpty() || keptOnPurpose || !table.get(TableProperties.GC_ENABLED)
                ? Optional.empty()
                : Optional.of(new MaintenanceStep(
                        PROCEDURE,
                        Amounts.count(count(), "metadata file") + " older than the table's log",
                        count(),
                        bytes(),
                        "deletes " + Amounts.count(count(), "file") + ", " + Amounts.bytes(bytes()),
                        // The table may have been pointed at an earlier file since.
                        () -> new OldMetadataFiles(job, job.load()).delete()));
    }

    private String delete() {
        DeleteFilesTask.deleteAll(
                        job.runner(),
                        files.stream().map(Storage.Listed::location).toList(),
                        Integer.MAX_VALUE,
                        job.progress())
                .requireNone("maintain");
        return "deleted " + Amounts.count(count(), "metadata file") + ", and freed " + Amounts.bytes(bytes());
    }

    private List<Storage.Listed> find() {
        String current = requireNonNull(table.fileLocation());
        long lowestKept = Stream.concat(
                        Stream.of(current), table.metadataLog().stream().map(entry -> entry.location()))
                .mapToLong(file -> MetadataFiles.versionOf(Location.fileName(file)))
                .min()
                .orElseThrow();
        if (lowestKept <= 0 || table.uuid() == null) {
            return List.of();
        }
        String folder = new TableLocations(table).metadataFolder();
        List<Storage.Listed> listed;
        try (Stream<Storage.Listed> all = job.storage().listLevel(folder)) {
            listed = all.filter(file -> !file.isFolder()
                            && MetadataFiles.isMetadataFile(file.location())
                            && file.location().equals(Location.child(folder, nameOf(file))))
                    .toList();
        }
        Optional<Storage.Listed> newest = listed.stream()
                .filter(file -> nameOf(file).equals(Location.fileName(current)))
                .findFirst();
        if (newest.isEmpty()) {
            return List.of();
        }
        Optional<String> hinted = new MetadataFiles(job.storage(), folder, job.environment()).hinted();
        List<Storage.Listed> old = listed.stream()
                .filter(file -> {
                    long version = MetadataFiles.versionOf(nameOf(file));
                    return version >= 0
                            && version < lowestKept
                            && file.modified().isBefore(newest.get().modified())
                            && !hinted.equals(Optional.of(file.location()));
                })
                .toList();
        Set<String> ours = new HashSet<>(new FileOwnership(
                        job.tables().catalog().directory(), job.name(), table, job.environment())
                .unsharedMetadataFiles(job.environment()
                        .map(old, file -> isOfTable(file) ? Stream.of(file.location()) : Stream.<String>empty())
                        .flatMap(file -> file)
                        .toList()));
        return old.stream().filter(file -> ours.contains(file.location())).toList();
    }

    /** A folder may be shared with other tables and views. These files add up to gigabytes, so their start is tried first. */
    private boolean isOfTable(Storage.Listed file) {
        job.progress().checkNotCancelled();
        try {
            Matcher top = UUID_AT_TOP.matcher(new String(
                    job.storage().read(file.location(), 0, (int) Math.min(HEAD_BYTES, file.size())), UTF_8));
            return top.lookingAt()
                    ? top.group(1).equalsIgnoreCase(table.uuid())
                    : new IdentifyMetadataTask(List.of(file.location()))
                            .run(job.engine(), job.progress()).stream()
                                    .anyMatch(found ->
                                            requireNonNull(table.uuid()).equalsIgnoreCase(found.uuid()));
        } catch (NotFoundException deletedMeanwhile) {
            return false;
        }
    }

    private static String nameOf(Storage.Listed file) {
        return Location.fileName(file.location());
    }
}
