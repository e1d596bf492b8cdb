package dev.serac.core.internal.inspect;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata tables of manifests. */
final class ManifestListings {
    private record Listed(long snapshotId, ManifestFile manifest) {}

    private final Scan scan;
    private final Manifests manifests;
    private final boolean allSnapshots;

    ManifestListings(Scan scan, Storage storage, boolean allSnapshots) {
        this.scan = scan;
        this.manifests = new Manifests(scan.table(), storage);
        this.allSnapshots = allSnapshots;
    }

    MetadataRows manifests() {
        MetadataRows.Of<Listed> columns = new MetadataRows.Of<Listed>()
                .column("content", Types.INT, listed -> listed.manifest.holdsDeletes() ? 1 : 0)
                .column("path", Types.STRING, listed -> listed.manifest.path())
                .column("length", Types.LONG, listed -> listed.manifest.length())
                .column("partition_spec_id", Types.INT, listed -> listed.manifest.specId())
                .column("added_snapshot_id", Types.LONG, listed -> listed.manifest.addedSnapshotId());
        for (String content : List.of("data", "delete")) {
            count(columns, "added", content, ManifestFile.Counts::addedFiles);
            count(columns, "existing", content, ManifestFile.Counts::existingFiles);
            count(columns, "deleted", content, ManifestFile.Counts::deletedFiles);
        }
        columns.column(
                "partition_summaries",
                Types.list(Types.struct(
                        Field.optional("contains_null", Types.BOOLEAN),
                        Field.optional("contains_nan", Types.BOOLEAN),
                        Field.optional("lower_bound", Types.STRING),
                        Field.optional("upper_bound", Types.STRING))),
                listed -> summaries(listed.manifest));
        if (allSnapshots) {
            columns.column("reference_snapshot_id", Types.LONG, Listed::snapshotId)
                    .column("key_metadata", Types.BINARY, listed -> listed.manifest.keyMetadata());
        }
        return columns.listing(() -> snapshots(scan, allSnapshots)
                .flatMap(snapshot ->
                        manifests.of(snapshot).stream().map(manifest -> new Listed(snapshot.id(), manifest))));
    }

    static Stream<Snapshot> snapshots(Scan scan, boolean all) {
        return all ? scan.table().snapshots().stream() : Stream.ofNullable(scan.snapshot());
    }

    private static void count(
            MetadataRows.Of<Listed> columns,
            String status,
            String content,
            Function<ManifestFile.Counts, Integer> getter) {
        columns.column(
                status + "_" + content + "_files_count",
                Types.INT,
                listed -> listed.manifest.holdsDeletes() != content.equals("delete")
                        ? Integer.valueOf(0)
                        : Optional.ofNullable(listed.manifest.counts())
                                .map(getter)
                                .orElse(null));
    }

    private List<?> summaries(ManifestFile manifest) {
        PartitionLayout layout = manifests.layout(manifest.specId());
        return IntStream.range(
                        0,
                        Math.min(layout.fields().size(), manifest.partitions().size()))
                .mapToObj(i -> {
                    PartitionSummary summary = manifest.partitions().get(i);
                    return Arrays.asList(
                            summary.containsNull(),
                            summary.containsNan(),
                            text(layout, i, summary.lower()),
                            text(layout, i, summary.upper()));
                })
                .toList();
    }

    private static String text(PartitionLayout layout, int position, @Nullable Bytes bound) {
        return layout.text(
                position,
                bound == null
                        ? null
                        : ValueBytes.decode(layout.fields().get(position).type(), bound.array()));
    }
}
