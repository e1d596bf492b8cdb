package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.tasks.internal.Job;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the delete files that hide nothing. Each is judged by the data files within its own reach. */
public final class DanglingDeletes {
    private DanglingDeletes() {}

    /** Removes all of a branch's in a commit of their own, and gives their number. */
    public static int remove(Job job, Destination destination) {
        Scan scan = Scan.ofBranch(job.load(), destination.branch());
        List<ContentFile> dead = find(job, scan, Set.of(), delete -> true);
        if (!dead.isEmpty()) {
            job.tables()
                    .apply(
                            job.name(),
                            scan.table(),
                            List.of(FileChange.deleteRewrite(
                                    destination, scan, FileChange.Files.swapping(dead, List.of()))));
        }
        return dead.size();
    }

    /**
     * Those that are dead in the partitions of a compaction's inputs once these are gone. Deletes for one input alone are not listed,
     * since they go with it.
     *
     * @param readSequenceNumber equality deletes that are newer still apply to the compaction's outputs
     */
    static List<ContentFile> afterRemoving(Job job, Scan scan, List<ContentFile> inputs, long readSequenceNumber) {
        Set<String> paths = new HashSet<>(Cleanup.pathsOf(inputs));
        Set<Partition> partitions = inputs.stream().map(ContentFile::partition).collect(Collectors.toSet());
        return find(job, scan, paths, entry -> {
            ContentFile delete = entry.file();
            return (partitions.contains(delete.partition()) || DeleteIndex.isGlobal(scan.table(), delete))
                    && (delete.content() == FileContent.EQUALITY_DELETES
                            ? entry.dataSequenceNumber() <= readSequenceNumber
                            : !paths.contains(delete.target()));
        });
    }

    private static List<ContentFile> find(
            Job job, Scan scan, Set<String> leaving, Predicate<ManifestEntry> considered) {
        ScanPlanner planner = new ScanPlanner(scan, job.storage(), job.environment());
        Manifests manifests = new Manifests(scan.table(), job.storage());
        Map<ContentFile.Key, ContentFile> dead = new LinkedHashMap<>();
        planner.deleteFiles()
                .filter(considered)
                .map(ManifestEntry::file)
                .filter(delete -> manifests.layout(delete.specId()).isWritable())
                .forEach(delete -> dead.put(delete.key(), delete));
        if (dead.isEmpty()) {
            return List.of();
        }
        Map<ContentFile.Key, Set<String>> mayReach = new LinkedHashMap<>();
        planner.tasks().filter(task -> !leaving.contains(task.file().path())).forEach(task -> {
            for (ManifestEntry entry : task.deletes()) {
                ContentFile delete = entry.file();
                if (delete.content() == FileContent.EQUALITY_DELETES || delete.target() != null) {
                    dead.remove(delete.key());
                } else if (dead.containsKey(delete.key())) {
                    mayReach.computeIfAbsent(delete.key(), key -> new HashSet<>())
                            .add(task.file().path());
                }
            }
        });
        // The bounds of position deletes for several data files cover other paths too, so only their content tells.
        mayReach.forEach((key, paths) -> {
            job.progress().checkNotCancelled();
            if (!new DuckDbDataEngine(job.engine())
                    .readPositions(scan.table(), List.of(requireNonNull(dead.get(key))), paths::contains)
                    .isEmpty()) {
                dead.remove(key);
            }
        });
        return List.copyOf(dead.values());
    }
}
