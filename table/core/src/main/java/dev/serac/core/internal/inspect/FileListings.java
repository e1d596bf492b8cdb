package dev.serac.core.internal.inspect;

import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.UnifiedPartition;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata tables of data files, delete files and their entries. */
final class FileListings {
    private record Deleted(ContentFile delete, String dataFile, long position) {}

    private final Scan scan;
    private final Manifests manifests;
    private final UnifiedPartition partition;
    private final boolean allSnapshots;

    FileListings(Scan scan, Storage storage, boolean allSnapshots) {
        this.scan = scan;
        this.manifests = new Manifests(scan.table(), storage);
        this.partition = new UnifiedPartition(scan.table());
        this.allSnapshots = allSnapshots;
    }

    MetadataRows files(Predicate<ManifestFile> wanted) {
        MetadataRows.Of<Metrics> readable = readableMetrics();
        return fileColumns()
                .column("readable_metrics", readable.type(), file -> readable.row(file.metrics()))
                .listing(() -> entries(wanted).filter(ManifestEntry::isLive).map(ManifestEntry::file));
    }

    MetadataRows entries() {
        MetadataRows.Of<ContentFile> file = fileColumns();
        MetadataRows.Of<Metrics> readable = readableMetrics();
        return new MetadataRows.Of<ManifestEntry>()
                .column("status", Types.INT, entry -> entry.status().id())
                .column("snapshot_id", Types.LONG, ManifestEntry::snapshotId)
                .column("sequence_number", Types.LONG, entry -> known(entry.dataSequenceNumber()))
                .column("file_sequence_number", Types.LONG, entry -> known(entry.fileSequenceNumber()))
                .column("data_file", file.type(), entry -> file.row(entry.file()))
                .column(
                        "readable_metrics",
                        readable.type(),
                        entry -> readable.row(entry.file().metrics()))
                .listing(() -> entries(manifest -> true));
    }

    MetadataRows positionDeletes(DataEngine engine) {
        MetadataRows.Of<Deleted> columns = new MetadataRows.Of<Deleted>()
                .column("file_path", Types.STRING, Deleted::dataFile)
                .column("pos", Types.LONG, Deleted::position)
                .column("row", scan.schema().asStruct(), deleted -> null)
                .partition(partition, deleted -> deleted.delete.partition())
                .column("spec_id", Types.INT, deleted -> deleted.delete.specId())
                .column("delete_file_path", Types.STRING, deleted -> deleted.delete.path());
        if (scan.table().formatVersion() >= 3) {
            columns.column(
                            "content_offset",
                            Types.LONG,
                            deleted -> deleted.delete.scope().offset())
                    .column(
                            "content_size_in_bytes",
                            Types.LONG,
                            deleted -> deleted.delete.scope().length());
        }
        return columns.listing(() -> entries(ManifestFile::holdsDeletes)
                .filter(entry -> entry.isLive() && entry.file().content() == FileContent.POSITION_DELETES)
                .map(ManifestEntry::file)
                .flatMap(delete -> engine.readPositions(scan.table(), List.of(delete), path -> true).entrySet().stream()
                        .flatMap(positions -> positions.getValue().stream()
                                .mapToObj(position -> new Deleted(delete, positions.getKey(), position)))));
    }

    private Stream<ManifestEntry> entries(Predicate<ManifestFile> wanted) {
        Set<String> seen = new HashSet<>();
        return ManifestListings.snapshots(scan, allSnapshots)
                .flatMap(snapshot -> manifests.of(snapshot).stream())
                .filter(manifest -> wanted.test(manifest) && seen.add(manifest.path()))
                .flatMap(manifest -> manifests.entries(manifest, Manifests.ALL_STATISTICS, entry -> true).stream());
    }

