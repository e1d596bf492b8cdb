package dev.serac.verify.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.NewManifests;
import dev.serac.core.internal.commit.SnapshotWriter;
import dev.serac.core.internal.commit.Summary;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.maintenance.internal.upkeep.UpkeepCase;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The means to damage a table, as a faulty writer, a careless person or a bad disk would. */
abstract class DamageCase extends UpkeepCase {
    /** Two appends of two files each, and a delete from the files of the part a: 3, 7 and the even ids stay. */
    void sound(int version) {
        create("format-version", String.valueOf(version));
        append(1, 2, 3, 4);
        append(5, 6, 7, 8);
        if (version > 1) {
            deletePosition(0, "a");
        }
    }

    Verify.Result verify(boolean deep) {
        return new Verification(job(T)).deep(deep).execute();
    }

    List<Verify.Finding> findingsOfMain() {
        return new Verification(job(T)).deep(true).ref("main").execute().findings();
    }

    Repair repair() {
        return new Repairer(job(T), "main");
    }

    Snapshot current() {
        return table().currentSnapshot().orElseThrow();
    }

    List<ManifestFile> manifests() {
        return new Manifests(table(), storage).of(current());
    }

    /** The live files that pass a test, oldest first. */
    List<ContentFile> files(Predicate<ContentFile> test) {
        TableMetadata table = table();
        Manifests reader = new Manifests(table, storage);
        return manifests().stream()
                .flatMap(manifest -> reader.liveEntries(manifest).stream())
                .sorted(Comparator.comparingLong(entry -> table.findSnapshot(entry.snapshotId())
                        .map(Snapshot::timestampMs)
                        .orElse(0L)))
                .map(ManifestEntry::file)
                .filter(test)
                .toList();
    }

    ContentFile oldestIn(String part) {
        return files(file -> file.isData() && part.equals(file.partition().get(0)))
                .get(0);
    }

    void add(ContentFile... files) {
        append(T, Destination.MAIN, List.of(files));
    }

    /** Appends a file of the ids 9 and 11 under a wrong description, and gives that. */
    ContentFile addAs(UnaryOperator<ContentFile> lie) {
        ContentFile file = lie.apply(write(T, 9, 11).get(0));
        add(file);
        return file;
    }

    /** Commits the manifests that there are and one more of these entries, with a true summary and no check. */
    void commitEntries(Snapshot.Operation operation, long dataSequenceNumber, ContentFile... files) {
        tables.apply(T, (base, attempt) -> {
            NewManifests writer = new NewManifests(base, attempt, 0, !files[0].isData());
            Summary summary = new Summary();
            for (ContentFile file : files) {
                writer.add(ManifestEntry.added(attempt.snapshotId(), dataSequenceNumber, file));
                summary.added(file);
            }
            return new SnapshotWriter(base, attempt, Destination.MAIN)
                    .write(operation, summary, writer.finish(), manifests(), 0);
        });
    }

    void addDeletes(ContentFile... files) {
        commitEntries(Snapshot.Operation.DELETE, ManifestEntry.UNASSIGNED, files);
    }

    ContentFile vectorFor(ContentFile data, long... positions) {
        PositionSet set = new PositionSet();
        Arrays.stream(positions).forEach(set::add);
        return new PositionDeletes(table(), storage, writer, environment)
                .write(Map.of(data, set))
                .get(0);
    }

    /** Writes a file for the part a, whatever its rows and columns are. */
    ContentFile fileOf(List<Field> columns, List<List<Object>> rows) {
        TableMetadata table = table();
        Schema schema = new Schema(99, columns, List.of());
        TableMetadata other = Commit.of(
                        table,
                        List.of(
                                new Update.AddSpec(new PartitionSpec(9, List.of())),
                                new Update.SetDefaultSpec(9),
                                new Update.AddSchema(schema),
                                new Update.SetCurrentSchema(99)))
                .applyTo(table, 0);
        return writer.write(WriteSpec.forData(other), rows.iterator())
                .get(0)
                .withPartition(new Partition(0, List.of("a")))
                .withMetrics(Metrics.NONE);
    }

