package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.Progress;
import dev.serac.maintenance.internal.Task;
import dev.serac.maintenance.internal.upkeep.TableJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the entries of some of a snapshot's manifests by partition. */
record TallyTask(TableMetadata table, long snapshotId, List<String> manifests)
        implements Task<Map<Partition, PartitionTally>> {
    static TallyTask fromJson(JsonObject json) {
        return new TallyTask(TableJson.read(json), json.longValue("snapshot"), json.strings("manifests"));
    }

    @Override
    public Map<String, @Nullable Object> toJson() {
        return Json.object("table", TableJson.write(table), "snapshot", snapshotId, "manifests", manifests);
    }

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
