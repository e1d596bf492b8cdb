package dev.serac.maintenance.internal.upkeep.expire;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.Job;
import dev.serac.maintenance.internal.upkeep.Aliases;
import dev.serac.maintenance.internal.upkeep.Batches;
import dev.serac.maintenance.internal.upkeep.Fingerprints;
import dev.serac.maintenance.internal.upkeep.ListFilesTask;
import dev.serac.maintenance.internal.upkeep.Reach;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The files that expired snapshots reach and kept ones do not. They are streamed from the manifests, and never all held. */
final class ExpiredFiles {
    private static final int TASKS_PER_ROUND = 16;

    /** Takes files that may go. Nothing is handed over before all that it names has been. */
    interface Sink {
        void content(List<String> locations);

        void metadata(List<String> locations);
    }

    private record Listing(@Nullable String list, long size, List<ManifestFile> manifests) {}

    private final Job job;
    private final Aliases aliases = new Aliases();
    private final Fingerprints kept = new Fingerprints();
    private final Reach reach;

    ExpiredFiles(Job job) {
        this.job = job;
        this.reach = new Reach(job, location -> kept.add(keyOf(location)));
    }

    /** Protects all that a version of the table reaches. */
    void keep(TableMetadata table) {
        reach.walk(table);
    }

    /** Whether it protects no snapshot that this version lacks. */
    boolean keepsOnlyPartOf(TableMetadata table) {
        return reach.isWithin(table);
    }

    ExpireSnapshots.Result count(TableMetadata table, ExpiryJournal journal, int expiredSnapshots) {
        return sweep(table, journal, expiredSnapshots, "Finding unused files", new Sink() {
            @Override
            public void content(List<String> locations) {}

            @Override
            public void metadata(List<String> locations) {}
        });
    }

    ExpireSnapshots.Result sweep(
            TableMetadata table, ExpiryJournal journal, int expiredSnapshots, String step, Sink sink) {
        Fingerprints seen = new Fingerprints();
        Predicate<String> unused = location -> {
            String key = keyOf(location);
            return !kept.contains(key) && seen.add(key);
        };
        LongAdder bytes = new LongAdder();
        List<String> lists = new ArrayList<>();
        List<TrackedManifest> manifests = new ArrayList<>();
        Set<String> manifestsMet = new HashSet<>();
        Manifests reader = new Manifests(table, job.storage());
        job.environment()
                .map(journal.snapshotsGoneFrom(table), snapshot -> listingOf(snapshot, reader))
                .forEach(listing -> {
                    job.progress().checkNotCancelled();
                    if (listing.list != null && unused.test(listing.list)) {
                        lists.add(listing.list);
                        bytes.add(listing.size);
                    }
                    for (ManifestFile manifest : listing.manifests) {
                        if (manifestsMet.add(manifest.path()) && unused.test(manifest.path())) {
                            manifests.add(TrackedManifest.of(manifest));
                            bytes.add(manifest.length());
                        }
                    }
                });

        long[] files = new long[FileContent.values().length];
        job.progress().start(step, 0);
        for (List<ListFilesTask> round : Batches.of(ListFilesTask.plan(manifests, true), TASKS_PER_ROUND)) {
            List<String> locations = new ArrayList<>();
            job.runner()
                    .run(
                            round,
                            Integer.MAX_VALUE,
                            job.progress(),
                            listed -> listed.forEach(file -> {
                                if (unused.test(file.path())) {
                                    locations.add(file.path());
                                    files[file.content().id()]++;
                                    bytes.add(file.sizeInBytes());
                                }
                            }));
            sink.content(locations);
        }
        List<StatisticsFile> statistics = journal.statisticsGoneFrom(table).stream()
                .filter(file -> unused.test(file.path()))
                .toList();
        statistics.forEach(file -> bytes.add(file.sizeInBytes()));
        sink.content(statistics.stream().map(StatisticsFile::path).toList());
        sink.metadata(manifests.stream().map(TrackedManifest::path).toList());
        sink.metadata(lists);
        return new ExpireSnapshots.Result(
                expiredSnapshots,
                files[FileContent.DATA.id()],
                files[FileContent.POSITION_DELETES.id()],
                files[FileContent.EQUALITY_DELETES.id()],
                manifests.size(),
                lists.size(),
                statistics.size(),
                bytes.sum());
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

    /** The path alone: where only the scheme or authority differs, it may be the same file, and stays. */
    private String keyOf(String location) {
        return aliases.resolve(location).path();
    }
}
