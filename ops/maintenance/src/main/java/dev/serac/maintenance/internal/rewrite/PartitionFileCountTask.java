package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts the live files of each partition in one manifest. */
public record PartitionFileCountTask(TableMetadata table, ManifestFile manifest)
        implements Task<PartitionFileCountTask.Counted> {
    /** The result, for the manifest at this path. */
    public record Counted(String path, Map<Partition, Long> files) {}

    @Override
    public Counted run(Engine engine, Progress progress) {
        return new Counted(
                manifest.path(),
                new Manifests(table, engine.storage())
                        .entries(manifest, Manifests.NO_STATISTICS, ManifestEntry::isLive).stream()
                                .collect(Collectors.groupingBy(
                                        entry -> entry.file().partition(), Collectors.counting())));
    }
}
