package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.schema.PartitionSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to list a manifest's files and to notice that it was cut short.
 *
 * @param entries of any status; null when its list does not say
 */
public record TrackedManifest(
        String path,
        long length,
        boolean holdsDeletes,
        @Nullable Integer entries) {
    /** A guess on the high side, for a manifest whose entries were not counted. */
    private static final int BYTES_PER_ENTRY = 20;

    public static TrackedManifest of(ManifestFile manifest) {
        ManifestFile.Counts counts = manifest.counts();
        return new TrackedManifest(
                manifest.path(),
                manifest.length(),
                manifest.holdsDeletes(),
                counts == null ? null : counts.liveFiles() + counts.deletedFiles());
    }

    public TrackedManifest at(String otherPath) {
        return new TrackedManifest(otherPath, length, holdsDeletes, entries);
    }

    public long estimatedEntries() {
        return entries != null ? entries : length / BYTES_PER_ENTRY;
    }

    /** Partitions, sequence numbers and statistics are not decoded, so this needs nothing of the table. */
    public List<TrackedFile> liveFiles(Storage storage) {
        ManifestFile manifest = new ManifestFile(
                path,
                length,
                0,
                holdsDeletes,
                0,
                0,
                0,
                entries == null ? null : new ManifestFile.Counts(entries, 0, 0, 0, 0, 0),
                List.of(),
                null,
                null);
        PartitionLayout none = new PartitionLayout(new PartitionSpec(0, List.of()), List.of(), List.of());
        return ManifestReader.read(storage.read(path), manifest, none, id -> false, ManifestEntry::isLive).stream()
                .map(ManifestEntry::file)
                .map(file -> new TrackedFile(
                        file.path(), file.content(), file.format(), file.sizeInBytes(), file.recordCount()))
                .toList();
    }
}
