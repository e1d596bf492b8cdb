package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.owner.FolderLease;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.internal.upkeep.MetadataReferences;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.maintenance.internal.upkeep.SharedFiles;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a listing with the files of the table, as it is after the listing, and deletes what is left over. */
public final class OrphanRemoval implements RemoveOrphanFiles {
    static final String NAME = "remove_orphan_files";

    private static final Duration DEFAULT_AGE = Duration.ofDays(3);
    private static final Duration MINIMUM_AGE = Duration.ofHours(24);
    private static final int GIVEN_FILES_PER_TASK = 5000;
    private static final int MOST_NAMED_ON_A_CLUSTER = 20_000;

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
        Aliases.Rules rules = new Aliases.Rules(equalSchemes, equalAuthorities);
        FolderGuard guard = new FolderGuard(job, table, folder, rules.aliases());
        SharedFiles shared = new SharedFiles(job, table);
        guard.checkCatalog(shared.ownership());
        if (!dryRun) {
            shared.ownership().directory().requireOwn(folder);
        }
        ListedFiles.Scope scope = new ListedFiles.Scope(
                folder, new FolderStartTime(job, table, folder, rules.aliases()).time(), cutoff, rules);
        MetadataReferences reach = new MetadataReferences(job);
        long expected = table.currentSnapshot()
                .map(head -> head.count("total-data-files"))
                .orElse(0L);
        job.progress().start("Listing files", 0);
        try (Stream<ListedFiles> listings = listings(table, scope);
                UnusedFileJoin unusedFileJoin = job.runner().unusedFileJoin(listings, expected, job.progress())) {
            Consumer<MetadataReferences.Found> keep = found -> found.keepIn(unusedFileJoin, job.progress());
            keep.accept(reach.walk(guard.reload()));
            Orphans.Found found = orphans(scope, 0).in(unusedFileJoin);
            TableMetadata current = guard.checkSigns(found.signs);
            MetadataReferences.Found later = reach.walk(current);
            if (!later.isEmpty() && (found.count > 0 || found.doubt != null)) {
                keep.accept(later);
                found = orphans(scope, 0).in(unusedFileJoin);
            }
            if (found.doubt == null && found.count > 0) {
                found = withoutShared(found, current, shared, unusedFileJoin, scope);
            }
            if (found.doubt != null) {
                throw new InvalidInputException(found.doubt);
            }
            if (found.earlier > 0) {
                job.environment()
                        .notices()
                        .accept("The files in " + folder + " from before " + scope.arrival() + " are left alone, since "
                                + job.name() + " is not known to have been there by then.");
            }
            if (found.count > found.named.size()) {
                job.environment()
                        .notices()
                        .accept("The result names " + found.named.size() + " of the " + found.count + " orphan files.");
            }
            return new Result(found.named.stream().sorted().toList(), found.bytes);
        }
    }

    /** Gives the orphans that no other table has, and deletes them unless it is a dry run. */
    private Orphans.Found withoutShared(
            Orphans.Found unreached,
            TableMetadata current,
            SharedFiles shared,
            UnusedFileJoin unusedFileJoin,
            ListedFiles.Scope scope) {
        List<String> folders = List.of(scope.root());
        try (FolderLease lease = dryRun ? null : shared.ownership().leaseForDeleting(folders)) {
            AtomicBoolean any = new AtomicBoolean();
            if (!shared.keepIn(unusedFileJoin, folders, current, file -> any.set(true))) {
                return new Orphans.Found();
            }
            Orphans.Found found = any.get() ? orphans(scope, 0).in(unusedFileJoin) : unreached;
            if (lease == null || found.doubt != null) {
                return found;
            }
            job.progress().start("Deleting orphan files", found.count);
            lease.requireHeld();
            found = orphans(scope, concurrentDeletes).in(unusedFileJoin);
            found.failures.requireNone(NAME);
            return found;
        }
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

    private Orphans orphans(ListedFiles.Scope scope, int deletesAtOnce) {
        int mostNamed = job.runner().capacity().isCluster() ? MOST_NAMED_ON_A_CLUSTER : Integer.MAX_VALUE;
        return new Orphans(scope.rules(), mode, mostNamed, deletesAtOnce);
    }

    private Stream<ListedFiles> listings(TableMetadata table, ListedFiles.Scope scope) {
        Stream<ListedFiles> own = fileList == null
                ? ListedFiles.of(job, scope).stream()
                : Batches.<Storage.Listed>stream(
                                fileList.filter(file -> mayBeAFile(file.location()))
                                        .map(file -> new Storage.Listed(file.location(), 0, file.modified())),
                                GIVEN_FILES_PER_TASK)
                        .map(files -> new ListedFiles(scope, List.of(), List.of(), files))
                        .onClose(fileList::close);
        // Another table in this location, or another catalog's commits, show only in the metadata folder.
        String metadataFolder = new TableLocations(table).metadataFolder();
        if (fileList == null && scope.rules().aliases().isWithin(metadataFolder, scope.root())) {
            return own;
        }
        ListedFiles.Scope signsOnly = new ListedFiles.Scope(metadataFolder, Instant.MIN, Instant.MIN, scope.rules());
        return Stream.concat(own, Stream.of(new ListedFiles(signsOnly, List.of(metadataFolder), List.of(), List.of())));
    }

    /** A listing from elsewhere may have folders, and links through which the table reaches its files. */
    private boolean mayBeAFile(String listed) {
        Location parsed = Location.parse(listed);
        return !parsed.scheme().equals("file")
                || Files.isRegularFile(new LocalStorage().localPath(parsed.path()), LinkOption.NOFOLLOW_LINKS);
    }
}
