package dev.serac.verify.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.NewManifests;
import dev.serac.core.internal.commit.SnapshotWriter;
import dev.serac.core.internal.commit.Summary;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.CommitConflictException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.rows.internal.RowsEngine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The commit that mends a branch's newest snapshot, whichever that is by then. Entries keep their sequence numbers and row ids.
 * It serves one commit, and remembers what it read and wrote from one try to the next.
 */
final class RepairChange implements Change {
    /** What becomes of an entry. With no file it vanishes: marked as deleted, a duplicate would lead an expiry to delete its file. */
    private record Edit(@Nullable ContentFile file, boolean deleted) {}

    private final String branch;
    private final RepairActions repairActions;
    private final ManifestScan manifestScan;
    private final Map<List<ContentFile>, List<ContentFile>> mergedVectors = new HashMap<>();

    RepairChange(String branch, RepairActions repairActions) {
        this.branch = branch;
        this.repairActions = repairActions;
        this.manifestScan = new ManifestScan(repairActions::concerns);
    }

    /** Totals are counted, since those of the parent may be what is wrong. */
    static Destination stating(String branch, FileCounts totals) {
        Destination destination = Destination.branch(branch).noting(SameRows.REPAIR, "true");
        for (Map.Entry<String, Long> total : totals.asTotals().entrySet()) {
            destination = destination.noting(total.getKey(), total.getValue().toString());
        }
        return destination;
    }

    static CommitConflictException conflict(Attempt attempt, String reason) {
        return new CommitConflictException("The repair of " + attempt.tableName() + " cannot be committed: " + reason
                + ". Nothing was changed; run it again.");
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        Snapshot head = base.head(branch).orElseThrow(() -> conflict(attempt, "the branch " + branch + " is gone"));
        Manifests reader = new Manifests(base, attempt.storage());
        Map<ManifestFile, ManifestScan.Holding> holdings = manifestScan.of(reader, head, attempt.environment());
        Map<ManifestFile, Map<Integer, Edit>> edits = new HashMap<>();
        BiConsumer<ManifestScan.Spot, Edit> edit = (spot, change) ->
                edits.computeIfAbsent(spot.manifest(), first -> new TreeMap<>()).put(spot.position(), change);
        List<ManifestScan.Spot> spots = holdings.values().stream()
                .flatMap(holding -> holding.spots().stream())
                .toList();
        List<ManifestScan.Spot> single = withoutDuplicates(spots, edit);
        List<ContentFile> added = mendEntries(single, edit, base, attempt);

        Summary summary = new Summary();
        FileCounts totals =
                holdings.values().stream().map(ManifestScan.Holding::live).reduce(FileCounts.NONE, FileCounts::plus);
        boolean changesRows = !added.isEmpty();
        for (ManifestScan.Spot spot : spots) {
            Edit change = edits.getOrDefault(spot.manifest(), Map.of()).get(spot.position());
            if (change != null) {
                ContentFile old = spot.entry().file();
                boolean stays = change.file() != null && !change.deleted();
                totals = totals.minus(FileCounts.of(old))
                        .plus(stays ? FileCounts.of(requireNonNull(change.file())) : FileCounts.NONE);
                changesRows |= old.isData() && !stays;
                if (change.deleted()) {
                    summary.removed(old);
                }
            }
        }
        List<NewManifests.Stored> created = new ArrayList<>(manifestsOf(added, base, attempt));
        added.forEach(summary::added);
        List<ManifestFile> kept = new ArrayList<>();
        int replaced = 0;
        for (ManifestFile manifest : holdings.keySet()) {
            Map<Integer, Edit> own = edits.getOrDefault(manifest, Map.of());
            if (!own.isEmpty() || repairActions.manifests().contains(manifest.path())) {
                created.addAll(attempt.reuse(
                        List.of(manifest, own, base.formatVersion()),
                        () -> rewrite(reader, manifest, own, base, attempt)));
                replaced++;
            } else if (!requireNonNull(holdings.get(manifest)).live().equals(FileCounts.NONE)) {
                kept.add(manifest);
            }
        }
        // Other writers look for conflicts only in snapshots that say they change rows.
        return new SnapshotWriter(
                        base,
                        attempt,
                        stating(branch, added.stream().map(FileCounts::of).reduce(totals, FileCounts::plus)))
                .write(
                        changesRows ? Snapshot.Operation.OVERWRITE : Snapshot.Operation.REPLACE,
                        summary,
                        created,
                        kept,
                        replaced);
    }

