package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts the entries of some of a snapshot's manifests by partition. */
record TallyTask(TableMetadata table, long snapshotId, List<String> manifests)
        implements Task<Map<Partition, PartitionTally>> {

    @Override
    public Map<Partition, PartitionTally> run(Engine engine, Progress progress) {
        Manifests reader = new Manifests(table, engine.storage());
        Set<String> own = Set.copyOf(manifests);
        Map<Partition, PartitionTally> tallies = new HashMap<>();
        for (ManifestFile manifest : reader.of(table.snapshot(snapshotId))) {
            if (own.contains(manifest.path())) {
                progress.checkNotCancelled();
                for (ManifestEntry entry : reader.entries(manifest, id -> false, any -> true)) {
                    tallies.computeIfAbsent(entry.file().partition(), partition -> new PartitionTally())
                            .add(entry, table.findSnapshot(entry.snapshotId()).orElse(null));
                }
                progress.advance(1);
            }
        }
        return tallies;
    }
}
