package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.internal.Job;
import dev.serac.maintenance.internal.upkeep.Aliases;
import dev.serac.maintenance.internal.upkeep.DeleteFilesTask;
import dev.serac.maintenance.internal.upkeep.Fingerprints;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.maintenance.internal.upkeep.Reach;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a listing past the fingerprints of the table's files. What is left over is checked exactly, against the table as
 * it is by then, and deleted. Memory follows the number of orphans.
 */
public final class OrphanRemoval implements RemoveOrphanFiles {
    static final String NAME = "remove_orphan_files";

    private static final Duration DEFAULT_AGE = Duration.ofDays(3);
    private static final Duration MINIMUM_AGE = Duration.ofHours(24);
    private static final String VERSION_HINT = "version-hint.text";

    private final Job job;
    private final Map<String, String> equalSchemes = new LinkedHashMap<>();
    private final Map<String, String> equalAuthorities = new LinkedHashMap<>();
    private @Nullable Instant olderThan;
    private boolean ignoreMinimumAge;
    private @Nullable String location;
    private @Nullable Stream<ListedFile> fileList;
    private PrefixMismatchMode mode = PrefixMismatchMode.ERROR;
    private int concurrentDeletes = Integer.MAX_VALUE;
    private boolean dryRun;

    public OrphanRemoval(Job job) {
        this.job = job;
    }

    @Override
    public RemoveOrphanFiles olderThan(Instant time) {
        olderThan = time;
        return this;
    }

    @Override
    public RemoveOrphanFiles ignoreMinimumAge(boolean ignore) {
        ignoreMinimumAge = ignore;
        return this;
    }

    @Override
    public RemoveOrphanFiles location(String folder) {
        location = Location.fromUser(folder);
        return this;
    }

    @Override
    public RemoveOrphanFiles fileList(Stream<ListedFile> files) {
        fileList = files;
        return this;
    }

    @Override
    public RemoveOrphanFiles equalSchemes(Map<String, String> schemes) {
        equalSchemes.putAll(schemes);
        return this;
    }

    @Override
    public RemoveOrphanFiles equalAuthorities(Map<String, String> authorities) {
        equalAuthorities.putAll(authorities);
        return this;
    }

    @Override
    public RemoveOrphanFiles prefixMismatchMode(PrefixMismatchMode other) {
        mode = other;
        return this;
    }

    @Override
    public RemoveOrphanFiles maxConcurrentDeletes(int deletes) {
        concurrentDeletes = Preconditions.positive("max_concurrent_deletes", deletes);
        return this;
    }

    @Override
    public RemoveOrphanFiles dryRun(boolean only) {
        dryRun = only;
        return this;
    }

    @Override
    public Result execute() {
        Preconditions.outsideTransaction(job, NAME);
        Instant cutoff = cutoff();
        TableMetadata table = job.load();
        Preconditions.ownsItsFiles(job.name(), table, NAME);
        String folder = location != null ? location : table.location();
        Aliases aliases = new Aliases(equalSchemes, equalAuthorities);
        FolderGuard guard = new FolderGuard(job, table, folder, aliases);
        guard.checkCatalog();
        Suspects suspects = findSuspects(table, folder, cutoff, aliases, guard);
        TableMetadata current = guard.checkMetadataFiles();
        if (!suspects.remaining().isEmpty()) {
            new Reach(job, suspects::clearBy).walk(current);
        }

        List<String> orphans =
                suspects.remaining().stream().map(Storage.Listed::location).toList();
        if (!dryRun) {
            job.progress().start("Deleting orphan files", orphans.size());
            DeleteFilesTask.requireNone(DeleteFilesTask.deleteAll(job, orphans, concurrentDeletes), NAME);
        }
        return new Result(
                orphans,
                suspects.remaining().stream().mapToLong(Storage.Listed::size).sum());
    }

    /** Never later than now, so that no file that is written during the run is taken. */
    private Instant cutoff() {
        Instant now = job.environment().clock().instant();
        if (olderThan == null) {
            return now.minus(DEFAULT_AGE);
        }
        if (!ignoreMinimumAge && olderThan.isAfter(now.minus(MINIMUM_AGE))) {
            throw new InvalidInputException(
                    "'older_than' must be at least 24 hours ago, not " + olderThan
                            + ": a younger file may belong to a writer that has yet to commit. If nothing is writing to the table, pass ignore_min_age => true.");
        }
        return olderThan.isAfter(now) ? now : olderThan;
    }

    private Suspects findSuspects(
            TableMetadata table, String folder, Instant cutoff, Aliases aliases, FolderGuard guard) {
        Fingerprints reached = new Fingerprints();
        new Reach(job, file -> reached.add(keyOf(aliases.resolve(file)))).walk(table);
        Suspects suspects = new Suspects(job.storage(), aliases, mode);
        Location root = aliases.resolve(folder);
        job.progress().start("Listing files", 0);
        try (Stream<Storage.Listed> listing = list(folder)) {
            listing.forEach(file -> {
                job.progress().checkNotCancelled();
                job.progress().advance(1);
                Location resolved = aliases.resolve(file.location());
                if (resolved.isUnder(root) && !reached.contains(keyOf(resolved))) {
                    guard.meet(file.location());
                    if (file.modified().isBefore(cutoff)
                            && !isLeftAlone(
                                    resolved.path().substring(root.path().length() + 1))) {
                        suspects.add(file, resolved);
                    }
                }
            });
        }
        // Two tables in one location share its data folder, yet show only in the metadata folder.
        String metadataFolder = new TableLocations(table).metadataFolder();
        if ((fileList != null || !aliases.isWithin(metadataFolder, folder))
                && aliases.isWithin(metadataFolder, table.location())) {
            try (Stream<Storage.Listed> listing = job.storage().list(metadataFolder)) {
                listing.map(Storage.Listed::location)
                        .filter(file -> !reached.contains(keyOf(aliases.resolve(file))))
                        .forEach(guard::meet);
            }
        }
        return suspects;
    }

    private Stream<Storage.Listed> list(String folder) {
        return fileList == null
                ? job.storage().list(folder)
                : fileList.filter(file -> mayBeAFile(file.location()))
                        .map(file -> new Storage.Listed(file.location(), 0, file.modified()));
    }

    /** A listing from elsewhere may have folders, and links through which the table reaches its files. */
    private boolean mayBeAFile(String listed) {
        Location parsed = Location.parse(listed);
        return !parsed.scheme().equals("file")
                || Files.isRegularFile(new LocalStorage().localPath(parsed.path()), LinkOption.NOFOLLOW_LINKS);
    }

    /** Hidden files and folders are not the table's, as in other engines. A partition's folder may start like one. */
    private static boolean isLeftAlone(String relativePath) {
        String[] names = relativePath.split("/");
        for (int i = 0; i < names.length; i++) {
            boolean partition = i < names.length - 1 && names[i].contains("=");
            if ((names[i].startsWith(".") || names[i].startsWith("_")) && !partition) {
                return true;
            }
        }
        return names[names.length - 1].equals(VERSION_HINT);
    }

    private static String keyOf(Location location) {
        return location.scheme() + "://" + location.authority() + location.path();
    }
}