    static ContentFile withRows(ContentFile file, long rows) {
        return new ContentFile(
                file.content(),
                file.path(),
                file.format(),
                file.partition(),
                rows,
                file.sizeInBytes(),
                Metrics.NONE,
                file.layout(),
                file.scope(),
                null);
    }

    static ContentFile withLayout(ContentFile file, List<Long> offsets, Integer order) {
        return new ContentFile(
                file.content(),
                file.path(),
                file.format(),
                file.partition(),
                file.recordCount(),
                file.sizeInBytes(),
                file.metrics(),
                new ContentFile.Layout(offsets, order, null),
                file.scope(),
                null);
    }

    /** Metrics for the id alone. */
    static ContentFile withIds(ContentFile file, long nulls, int lower, int upper) {
        return file.withMetrics(new Metrics(
                SortedIdMap.empty(),
                SortedIdMap.empty(),
                SortedIdMap.of(Map.of(1, nulls)),
                SortedIdMap.empty(),
                SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(lower)))),
                SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(upper))))));
    }

    /** Changes the current snapshot's manifest list in place. */
    void editList(Consumer<List<ManifestFile>> edit) {
        List<ManifestFile> manifests = new ArrayList<>(manifests());
        edit.accept(manifests);
        String list = current().manifestList();
        editBytes(list, old -> ManifestLists.write(list, table().formatVersion(), current(), manifests));
    }

    /** Appends, and changes how the new manifest is listed. */
    void addListedAs(UnaryOperator<ManifestFile> lie) {
        append(9, 11);
        editList(manifests -> manifests.set(0, lie.apply(manifests.get(0))));
    }

    static ManifestFile listed(
            ManifestFile manifest, int specId, long sequence, long minSequence, List<PartitionSummary> partitions) {
        return new ManifestFile(
                manifest.path(),
                manifest.length(),
                specId,
                manifest.holdsDeletes(),
                sequence,
                minSequence,
                manifest.addedSnapshotId(),
                manifest.counts(),
                partitions,
                null,
                manifest.firstRowId());
    }

    @SuppressWarnings("unchecked") // The tests know the shape of what they change.
    static Map<String, Object> at(Object json, Object... path) {
        Object node = json;
        for (Object step : path) {
            node = node instanceof List<?> list
                    ? list.get(Math.floorMod((Integer) step, list.size()))
                    : ((Map<?, ?>) node).get(step);
        }
        return (Map<String, Object>) node;
    }

    /** Sets a field of the current metadata file in place. The path ends with the field, and -1 is a list's last element. */
    void setInMetadata(Object value, Object... path) {
        editBytes(table().fileLocation(), bytes -> {
            Object json = Json.parse(bytes, "metadata");
            at(json, Arrays.copyOf(path, path.length - 1)).put((String) path[path.length - 1], value);
            return Json.write(json).getBytes(UTF_8);
        });
    }

    void replaceText(String location, String text, String other) {
        editBytes(location, bytes -> {
            String content = new String(bytes, ISO_8859_1);
            assertThat(content).contains(text);
            return content.replace(text, other).getBytes(ISO_8859_1);
        });
    }

    void flip(String location, long offset) {
        editBytes(location, bytes -> {
            bytes[(int) offset] ^= 1;
            return bytes;
        });
    }

    void cutInHalf(String location) {
        editBytes(location, bytes -> Arrays.copyOf(bytes, bytes.length / 2));
    }

    void editBytes(String location, UnaryOperator<byte[]> edit) {
        byte[] bytes = edit.apply(storage.read(location));
        storage.delete(location);
        storage.create(location, bytes);
        // A catalog remembers the metadata files that it has read.
        tables = catalog("local");
    }
}
