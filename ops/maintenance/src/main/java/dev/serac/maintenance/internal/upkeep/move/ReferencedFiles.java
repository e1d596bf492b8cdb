package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.upkeep.ListFilesTask;
import dev.serac.maintenance.internal.upkeep.TrackedFile;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The files that some snapshots reach, under the names that the metadata has for them. */
final class ReferencedFiles {
    final Set<String> lists = new LinkedHashSet<>();
    final Set<String> manifests = new LinkedHashSet<>();
    final Map<String, TrackedFile> positionDeletes = new LinkedHashMap<>();
    /** Data files, equality deletes and statistics, which hold no paths. With their sizes. */
    final Map<String, Long> plainFiles = new LinkedHashMap<>();

    ReferencedFiles(Job job, Relocation relocation, TableMetadata table, Collection<Snapshot> snapshots) {
        Manifests reader = new Manifests(table, job.storage());
        List<TrackedManifest> toRead = new ArrayList<>();
        snapshots.forEach(
                snapshot -> Optional.ofNullable(snapshot.manifestList()).ifPresent(lists::add));
        job.progress().start("Reading manifest lists", snapshots.size());
        job.environment()
                .map(List.copyOf(snapshots), snapshot -> manifestsOf(snapshot, reader, relocation))
                .forEach(listed -> {
                    job.progress().checkNotCancelled();
                    for (TrackedManifest manifest : listed) {
                        if (manifests.add(manifest.path())) {
                            toRead.add(manifest.at(relocation.origin(manifest.path())));
                        }
                    }
                    job.progress().advance(1);
                });
        job.progress().start("Reading manifests", toRead.size());
        job.runner()
                .run(
                        ListFilesTask.plan(toRead, false),
                        Integer.MAX_VALUE,
                        job.progress(),
                        files -> files.forEach(this::add));
    }

    void addStatistics(TableMetadata table) {
        Stream.concat(table.statistics().stream(), table.partitionStatistics().stream())
                .forEach(file -> plainFiles.put(file.path(), file.sizeInBytes()));
    }

    boolean has(String location) {
        return plainFiles.containsKey(location)
                || positionDeletes.containsKey(location)
                || manifests.contains(location)
                || lists.contains(location);
    }

    /** The files that hold paths. */
    Stream<String> rewritable() {
        return Stream.of(positionDeletes.keySet(), manifests, lists).flatMap(Set::stream);
    }

    private void add(TrackedFile file) {
        if (file.content() == FileContent.POSITION_DELETES) {
            positionDeletes.putIfAbsent(file.path(), file);
        } else {
            plainFiles.put(file.path(), file.sizeInBytes());
        }
    }

    static List<TrackedManifest> manifestsOf(Snapshot snapshot, Manifests reader, Relocation relocation) {
        String list = snapshot.manifestList();
        if (list == null) {
            return snapshot.manifests().stream()
                    .map(path -> new TrackedManifest(path, 0, false, null))
                    .toList();
        }
        Snapshot found = new Snapshot(
                snapshot.id(),
                null,
                0,
                0,
                relocation.origin(list),
                List.of(),
                snapshot.summary(),
                null,
                null,
                Map.of());
        return reader.of(found).stream().map(TrackedManifest::of).toList();
    }
}