    /** The oldest entry of a data file and the newest of a delete file stay, so that no delete loses its reach. */
    private static List<ManifestScan.Spot> withoutDuplicates(
            List<ManifestScan.Spot> spots, BiConsumer<ManifestScan.Spot, Edit> edit) {
        Comparator<ManifestScan.Spot> best = Comparator.comparingLong((ManifestScan.Spot spot) ->
                        spot.entry().dataSequenceNumber() * (spot.entry().file().isData() ? 1 : -1))
                .thenComparingLong(
                        spot -> requireNonNullElse(spot.entry().file().firstRowId(), 0L));
        Map<ContentFile.Key, ManifestScan.Spot> staying = new LinkedHashMap<>();
        for (ManifestScan.Spot spot : spots.stream().sorted(best).toList()) {
            if (staying.putIfAbsent(spot.entry().file().key(), spot) != null) {
                edit.accept(spot, new Edit(null, false));
            }
        }
        return List.copyOf(staying.values());
    }

    /** Gives the vectors to add. */
    private List<ContentFile> mendEntries(
            List<ManifestScan.Spot> spots,
            BiConsumer<ManifestScan.Spot, Edit> edit,
            TableMetadata base,
            Attempt attempt) {
        Map<String, ManifestEntry> data = new HashMap<>();
        Map<String, List<ManifestScan.Spot>> vectors = new TreeMap<>();
        spots.stream()
                .map(ManifestScan.Spot::entry)
                .filter(entry -> entry.file().isData())
                .forEach(entry -> data.put(entry.file().path(), entry));
        for (ManifestScan.Spot spot : spots) {
            ContentFile file = spot.entry().file();
            String subject = requireNonNullElse(file.target(), file.path());
            FileMeasurements measured = repairActions.measured().get(file.path());
            if (repairActions.missing().contains(subject)
                    || (file.isVector() && repairActions.absent().contains(subject) && !data.containsKey(subject))) {
                if (file.isData() && !isMissing(attempt.storage(), subject)) {
                    throw conflict(attempt, subject + " is back");
                }
                edit.accept(spot, new Edit(file, true));
            } else if (file.isVector() && repairActions.overloaded().contains(subject) && data.containsKey(subject)) {
                vectors.computeIfAbsent(subject, first -> new ArrayList<>()).add(spot);
            } else if (measured != null) {
                edit.accept(spot, new Edit(measured.correct(file), false));
            }
        }
        vectors.values().removeIf(ofOneFile -> ofOneFile.size() < 2);
        List<ManifestScan.Spot> merged =
                vectors.values().stream().flatMap(List::stream).toList();
        merged.forEach(spot -> edit.accept(spot, new Edit(spot.entry().file(), true)));
        List<ContentFile> added = mergedVectors.computeIfAbsent(
                merged.stream().map(spot -> spot.entry().file()).toList(), old -> {
                    Map<ContentFile, PositionSet> positions = new LinkedHashMap<>();
                    old.forEach(vector -> positions
                            .computeIfAbsent(
                                    requireNonNull(data.get(vector.target())).file(), first -> new PositionSet())
                            .addAll(PositionDeletes.readVector(attempt.storage(), vector)));
                    return new PositionDeletes(
                                    base,
                                    attempt.storage(),
                                    new RowsEngine(attempt.storage(), attempt.environment()),
                                    attempt.environment())
                            .write(positions);
                });
        added.forEach(vector -> attempt.adopt(vector.path()));
        return added;
    }

    /** Only the store's own word counts: {@code exists} is false for a local file that may not be looked at, too. */
    private static boolean isMissing(Storage storage, String path) {
        try {
            return storage.size(path) < 0;
        } catch (NotFoundException missing) {
            return true;
        }
    }

    private static List<NewManifests.Stored> manifestsOf(
            List<ContentFile> vectors, TableMetadata base, Attempt attempt) {
        return attempt.reuse(vectors, () -> {
            Map<Integer, NewManifests> bySpec = new TreeMap<>();
            vectors.forEach(
                    vector -> bySpec.computeIfAbsent(vector.specId(), id -> new NewManifests(base, attempt, id, true))
                            .add(ManifestEntry.added(attempt.snapshotId(), ManifestEntry.UNASSIGNED, vector)));
            return bySpec.values().stream()
                    .flatMap(writer -> writer.finish().stream())
                    .toList();
        });
    }

    private static List<NewManifests.Stored> rewrite(
            Manifests reader, ManifestFile manifest, Map<Integer, Edit> edits, TableMetadata base, Attempt attempt) {
        NewManifests writer = new NewManifests(base, attempt, manifest.specId(), manifest.holdsDeletes());
        List<ManifestEntry> entries = reader.liveEntries(manifest);
        for (int i = 0; i < entries.size(); i++) {
            ManifestEntry entry = entries.get(i);
            Edit edit = edits.getOrDefault(i, new Edit(entry.file(), false));
            if (edit.file() != null) {
                writer.add(
                        edit.deleted()
                                ? entry.deletedBy(attempt.snapshotId())
                                : entry.withFile(edit.file()).asExisting());
            }
        }
        return writer.finish();
    }
}
