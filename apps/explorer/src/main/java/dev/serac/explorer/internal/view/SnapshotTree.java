package dev.serac.explorer.internal.view;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests and files of one snapshot, by their positions. */
public final class SnapshotTree {
    /** A manifest entry, and where it is. */
    record Placed(EntryPosition spot, ManifestEntry entry) {}

    final OpenTable table;
    final Snapshot snapshot;
    final Manifests reader;
    final List<ManifestFile> manifests;

    public SnapshotTree(OpenTable table, Snapshot snapshot) {
        this.table = table;
        this.snapshot = snapshot;
        this.reader = table.manifests();
        this.manifests = reader.of(snapshot);
    }

    public Map<String, @Nullable Object> manifestList(ListPage window) {
        Map<String, @Nullable Object> page = window.of(manifests.size(), this::line);
        page.putAll(Json.object(
                "path", snapshot.manifestList(),
                "own",
                        manifests.stream()
                                .filter(manifest -> manifest.addedSnapshotId() == snapshot.id())
                                .count()));
        return page;
    }

    public Map<String, @Nullable Object> manifest(int position, ListPage window) {
        ManifestFile manifest = manifestAt(position);
        AtomicInteger total = new AtomicInteger();
        List<Placed> entries =
                entriesOf(position, Manifests.NO_STATISTICS, any -> window.holds(total.getAndIncrement()));
        Map<String, @Nullable Object> json = line(position);
        json.put("fields", fieldsOf(manifest));
        json.put(
                "entries",
                window.page(total.get(), entries.stream().map(this::line).toList()));
        return json;
    }

    ManifestFile manifestAt(int position) {
        if (position >= manifests.size()) {
            throw new NotFoundException("The snapshot has " + Amounts.count(manifests.size(), "manifest")
                    + ", and none at position " + position + ".");
        }
        return manifests.get(position);
    }

    /** With all its statistics. */
    ManifestEntry entryAt(EntryPosition spot) {
        ManifestFile manifest = manifestAt(spot.manifest());
        return table.recent()
                .get(
                        table.metadata(),
                        manifest,
                        spot.entry(),
                        () -> reader.entryAt(manifest, spot.entry())
                                .orElseThrow(() -> new NotFoundException(
                                        "The manifest has no entry at position " + spot.entry() + ".")));
    }

    /** A manifest may have 100,000 entries, so only the wanted ones are kept. */
    List<Placed> entriesOf(int manifest, IntPredicate statisticsOf, Predicate<Placed> wanted) {
        List<Placed> kept = new ArrayList<>();
        AtomicInteger position = new AtomicInteger();
        reader.entries(manifestAt(manifest), statisticsOf, entry -> {
            Placed placed = new Placed(new EntryPosition(manifest, position.getAndIncrement()), entry);
            if (wanted.test(placed)) {
                kept.add(placed);
            }
            return false;
        });
        return kept;
    }

    Stream<Placed> liveEntries(Predicate<ManifestFile> wanted, IntPredicate statisticsOf) {
        return liveEntries(wanted, statisticsOf, file -> true);
    }

    /** @param wantedFiles is asked from several threads */
    Stream<Placed> liveEntries(
            Predicate<ManifestFile> wanted, IntPredicate statisticsOf, Predicate<ContentFile> wantedFiles) {
        List<Integer> positions = IntStream.range(0, manifests.size())
                .filter(i -> manifests.get(i).mayHaveLiveFiles() && wanted.test(manifests.get(i)))
                .boxed()
                .toList();
        return table.environment()
                .map(
                        positions,
                        position -> entriesOf(
                                position,
                                statisticsOf,
                                placed -> placed.entry.isLive() && wantedFiles.test(placed.entry.file())))
                .flatMap(List::stream);
    }

    /** Whether a manifest's ranges leave room for a partition. */
    boolean mayHold(ManifestFile manifest, Partition partition) {
        List<Field> fields = reader.layout(partition.specId()).fields();
        return manifest.specId() == partition.specId()
                && (manifest.partitions().size() != fields.size()
                        || IntStream.range(0, fields.size())
                                .allMatch(i -> covers(manifest.partitions().get(i), fields.get(i), partition.get(i))));
    }

    Map<String, @Nullable Object> line(int position) {
        ManifestFile manifest = manifests.get(position);
        PartitionLayout layout = reader.layout(manifest.specId());
        ManifestFile.Counts counts = manifest.counts();
        return Json.object(
                "manifest", position,
                "path", manifest.path(),
                "bytes", manifest.length(),
                "deletes", manifest.holdsDeletes(),
                "own", manifest.addedSnapshotId() == snapshot.id(),
                "addedBy", table.mention(manifest.addedSnapshotId()),
                "liveFiles", counts == null ? null : counts.liveFiles(),
                "removedFiles", counts == null ? null : counts.deletedFiles(),
                "ranges",
                        IntStream.range(0, layout.fields().size())
                                .mapToObj(i -> Json.object(
                                        "name", layout.fields().get(i).name(),
                                        "values", Texts.range(layout, i, manifest)))
                                .toList());
    }

    Map<String, @Nullable Object> line(Placed placed) {
        ManifestEntry entry = placed.entry;
        ContentFile file = entry.file();
        return Json.object(
                "manifest",
                placed.spot.manifest(),
                "file",
                placed.spot.entry(),
                "path",
                file.path(),
                "kind",
                file.isVector() ? "vector" : file.content().name().toLowerCase(Locale.ROOT),
                "live",
                entry.isLive(),
                "own",
                entry.snapshotId() == snapshot.id(),
                "addedBy",
                table.mention(entry.snapshotId()),
                "sequence",
                Texts.id(entry.dataSequenceNumber()),
                "rows",
                file.recordCount(),
                "bytes",
                file.contentSize(),
                "partition",
                Texts.partition(reader.layout(file.specId()), file.partition()),
                "values",
                Texts.values(reader.layout(file.specId()), file.partition()),
                "keys",
                file.scope().equalityIds().stream().map(table::columnName).toList());
    }

    private static boolean covers(PartitionSummary summary, Field field, @Nullable Object value) {
        return field.type().kind() == Type.Kind.UNKNOWN
                || summary.range(field.type())
                        .mightMatch(
                                value == null
                                        ? Condition.of(field, Condition.Op.IS_NULL)
                                        : Condition.of(field, Condition.Op.IN, value));
    }

    private static Map<String, @Nullable Object> fieldsOf(ManifestFile manifest) {
        Map<String, @Nullable Object> fields = Texts.fields(
                "manifest_path", manifest.path(),
                "manifest_length", manifest.length(),
                "content", manifest.holdsDeletes() ? "deletes" : "data",
                "partition_spec_id", manifest.specId(),
                "added_snapshot_id", manifest.addedSnapshotId(),
                "sequence_number", manifest.sequenceNumber(),
                "min_sequence_number", manifest.minSequenceNumber(),
                "first_row_id", manifest.firstRowId());
        ManifestFile.Counts counts = manifest.counts();
        if (counts != null) {
            fields.putAll(Texts.fields(
                    "added_files_count", counts.addedFiles(),
                    "existing_files_count", counts.existingFiles(),
                    "deleted_files_count", counts.deletedFiles(),
                    "added_rows_count", counts.addedRows(),
                    "existing_rows_count", counts.existingRows(),
                    "deleted_rows_count", counts.deletedRows()));
        }
        return fields;
    }
}
