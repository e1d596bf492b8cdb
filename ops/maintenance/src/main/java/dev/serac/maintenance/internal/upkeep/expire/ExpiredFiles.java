package dev.serac.maintenance.internal.upkeep.expire;

import dev.serac.core.internal.owner.FolderLease;
import dev.serac.core.internal.owner.FolderSet;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.upkeep.DeleteFailures;
import dev.serac.maintenance.internal.upkeep.DeleteFilesTask;
import dev.serac.maintenance.internal.upkeep.ListFilesTask;
import dev.serac.maintenance.internal.upkeep.MetadataReferences;
import dev.serac.maintenance.internal.upkeep.SharedFiles;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that some expired snapshots reach, and neither kept ones nor other tables do. Only the names of manifests and their lists are held. */
final class ExpiredFiles implements AutoCloseable {
    private record Listing(@Nullable String list, long size, List<ManifestFile> manifests) {}

    private final Job job;
    private final List<Snapshot> gone;
    private final List<StatisticsFile> statistics;
    private final Aliases aliases = new Aliases();
    private final HashedTextSet keptNames = new HashedTextSet();
    private final MetadataReferences reach;
    private final SharedFiles shared;
    private final Map<String, Long> lists = new LinkedHashMap<>();
    private final List<TrackedManifest> manifests = new ArrayList<>();
    private final Set<String> foreignFolders = new HashSet<>();
    private final UnusedFileJoin unusedFileJoin;

    /** Reads all metadata of the table and of the snapshots that have gone from it, so that any damage shows. */
    ExpiredFiles(Job job, TableMetadata table, ExpiryJournal journal) {
        this.job = job;
        this.gone = journal.snapshotsGoneFrom(table);
        this.statistics = journal.statisticsGoneFrom(table);
        this.reach = new MetadataReferences(job);
        this.shared = new SharedFiles(job, table);
        MetadataReferences.Found kept = walk(table);
        findManifests(table);
        job.progress().start("Finding unused files", manifests.size());
        this.unusedFileJoin = job.runner()
                .unusedFileJoin(
                        Stream.concat(
                                ListFilesTask.plan(manifests, true).stream()
                                        .map(task -> new UnusedContent.Candidates(task.manifests(), List.of())),
                                Stream.of(new UnusedContent.Candidates(List.of(), statistics))),
                        kept.estimatedFiles() + new MetadataReferences.Found(List.of(), manifests).estimatedFiles(),
                        job.progress());
        try {
            keep(kept);
        } catch (RuntimeException e) {
            unusedFileJoin.close();
            throw e;
        }
    }

    /** Whether it is about the same snapshots for this version, and protects none that this version lacks. */
    boolean suits(TableMetadata table, ExpiryJournal journal) {
        return reach.isWithin(table)
                && gone.equals(journal.snapshotsGoneFrom(table))
                && statistics.equals(journal.statisticsGoneFrom(table));
    }

    /** Also protects what a later version reaches. */
    void keep(TableMetadata later) {
        keep(walk(later));
    }

    /** Empty when another table may use the files, and cannot be read. */
    Optional<ExpireSnapshots.Result> count(TableMetadata current, int expiredSnapshots) {
        return keepShared(folders(), current) ? Optional.of(judge(expiredSnapshots, 0)) : Optional.empty();
    }

    /** Empty when nothing could be deleted, for the same reason. */
    Optional<ExpireSnapshots.Result> delete(TableMetadata current, int expiredSnapshots, int mostAtOnce) {
        List<String> folders = folders();
        try (FolderLease lease = shared.ownership().leaseForDeleting(folders)) {
            if (!keepShared(folders, current)) {
                return Optional.empty();
            }
            lease.requireHeld();
            return Optional.of(deleteUnused(expiredSnapshots, mostAtOnce));
        }
    }

    private List<String> folders() {
        FolderSet folders = new FolderSet();
        Predicate<String> foreign = shared.ownership().foreignFiles();
        lists.keySet().removeIf(foreign);
        manifests.removeIf(manifest -> foreign.test(manifest.path()));
        lists.keySet().forEach(folders::addFile);
        manifests.forEach(manifest -> folders.addFile(manifest.path()));
        unusedFileJoin.judge(new UnusedContent.Folders(), Integer.MAX_VALUE, found -> {
            folders.addAll(found);
            found.stream().filter(shared.ownership().directory()::isForeign).forEach(foreignFolders::add);
        });
        return folders.toList();
    }

