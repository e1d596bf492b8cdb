package dev.serac.explorer.internal.view;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One data file, delete file or vector of a snapshot, and the files on the other side of its deletes. */
public final class FileNode {
    final SnapshotTree tree;
    final ManifestEntry entry;
    private final EntryPosition spot;

    public FileNode(SnapshotTree tree, EntryPosition spot) {
        this.tree = tree;
        this.spot = spot;
        this.entry = tree.entryAt(spot);
    }

    /** @param related which of a data file's deletes, or of a delete file's data files */
    public Map<String, @Nullable Object> json(ListPage related) {
        Map<String, @Nullable Object> json = tree.line(new SnapshotTree.Placed(spot, entry));
        json.put("fields", fields());
        json.put("columns", columns());
        AtomicInteger total = new AtomicInteger();
        List<Map<String, @Nullable Object>> lines = new ArrayList<>();
        (entry.file().isData() ? deletes().stream() : targets()).forEach(placed -> {
            if (related.holds(total.getAndIncrement())) {
                lines.add(tree.line(placed));
            }
        });
        json.put("related", related.page(total.get(), lines));
        return json;
    }

    /** What may hide rows of this data file. */
    List<SnapshotTree.Placed> deletes() {
        if (!entry.isLive()) {
            return List.of();
        }
        Map<ContentFile.Key, SnapshotTree.Placed> all = allDeletes();
        return index(all).applyingTo(entry.file(), entry.dataSequenceNumber()).stream()
                .map(delete -> requireNonNull(all.get(delete.file().key())))
                .toList();
    }

    /** The data files whose rows this delete file may hide. */
    private Stream<SnapshotTree.Placed> targets() {
        ContentFile delete = entry.file();

        boolean global = DeleteIndex.isGlobal(tree.table.metadata(), delete);
        // A vector takes the place of position deletes, so for those the others count too.
        DeleteIndex index = delete.content() == FileContent.POSITION_DELETES
                ? index(allDeletes())
                : new DeleteIndex(tree.table.metadata(), List.of(entry));
        Set<Integer> keys = index.keyFieldIds().boxed().collect(Collectors.toSet());
        return tree.liveEntries(
                        manifest -> entry.isLive()
                                && !manifest.holdsDeletes()
                                && (global || tree.mayHold(manifest, delete.partition())),
                        keys::contains,
                        file -> global || file.partition().equals(delete.partition()))
                .filter(data -> index
                        .applyingTo(data.entry().file(), data.entry().dataSequenceNumber())
                        .stream()
                        .anyMatch(applied -> applied.file().key().equals(delete.key())));
    }

    private Map<ContentFile.Key, SnapshotTree.Placed> allDeletes() {
        Map<ContentFile.Key, SnapshotTree.Placed> deletes = new LinkedHashMap<>();
        tree.liveEntries(ManifestFile::holdsDeletes, Manifests.ALL_STATISTICS)
                .forEach(placed -> deletes.put(placed.entry().file().key(), placed));
        return deletes;
    }

    private DeleteIndex index(Map<ContentFile.Key, SnapshotTree.Placed> deletes) {
        return new DeleteIndex(
                tree.table.metadata(),
                deletes.values().stream().map(SnapshotTree.Placed::entry).toList());
    }

    private Map<String, @Nullable Object> fields() {
        ContentFile file = entry.file();
        ContentFile.DeleteScope scope = file.scope();
        return Texts.fields(
                "file_path", file.path(),
                "file_format", file.format(),
                "status", entry.status().name().toLowerCase(Locale.ROOT),
                "snapshot_id", entry.snapshotId(),
                "data_sequence_number", entry.dataSequenceNumber(),
                "file_sequence_number",
                        entry.fileSequenceNumber() == ManifestEntry.UNASSIGNED ? null : entry.fileSequenceNumber(),
                "partition_spec_id", file.specId(),
                "record_count", file.recordCount(),
                "file_size_in_bytes", file.sizeInBytes(),
                "sort_order_id", file.layout().sortOrderId(),
                "first_row_id", file.firstRowId(),
                "split_offsets",
                        file.layout().splitOffsets().isEmpty()
                                ? null
                                : file.layout().splitOffsets(),
                "equality_ids", scope.equalityIds().isEmpty() ? null : scope.equalityIds(),
                "referenced_data_file", scope.referencedDataFile(),
                "content_offset", scope.offset(),
                "content_size_in_bytes", scope.length());
    }

    private List<Map<String, @Nullable Object>> columns() {
        Metrics metrics = entry.file().metrics();
        return Stream.of(metrics.columnSizes(), metrics.valueCounts(), metrics.nullCounts(), metrics.lowerBounds())
                .flatMap(byId -> byId.toMap().keySet().stream())
                .distinct()
                .sorted()
                .map(id -> column(id, metrics))
                .toList();
    }

    private Map<String, @Nullable Object> column(int id, Metrics metrics) {
        Optional<FieldPath> field =
                tree.table.metadata().findField(id).or(() -> FieldPath.find(ReservedFields.POSITION_DELETE, id));
        Type type = field.map(path -> path.leaf().type()).orElse(Types.UNKNOWN);
        return Json.object(
                "id", id,
                "name", field.map(FieldPath::dotted).orElse("?"),
                "type", type.toString(),
                "bytes", metrics.columnSizes().get(id),
                "values", metrics.valueCounts().get(id),
                "nulls", metrics.nullCounts().get(id),
                "nans", metrics.nanCounts().get(id),
                "lower", Texts.bound(type, metrics.lowerBounds().get(id)),
                "upper", Texts.bound(type, metrics.upperBounds().get(id)));
    }
}
