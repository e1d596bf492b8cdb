package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The manifests that snapshots list. A listing is one description of a manifest, with all the snapshots that give it. Most
 * manifests have one; an upgrade adds another, with counts or row ids. A listing's index is its ticket.
 */
final class SnapshotManifests {
    /** Stands for the snapshot that added a manifest, where no manifest list says which that was. */
    static final long UNKNOWN_SNAPSHOT = -1;

    record Listing(int index, ManifestFile manifest, BitSet snapshots) {}

    private final TableMetadata table;
    private final SnapshotSets history;
    private final Findings findings;
    private final List<Listing> all = new ArrayList<>();
    private final Map<ManifestFile, Listing> known = new HashMap<>();
    private final Map<String, ManifestFile> inPlace = new ConcurrentHashMap<>();

    SnapshotManifests(TableMetadata table, SnapshotSets history, Findings findings) {
        this.table = table;
        this.history = history;
        this.findings = findings;
    }

    void read(Storage storage, Environment environment, Progress progress) {
        CheckResult notes = new CheckResult();
        List<Integer> indexes =
                IntStream.range(0, history.snapshots().size()).boxed().toList();
        progress.start("Reading manifest lists", indexes.size());
        environment
                .map(indexes, index -> Map.entry(index, read(storage, index, notes)))
                .forEach(listed -> {
                    progress.checkNotCancelled();
                    Snapshot snapshot = history.at(listed.getKey());
                    listed.getValue()
                            .ifPresentOrElse(
                                    manifests -> add(listed.getKey(), snapshot, manifests),
                                    () -> history.markIncomplete(history.only(snapshot.id())));
                    progress.advance(1);
                });
        findings.add(notes, index -> history.only(history.at(index).id()));
    }

    List<Listing> all() {
        return all;
    }

    /** The caller must not change the set. */
    BitSet snapshotsOf(int listing) {
        return all.get(listing).snapshots();
    }

    private Optional<List<ManifestFile>> read(Storage storage, int index, CheckResult notes) {
        Snapshot snapshot = history.at(index);
        String list = snapshot.manifestList();
        if (list == null) {
            List<ManifestFile> found = new ArrayList<>();
            for (String path : snapshot.manifests()) {
                notes.reading(
                                List.of(index),
                                Violation.Subject.MANIFEST,
                                path,
                                () -> inPlace.computeIfAbsent(
                                        path,
                                        first -> ManifestLists.describe(storage.read(path), path, UNKNOWN_SNAPSHOT)))
                        .ifPresent(found::add);
            }
            return found.size() == snapshot.manifests().size() ? Optional.of(found) : Optional.empty();
        }
        return notes.reading(List.of(index), Violation.Subject.MANIFEST_LIST, list, () -> {
            byte[] bytes = storage.read(list);
            List<ManifestFile> manifests = Manifests.listedIn(bytes, list, snapshot);
            ManifestRules.fieldWithoutId(new AvroFile(bytes, list).schema())
                    .ifPresent(problem -> notes.add(
                            index, new Violation(Rule.AVRO_FIELD_IDS, Violation.Subject.MANIFEST_LIST, list, problem)));
            return manifests;
        });
    }

    private void add(int index, Snapshot snapshot, List<ManifestFile> manifests) {
        Set<String> paths = new HashSet<>();
        for (ManifestFile manifest : manifests) {
            BiConsumer<Rule, String> fault = (rule, problem) -> findings.add(
                    new Violation(rule, Violation.Subject.MANIFEST, manifest.path(), problem),
                    history.only(snapshot.id()));
            if (!paths.add(manifest.path())) {
                fault.accept(Rule.MANIFEST_LISTED_ONCE, "it is twice in one manifest list");
            } else if (!table.specs().containsKey(manifest.specId())) {
                fault.accept(
                        Rule.MANIFEST_SPEC,
                        "it is listed with the partition spec " + manifest.specId() + ", which the table lacks");
                history.markIncomplete(history.only(snapshot.id()));
            } else {
                check(snapshot, manifest, fault);
                known.computeIfAbsent(manifest, first -> {
                            all.add(new Listing(all.size(), manifest, new BitSet()));
                            return all.get(all.size() - 1);
                        })
                        .snapshots()
                        .set(index);
            }
        }
    }

    private void check(Snapshot snapshot, ManifestFile manifest, BiConsumer<Rule, String> fault) {
        long sequence = manifest.sequenceNumber();
        if (sequence < 0 || sequence > snapshot.sequenceNumber()) {
            fault.accept(
                    Rule.MANIFEST_SEQUENCE,
                    "its sequence number " + sequence + " is negative, or above that of its snapshot");
        } else if (manifest.addedSnapshotId() == snapshot.id() && sequence != snapshot.sequenceNumber()) {
            fault.accept(
                    Rule.MANIFEST_SEQUENCE,
                    "it has the sequence number " + sequence + ", and the snapshot that added it has "
                            + snapshot.sequenceNumber());
        }
        if (manifest.counts() == null && snapshot.sequenceNumber() > 0 && snapshot.manifestList() != null) {
            fault.accept(Rule.MANIFEST_COUNTS, "it is listed without counts");
        }
        if (manifest.holdsDeletes() && manifest.firstRowId() != null) {
            fault.accept(Rule.MANIFEST_ROW_IDS, "it holds deletes, and is listed with a first row id");
        } else if (!manifest.holdsDeletes() && manifest.firstRowId() == null && snapshot.rowIds() != null) {
            fault.accept(Rule.MANIFEST_ROW_IDS, "it is listed without a first row id");
        }
    }
}
