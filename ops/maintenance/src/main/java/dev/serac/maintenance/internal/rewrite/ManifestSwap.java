package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.NewManifests;
import dev.serac.core.internal.commit.SnapshotWriter;
import dev.serac.core.internal.commit.Summary;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The commit that puts new manifests in the place of others with the same live files. Those that writers have added since stay. */
record ManifestSwap(int formatVersion, List<ManifestFile> replaced, List<NewManifests.Stored> created)
        implements Change {
    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        if (base.formatVersion() != formatVersion) {
            throw conflict(attempt, "upgraded the table");
        }
        Map<String, ManifestFile> kept = new LinkedHashMap<>();
        new Manifests(base, attempt.storage())
                .of(Destination.MAIN.parentIn(base))
                .forEach(manifest -> kept.put(manifest.path(), manifest));
        for (ManifestFile manifest : replaced) {
            ManifestFile now = kept.remove(manifest.path());
            // After an upgrade, a manifest that has gained row ids no longer says the same as its replacement.
            if (now == null || !Objects.equals(now.firstRowId(), manifest.firstRowId())) {
                throw conflict(attempt, "replaced " + manifest.path());
            }
        }
        long entries = created.stream()
                .mapToLong(stored -> requireNonNull(stored.manifest().counts()).liveFiles())
                .sum();
        return new SnapshotWriter(base, attempt, Destination.MAIN.noting("entries-processed", String.valueOf(entries)))
                .write(
                        Snapshot.Operation.REPLACE,
                        new Summary(),
                        created.stream()
                                .map(stored -> new NewManifests.Stored(
                                        stored.manifest().addedBy(attempt.snapshotId()), stored.unassignedRows()))
                                .toList(),
                        kept.values().stream()
                                .filter(ManifestFile::mayHaveLiveFiles)
                                .toList(),
                        replaced.size());
    }

    @Override
    public List<String> ownFiles() {
        return created.stream().map(stored -> stored.manifest().path()).toList();
    }

    private static CommitConflictException conflict(Attempt attempt, String deed) {
        return new CommitConflictException("The new manifests of " + attempt.tableName()
                + " cannot be committed: another writer " + deed + ". Nothing was changed; run it again.");
    }
}
