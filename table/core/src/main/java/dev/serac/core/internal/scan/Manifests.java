package dev.serac.core.internal.scan;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.ReservedFields;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table's manifest lists and manifests. Thread-safe. */
public final class Manifests {
    public static final IntPredicate ALL_STATISTICS = id -> true;
    /** Only the bounds that say which data file position deletes are for. */
    public static final IntPredicate NO_STATISTICS = id -> id == ReservedFields.DELETE_PATH.id();

    private final TableMetadata table;
    private final Storage storage;
    private final Map<Integer, PartitionLayout> layouts = new ConcurrentHashMap<>();

    public Manifests(TableMetadata table, Storage storage) {
        if (table.isEncrypted()) {
            throw new UnsupportedFeatureException(
                    "The table at " + table.location() + " is encrypted, and Serac does not support table encryption.");
        }
        this.table = table;
        this.storage = storage;
    }

    public PartitionLayout layout(int specId) {
        return layouts.computeIfAbsent(specId, table::layout);
    }

    /** None for null, which is an empty table. */
    public List<ManifestFile> of(@Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return List.of();
        }
        String list = snapshot.manifestList();
        if (list == null) {
            return snapshot.manifests().stream()
                    .map(path -> ManifestLists.describe(storage.read(path), path, snapshot.id()))
                    .toList();
        }
        return listedIn(storage.read(list), list, snapshot);
    }

    /** What the bytes of a snapshot's manifest list hold. */
    public static List<ManifestFile> listedIn(byte[] bytes, String list, Snapshot snapshot) {
        List<ManifestFile> manifests = ManifestLists.read(bytes, list, snapshot.id());
        // A list that was cut after its header is valid Avro, and would read as an empty table.
        if (manifests.isEmpty() && requireNonNullElse(snapshot.count("total-data-files"), 0L) > 0) {
            throw new DamagedFileException(list, "it lists no manifest, though its snapshot has data files");
        }
        return manifests;
    }

    public List<ManifestEntry> entries(
            ManifestFile manifest, IntPredicate statisticsOf, Predicate<ManifestEntry> wanted) {
        return ManifestReader.read(
                storage.read(manifest.path()), manifest, layout(manifest.specId()), statisticsOf, wanted);
    }

    /** With all its statistics. */
    public Optional<ManifestEntry> entryAt(ManifestFile manifest, int position) {
        return ManifestReader.readOne(storage.read(manifest.path()), manifest, layout(manifest.specId()), position);
    }

    /** The live entries, with all their statistics. */
    public List<ManifestEntry> liveEntries(ManifestFile manifest) {
        return entries(manifest, ALL_STATISTICS, ManifestEntry::isLive);
    }

    /** The files that a snapshot added or removed. */
    public Stream<ManifestEntry> changesOf(Snapshot snapshot) {
        return of(snapshot).stream()
                .filter(manifest -> manifest.addedSnapshotId() == snapshot.id())
                .flatMap(manifest -> entries(
                        manifest,
                        ALL_STATISTICS,
                        entry -> entry.status() != ManifestEntry.Status.EXISTING && entry.snapshotId() == snapshot.id())
                        .stream());
    }
}
