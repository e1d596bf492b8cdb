package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the snapshots' total sizes true, since a position delete file has another size with other paths in it. */
final class SummarySizes {
    private static final String TOTAL = "total-files-size";

    private final Storage storage;
    private final Relocation relocation;
    private final Map<Long, Long> growthBySnapshot = new HashMap<>();
    private final Map<String, Long> growthByManifest = new HashMap<>();

    SummarySizes(Storage storage, Relocation relocation) {
        this.storage = storage;
        this.relocation = relocation;
    }

    /** The snapshot's summary, once its delete files have been rewritten. */
    Map<String, String> summaryOf(TableMetadata table, Snapshot snapshot) {
        Map<String, String> summary = new LinkedHashMap<>(snapshot.summary());
        if (summary.getOrDefault(TOTAL, "").matches("\\d{1,18}") && !"0".equals(summary.get("total-delete-files"))) {
            long growth = growthBySnapshot.computeIfAbsent(snapshot.id(), id -> growthOf(table, snapshot));
            summary.computeIfPresent(TOTAL, (name, total) -> String.valueOf(Long.parseLong(total) + growth));
        }
        return summary;
    }

    private long growthOf(TableMetadata table, Snapshot snapshot) {
        try {
            return ReferencedFiles.manifestsOf(snapshot, new Manifests(table, storage), relocation).stream()
                    .filter(TrackedManifest::holdsDeletes)
                    .mapToLong(
                            manifest -> growthByManifest.computeIfAbsent(manifest.path(), path -> growthOf(manifest)))
                    .sum();
        } catch (NotFoundException | StorageException | UnsupportedFeatureException notInThisRun) {
            // It has expired since an older version named it, or was copied earlier to a target that is out of reach.
            return 0;
        }
    }

    /** A deletion vector counts by its own bytes, which stay as they are. */
    private long growthOf(TrackedManifest manifest) {
        return manifest.at(relocation.origin(manifest.path())).liveFiles(storage).stream()
                .filter(file -> file.content() == FileContent.POSITION_DELETES && file.format() != FileFormat.PUFFIN)
                .mapToLong(file ->
                        RelocateManifestTask.rewrittenSize(storage, relocation, file.path()) - file.sizeInBytes())
                .sum();
    }
}
