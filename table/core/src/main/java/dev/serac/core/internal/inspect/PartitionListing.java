package dev.serac.core.internal.inspect;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.UnifiedPartition;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.schema.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata table of partitions. */
final class PartitionListing {
    private static final class Totals {
        final long[] records = new long[FileContent.values().length];
        final int[] files = new int[FileContent.values().length];
        Partition partition;
        long dataBytes;

        @Nullable
        Snapshot lastUpdate;

        Totals(Partition partition) {
            this.partition = partition;
        }
    }

    private final Scan scan;
    private final Manifests manifests;
    private final UnifiedPartition unified;

    PartitionListing(Scan scan, Storage storage) {
        this.scan = scan;
        this.manifests = new Manifests(scan.table(), storage);
        this.unified = new UnifiedPartition(scan.table());
    }

    MetadataRows partitions() {
        MetadataRows.Of<Totals> columns = new MetadataRows.Of<Totals>().partition(unified, totals -> totals.partition);
        if (!unified.isEmpty()) {
            columns.column("spec_id", Types.INT, totals -> totals.partition.specId());
        }
        counts(columns, "", FileContent.DATA)
                .column("total_data_file_size_in_bytes", Types.LONG, totals -> totals.dataBytes);
        counts(columns, "position_delete_", FileContent.POSITION_DELETES);
        return counts(columns, "equality_delete_", FileContent.EQUALITY_DELETES)
                .time("last_updated_at", totals -> totals.lastUpdate == null ? null : totals.lastUpdate.timestampMs())
                .column(
                        "last_updated_snapshot_id",
                        Types.LONG,
                        totals -> totals.lastUpdate == null ? null : totals.lastUpdate.id())
                .listing(this::totals);
    }

    private static MetadataRows.Of<Totals> counts(MetadataRows.Of<Totals> columns, String prefix, FileContent content) {
        return columns.column(prefix + "record_count", Types.LONG, totals -> totals.records[content.id()])
                .column(prefix + "file_count", Types.INT, totals -> totals.files[content.id()]);
    }

    private Stream<Totals> totals() {
        Map<List<@Nullable Object>, Totals> byValues = new LinkedHashMap<>();
        for (ManifestFile manifest : manifests.of(scan.snapshot())) {
            for (ManifestEntry entry : manifests.entries(manifest, Manifests.NO_STATISTICS, ManifestEntry::isLive)) {
                ContentFile file = entry.file();
                Totals totals = byValues.computeIfAbsent(
                        unified.valuesOf(file.partition()), values -> new Totals(file.partition()));
                totals.records[file.content().id()] += file.recordCount();
                totals.files[file.content().id()]++;
                totals.dataBytes += file.isData() ? file.sizeInBytes() : 0;
                Snapshot added = scan.table().findSnapshot(entry.snapshotId()).orElse(null);
                if (added != null
                        && (totals.lastUpdate == null || added.timestampMs() > totals.lastUpdate.timestampMs())) {
                    totals.lastUpdate = added;
                    totals.partition = file.partition();
                }
            }
        }
        return byValues.values().stream();
    }
}
