package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.owner.ReachedFiles;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds what a table's metadata reaches: metadata files, statistics, manifest lists and manifests by name, and the manifests' live
 * entries by the means to list them. It fails unless it can read every manifest list.
 */
public final class MetadataReferences {
    private static final int NAMES_PER_SOURCE = 20_000;

    /** @param names of all files but those that the manifests list */
    public record Found(List<String> names, List<TrackedManifest> manifests) {
        public boolean isEmpty() {
            return names.isEmpty();
        }

        public long estimatedFiles() {
            return names.size()
                    + manifests.stream()
                            .mapToLong(TrackedManifest::estimatedEntries)
                            .sum();
        }

        public void keepIn(UnusedFileJoin unusedFileJoin, Progress progress) {
            progress.start("Reading manifests", manifests.size());
            unusedFileJoin.keep(Stream.concat(
                            Batches.of(names, NAMES_PER_SOURCE).stream().map(some -> new Kept(some, List.of())),
                            ListFilesTask.plan(manifests, false).stream()
                                    .map(task -> new Kept(List.of(), task.manifests())))
                    .toList());
        }
    }

    private record Kept(List<String> names, List<TrackedManifest> manifests) implements UnusedFileJoin.Source {
        @Override
        public void emit(Engine engine, Progress progress, Consumer<FileReference> sink) {
            Aliases aliases = new Aliases();
            Stream.concat(
                            names.stream(),
                            new ListFilesTask(manifests, false)
                                    .run(engine, progress).stream().map(TrackedFile::path))
                    .forEach(location -> sink.accept(
                            FileReference.of(location, aliases.resolve(location), FileReference.Kind.KEPT, 0)));
        }
    }

    private final Job job;
    private final Set<Long> snapshotsRead = new HashSet<>();
    private final Set<String> named = new HashSet<>();
    private final Set<String> manifestsMet = new HashSet<>();

    public MetadataReferences(Job job) {
        this.job = job;
    }

    /** Gives only what no version of the table that was walked before has. */
    public Found walk(TableMetadata table) {
        Found found = new Found(new ArrayList<>(), new ArrayList<>());
        List<Snapshot> snapshots = table.snapshots().stream()
                .filter(snapshot -> snapshotsRead.add(snapshot.id()))
                .toList();
        ReachedFiles.namedBy(table).filter(named::add).forEach(found.names::add);
        job.progress().start("Reading manifest lists", snapshots.size());
        job.environment()
                .map(snapshots, new Manifests(table, job.storage())::of)
                .forEach(listed -> {
                    job.progress().checkNotCancelled();
                    for (ManifestFile manifest : listed) {
                        if (manifestsMet.add(manifest.path())) {
                            found.names.add(manifest.path());
                            found.manifests.add(TrackedManifest.of(manifest));
                        }
                    }
                    job.progress().advance(1);
                });
        return found;
    }

    /** Hands every location that the table reaches to the calling thread, some more than once. */
    public void forEach(TableMetadata table, Consumer<String> reached) {
        Found found = walk(table);
        found.names.forEach(reached);
        job.progress().start("Reading manifests", found.manifests.size());
        job.runner()
                .run(
                        ListFilesTask.plan(found.manifests, false),
                        Integer.MAX_VALUE,
                        job.progress(),
                        files -> files.forEach(file -> reached.accept(file.path())));
    }

    /** Whether all that was walked is still part of this version. */
    public boolean isWithin(TableMetadata table) {
        return snapshotsRead.stream().allMatch(id -> table.findSnapshot(id).isPresent());
    }
}
