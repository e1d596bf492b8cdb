package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.Job;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds every file that a table's metadata reaches: metadata files, statistics, manifest lists, manifests, and their live
 * entries. It holds no more than the manifests' names, and fails unless it can read them all.
 */
public final class Reach {
    private final Job job;
    private final Consumer<String> reached;
    private final Set<Long> snapshotsRead = new HashSet<>();
    private final Set<String> manifestsRead = new HashSet<>();

    /** @param reached takes each location on the calling thread, some more than once */
    public Reach(Job job, Consumer<String> reached) {
        this.job = job;
        this.reached = reached;
    }

    /** A later version of the same table costs only what is new in it. */
    public void walk(TableMetadata table) {
        Manifests reader = new Manifests(table, job.storage());
        Optional.ofNullable(table.fileLocation()).ifPresent(reached);
        table.metadataLog().forEach(entry -> reached.accept(entry.location()));
        table.statistics().forEach(file -> reached.accept(file.path()));
        table.partitionStatistics().forEach(file -> reached.accept(file.path()));
        List<Snapshot> snapshots = table.snapshots().stream()
                .filter(snapshot -> snapshotsRead.add(snapshot.id()))
                .toList();
        snapshots.forEach(
                snapshot -> Optional.ofNullable(snapshot.manifestList()).ifPresent(reached));

        List<TrackedManifest> manifests = new ArrayList<>();
        job.progress().start("Reading manifest lists", snapshots.size());
        job.environment().map(snapshots, reader::of).forEach(listed -> {
            job.progress().checkNotCancelled();
            for (ManifestFile manifest : listed) {
                if (manifestsRead.add(manifest.path())) {
                    reached.accept(manifest.path());
                    manifests.add(TrackedManifest.of(manifest));
                }
            }
            job.progress().advance(1);
        });
        job.progress().start("Reading manifests", manifests.size());
        job.runner()
                .run(
                        ListFilesTask.plan(manifests, false),
                        Integer.MAX_VALUE,
                        job.progress(),
                        files -> files.forEach(file -> reached.accept(file.path())));
    }

    /** Whether all that was walked is still part of this version. */
    public boolean isWithin(TableMetadata table) {
        return snapshotsRead.stream().allMatch(id -> table.findSnapshot(id).isPresent());
    }
}
