package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.NewManifests;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the manifests for a run of neighbouring partition ranges. It holds one source at a time, and one compressed manifest for each range.
 *
 * @param sources of one spec and content
 * @param starts the first partition of each range
 * @param end the first partition that belongs to the next task; null for the last
 */
public record ManifestTask(
        TableMetadata table,
        List<ManifestFile> sources,
        List<Integer> fieldOrder,
        List<Partition> starts,
        @Nullable Partition end)
        implements Task<List<NewManifests.Stored>> {
    /** Ranges are cut by an estimate. Only one that is well over the target, as a very large partition is, takes a further manifest. */
    private static final double OVERSHOOT = 1.25;

    @Override
    public List<NewManifests.Stored> run(Engine engine, Progress progress) {
        Manifests manifests = new Manifests(table, engine.storage());
        PartitionOrder order = new PartitionOrder(fieldOrder);
        double mostBytes = OVERSHOOT * table.get(TableProperties.MANIFEST_TARGET_SIZE);
        NavigableMap<Partition, Range> ranges = new TreeMap<>(order);
        List<NewManifests.Stored> stored = new ArrayList<>();
        starts.forEach(start -> ranges.put(start, new Range(engine, stored)));
        try {
            for (ManifestFile source : sources) {
                progress.checkNotCancelled();
                for (ManifestEntry entry : manifests.entries(
                        source,
                        Manifests.ALL_STATISTICS,
                        entry -> entry.isLive()
                                && ranges.floorKey(entry.file().partition()) != null
                                && (end == null || order.compare(entry.file().partition(), end) < 0))) {
                    Range range = ranges.floorEntry(entry.file().partition()).getValue();
                    if (range.add(table, source, entry) >= mostBytes) {
                        range.flush();
                    }
                }
            }
            ranges.values().forEach(Range::flush);
            return stored;
        } catch (RuntimeException e) {
            Cleanup.discard(
                    engine.storage(),
                    engine.environment(),
                    stored.stream().map(each -> each.manifest().path()).toList());
            throw e;
        }
    }

    @Override
    public Optional<TableMetadata> writesFor() {
        return Optional.of(table);
    }

    /** The open manifest of one range. */
    private static final class Range {
        private final Engine engine;
        private final List<NewManifests.Stored> stored;
        private @Nullable ManifestWriter writer;
        private long unassignedRows;

        Range(Engine engine, List<NewManifests.Stored> stored) {
            this.engine = engine;
            this.stored = stored;
        }

        /** Gives the manifest's size so far. */
        long add(TableMetadata table, ManifestFile source, ManifestEntry entry) {
            if (writer == null) {
                writer = new ManifestWriter(
                        new TableLocations(table)
                                .metadataFile("manifest-" + engine.environment().newId() + ".avro"),
                        table,
                        source.specId(),
                        source.holdsDeletes());
            }
            writer.add(entry.asExisting());
            unassignedRows += entry.file().firstRowId() == null ? entry.file().recordCount() : 0;
            return writer.size();
        }

        void flush() {
            if (writer != null) {
                ManifestWriter.Written written = writer.finish(ManifestEntry.UNASSIGNED);
                stored.add(new NewManifests.Stored(written.manifest(), unassignedRows));
                engine.storage()
                        .create(written.manifest().path(), written.bytes().array());
            }
            writer = null;
            unassignedRows = 0;
        }
    }
}