    /** The names of manifests and their lists hold a UUID, so one that another table has under any path stays. */
    private boolean keepShared(List<String> folders, TableMetadata current) {
        Set<String> unshared = Stream.concat(
                        lists.keySet().stream(), manifests.stream().map(TrackedManifest::path))
                .map(Location::fileName)
                .collect(Collectors.toCollection(HashSet::new));
        boolean known =
                shared.keepIn(unusedFileJoin, folders, current, file -> unshared.remove(Location.fileName(file)));
        lists.keySet().removeIf(list -> !unshared.contains(Location.fileName(list)));
        manifests.removeIf(manifest -> !unshared.contains(Location.fileName(manifest.path())));
        return known;
    }

    /** A file stays for as long as one that it names does, so that the next run finds that. */
    private ExpireSnapshots.Result deleteUnused(int expiredSnapshots, int mostAtOnce) {
        job.progress().start("Deleting unused files", 0);
        ExpireSnapshots.Result result = judge(expiredSnapshots, mostAtOnce);
        for (Collection<String> locations :
                List.of(manifests.stream().map(TrackedManifest::path).toList(), lists.keySet())) {
            DeleteFilesTask.deleteAll(job.runner(), locations, mostAtOnce, job.progress())
                    .requireNone(SnapshotExpiry.NAME);
        }
        return result;
    }

    @Override
    public void close() {
        unusedFileJoin.close();
    }

    private MetadataReferences.Found walk(TableMetadata table) {
        MetadataReferences.Found found = reach.walk(table);
        found.names().forEach(name -> keptNames.add(keyOf(name)));
        lists.keySet().removeIf(this::isKept);
        manifests.removeIf(manifest -> isKept(manifest.path()));
        return found;
    }

    private void keep(MetadataReferences.Found found) {
        found.keepIn(unusedFileJoin, job.progress());
    }

    private void findManifests(TableMetadata table) {
        Set<String> met = new HashSet<>();
        HashedTextSet seen = new HashedTextSet();
        Predicate<String> unused = location -> met.add(location) && !isKept(location) && seen.add(keyOf(location));
        Manifests reader = new Manifests(table, job.storage());
        job.environment().map(gone, snapshot -> listingOf(snapshot, reader)).forEach(listing -> {
            job.progress().checkNotCancelled();
            if (listing.list != null && unused.test(listing.list)) {
                lists.put(listing.list, listing.size);
            }
            listing.manifests.stream()
                    .filter(manifest -> unused.test(manifest.path()))
                    .forEach(manifest -> manifests.add(TrackedManifest.of(manifest)));
        });
    }

    private ExpireSnapshots.Result judge(int expiredSnapshots, int deletesAtOnce) {
        List<UnusedContent.Count> counts = new ArrayList<>();
        unusedFileJoin.judge(
                new UnusedContent(deletesAtOnce, List.copyOf(foreignFolders)),
                deletesAtOnce == 0 ? Integer.MAX_VALUE : deletesAtOnce,
                counts::add);
        counts.stream()
                .map(UnusedContent.Count::failures)
                .reduce(DeleteFailures.NONE, DeleteFailures::plus)
                .requireNone(SnapshotExpiry.NAME);
        ToLongFunction<FileReference.Kind> files = kind -> counts.stream()
                .mapToLong(count -> count.files().getOrDefault(kind, 0L))
                .sum();
        return new ExpireSnapshots.Result(
                expiredSnapshots,
                files.applyAsLong(FileReference.Kind.DATA),
                files.applyAsLong(FileReference.Kind.POSITION_DELETES),
                files.applyAsLong(FileReference.Kind.EQUALITY_DELETES),
                manifests.size(),
                lists.size(),
                files.applyAsLong(FileReference.Kind.STATISTICS),
                counts.stream().mapToLong(UnusedContent.Count::bytes).sum()
                        + manifests.stream().mapToLong(TrackedManifest::length).sum()
                        + lists.values().stream().mapToLong(Long::longValue).sum());
    }

    /** Another run may have got here first. A file is deleted only after those that it names, so nothing is missed. */
    private Listing listingOf(Snapshot snapshot, Manifests reader) {
        String list = snapshot.manifestList();
        if (list == null) {
            return new Listing(
                    null,
                    0,
                    snapshot.manifests().stream()
                            .filter(job.storage()::exists)
                            .map(path -> ManifestLists.describe(job.storage().read(path), path, snapshot.id()))
                            .toList());
        }
        try {
            return new Listing(list, job.storage().size(list), reader.of(snapshot));
        } catch (NotFoundException gone) {
            return new Listing(null, 0, List.of());
        }
    }

    private boolean isKept(String location) {
        return keptNames.contains(keyOf(location));
    }

    /** The path alone: where only the scheme or authority differs, it may be the same file, and stays. */
    private String keyOf(String location) {
        return aliases.resolve(location).path();
    }
}
