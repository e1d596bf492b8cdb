package dev.serac.core.internal.commit;

import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes entries of one spec and content to manifests of the table's target size. */
public final class NewManifests {
    /**
     * A manifest for the next snapshot.
     *
     * @param unassignedRows the rows of its live data files that still need row ids
     */
    public record Stored(ManifestFile manifest, long unassignedRows) {}

    private final TableMetadata table;
    private final Attempt attempt;
    private final int specId;
    private final boolean holdsDeletes;
    private final long targetSize;
    private final List<Stored> stored = new ArrayList<>();
    private @Nullable ManifestWriter writer;
    private long unassignedRows;

    public NewManifests(TableMetadata table, Attempt attempt, int specId, boolean holdsDeletes) {
        this.table = table;
        this.attempt = attempt;
        this.specId = specId;
        this.holdsDeletes = holdsDeletes;
        this.targetSize = table.get(TableProperties.MANIFEST_TARGET_SIZE);
    }

    public void add(ManifestEntry entry) {
        if (writer != null && writer.size() >= targetSize) {
            flush();
        }
        if (writer == null) {
            writer = new ManifestWriter(
                    new TableLocations(table).metadataFile(attempt.newFileName("manifest")),
                    table,
                    specId,
                    holdsDeletes);
        }
        writer.add(entry);
        unassignedRows += entry.isLive() && entry.file().firstRowId() == null
                ? entry.file().recordCount()
                : 0;
    }

    public List<Stored> finish() {
        flush();
        return stored;
    }

    private void flush() {
        if (writer != null) {
            ManifestWriter.Written written = writer.finish(attempt.snapshotId());
            attempt.write(written.manifest().path(), written.bytes().array());
            stored.add(new Stored(written.manifest(), unassignedRows));
        }
        writer = null;
        unassignedRows = 0;
    }
}