    private MetadataRows.Of<ContentFile> fileColumns() {
        Type counts = Types.map(Types.INT, Types.LONG);
        Type bounds = Types.map(Types.INT, Types.BINARY);
        return new MetadataRows.Of<ContentFile>()
                .column("content", Types.INT, file -> file.content().id())
                .column("file_path", Types.STRING, ContentFile::path)
                .column("file_format", Types.STRING, file -> file.format().name())
                .column("spec_id", Types.INT, ContentFile::specId)
                .partition(partition, ContentFile::partition)
                .column("record_count", Types.LONG, ContentFile::recordCount)
                .column("file_size_in_bytes", Types.LONG, ContentFile::sizeInBytes)
                .column("column_sizes", counts, file -> orNull(file.metrics().columnSizes()))
                .column("value_counts", counts, file -> orNull(file.metrics().valueCounts()))
                .column(
                        "null_value_counts",
                        counts,
                        file -> orNull(file.metrics().nullCounts()))
                .column(
                        "nan_value_counts",
                        counts,
                        file -> file.metrics().valueCounts().size() == 0
                                ? null
                                : file.metrics().nanCounts().toMap())
                .column("lower_bounds", bounds, file -> orNull(file.metrics().lowerBounds()))
                .column("upper_bounds", bounds, file -> orNull(file.metrics().upperBounds()))
                .column("key_metadata", Types.BINARY, file -> file.layout().keyMetadata())
                .column(
                        "split_offsets",
                        Types.list(Types.LONG),
                        file -> orNull(file.layout().splitOffsets()))
                .column(
                        "equality_ids",
                        Types.list(Types.INT),
                        file -> orNull(file.scope().equalityIds()))
                .column("sort_order_id", Types.INT, file -> file.layout().sortOrderId())
                .column("first_row_id", Types.LONG, ContentFile::firstRowId)
                .column(
                        "referenced_data_file",
                        Types.STRING,
                        file -> file.scope().referencedDataFile())
                .column("content_offset", Types.LONG, file -> file.scope().offset())
                .column(
                        "content_size_in_bytes",
                        Types.LONG,
                        file -> file.scope().length());
    }

    private MetadataRows.Of<Metrics> readableMetrics() {
        MetadataRows.Of<Metrics> readable = new MetadataRows.Of<>();
        FieldPath.all(scan.table().schema().columns()).stream()
                .filter(path -> !path.leaf().type().isNested())
                .sorted(Comparator.comparing(FieldPath::dotted))
                .forEach(path -> {
                    int id = path.leaf().id();
                    Type type = path.leaf().type();
                    Type shown = Values.isShape(type) || type.kind() == Type.Kind.VARIANT ? Types.BINARY : type;
                    MetadataRows.Of<Metrics> column = new MetadataRows.Of<Metrics>()
                            .column(
                                    "column_size",
                                    Types.LONG,
                                    metrics -> metrics.columnSizes().get(id))
                            .column(
                                    "value_count",
                                    Types.LONG,
                                    metrics -> metrics.valueCounts().get(id))
                            .column(
                                    "null_value_count",
                                    Types.LONG,
                                    metrics -> metrics.nullCounts().get(id))
                            .column(
                                    "nan_value_count",
                                    Types.LONG,
                                    metrics -> metrics.nanCounts().get(id))
                            .column(
                                    "lower_bound",
                                    shown,
                                    metrics ->
                                            decoded(shown, metrics.lowerBounds().get(id)))
                            .column(
                                    "upper_bound",
                                    shown,
                                    metrics ->
                                            decoded(shown, metrics.upperBounds().get(id)));
                    readable.column(path.dotted(), column.type(), column::row);
                });
        return readable;
    }

    private static @Nullable Object decoded(Type type, @Nullable Bytes bound) {
        return bound == null ? null : ValueBytes.decode(type, bound.array());
    }

    private static @Nullable Long known(long sequenceNumber) {
        return sequenceNumber == ManifestEntry.UNASSIGNED ? null : sequenceNumber;
    }

    private static @Nullable Map<Integer, ?> orNull(SortedIdMap<?> map) {
        return map.size() == 0 ? null : map.toMap();
    }

    private static @Nullable List<?> orNull(List<?> list) {
        return list.isEmpty() ? null : list;
    }
}
