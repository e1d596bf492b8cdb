package dev.serac.core.internal.scan;

import dev.serac.core.internal.storage.ReadCache;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.PackedManifest;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Bytes;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A table's manifest lists and manifests for planning, through a cache. Each look-up first asks the storage for the file's origin, so
 * one that may not read a file does not get it from the cache either. Thread-safe.
 */
final class CachedManifests {
    private static final int MANIFEST_WEIGHT = 256;
    private static final int SUMMARY_WEIGHT = 128;

    private record Listing(List<ManifestFile> manifests) {}

    /** @param stored the file itself if it is remote, so that a filter on other columns needs no request */
    private record Decoded(PackedManifest packed, @Nullable Bytes stored) {}

    private final Manifests manifests;
    private final Storage storage;
    private final ReadCache cache;

    CachedManifests(TableMetadata table, Storage storage, ReadCache cache) {
        this.manifests = new Manifests(table, storage);
        this.storage = storage;
        this.cache = cache;
    }

    PartitionLayout layout(int specId) {
        return manifests.layout(specId);
    }

    List<ManifestFile> of(@Nullable Snapshot snapshot) {
        String list = snapshot == null ? null : snapshot.manifestList();
        if (snapshot == null || list == null || !cache.isOn()) {
            return manifests.of(snapshot);
        }
        // Nothing records a list's length. Its snapshot tells it from another file of that name.
        Object version = List.of(storage.origin(list), snapshot);
        Listing listing = cache.find(list, version, Listing.class);
        if (listing == null) {
            listing = new Listing(List.copyOf(manifests.of(snapshot)));
            cache.keep(list, version, listing, weightOf(listing));
        }
        return listing.manifests;
    }

    /** The live entries. */
    PackedManifest.Cursor open(ManifestFile manifest, IntPredicate statisticsOf) {
        String path = manifest.path();
        PartitionLayout layout = layout(manifest.specId());
        if (!cache.isOn()) {
            return PackedManifest.read(storage.read(path), manifest, layout, statisticsOf)
                    .open(statisticsOf);
        }
        // The list gives the file's length, and what its entries inherit. The layout gives their partitions' types.
        Object version = List.of(storage.origin(path), manifest, layout);
        Decoded known = cache.find(path, version, Decoded.class);
        if (known != null && known.packed.covers(statisticsOf)) {
            return known.packed.open(statisticsOf);
        }
        byte[] bytes = known == null || known.stored == null ? storage.read(path) : known.stored.array();
        PackedManifest packed = PackedManifest.read(
                bytes, manifest, layout, known == null ? statisticsOf : statisticsOf.or(known.packed::hasStatisticsOf));
        boolean local = storage.isLocal(path);
        cache.keep(
                path,
                version,
                new Decoded(packed, local ? null : Bytes.wrap(bytes)),
                packed.weight() + (local ? 0 : bytes.length));
        return packed.open(statisticsOf);
    }

    private static long weightOf(Listing listing) {
        long weight = 0;
        for (ManifestFile manifest : listing.manifests) {
            weight += MANIFEST_WEIGHT + manifest.path().length();
            for (PartitionSummary summary : manifest.partitions()) {
                weight += SUMMARY_WEIGHT + lengthOf(summary.lower()) + lengthOf(summary.upper());
            }
        }
        return weight;
    }

    private static int lengthOf(@Nullable Bytes bound) {
        return bound == null ? 0 : bound.length();
    }
}
