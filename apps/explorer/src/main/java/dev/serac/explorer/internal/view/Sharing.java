package dev.serac.explorer.internal.view;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the snapshots that share a manifest or file. Along a line of descent a file is there from one snapshot until another,
 * so a search by halves finds both ends, and a long history costs a few manifest lists. An append drops no file, and is
 * not even read.
 */
public final class Sharing {
    private final SnapshotTree tree;
    private final TableMetadata table;
    private final Predicate<ManifestFile> holds;
    private final Predicate<Snapshot> mayDrop;
    private final Map<Long, Boolean> probed = new HashMap<>();

    private Sharing(SnapshotTree tree, Predicate<ManifestFile> holds, Predicate<Snapshot> mayDrop) {
        this.mayDrop = mayDrop;
        this.tree = tree;
        this.table = tree.table.metadata();
        this.holds = holds;
    }

    public static Map<String, @Nullable Object> ofManifest(SnapshotTree tree, int position) {
        String path = tree.manifestAt(position).path();
        return new Sharing(tree, manifest -> manifest.path().equals(path), snapshot -> true).around(tree.snapshot);
    }

    public static Map<String, @Nullable Object> ofFile(SnapshotTree tree, EntryPosition spot) {
        ManifestEntry entry = tree.entryAt(spot);
        ContentFile file = entry.file();
        Map<String, Boolean> read =
                new HashMap<>(Map.of(tree.manifestAt(spot.manifest()).path(), entry.isLive()));
        Predicate<ManifestFile> holds = manifest -> manifest.holdsDeletes() != file.isData()
                && manifest.sequenceNumber() >= entry.dataSequenceNumber()
                && tree.mayHold(manifest, file.partition())
                && read.computeIfAbsent(
                        manifest.path(),
                        path -> !tree.reader
                                .entries(
                                        manifest,
                                        Manifests.NO_STATISTICS,
                                        other -> other.isLive()
                                                && other.file().key().equals(file.key()))
                                .isEmpty());
        Sharing sharing = new Sharing(tree, holds, snapshot -> !snapshot.is(Snapshot.Operation.APPEND));
        if (entry.isLive()) {
            Snapshot adder = sharing.table.ancestry(tree.snapshot.id()).stream()
                    .filter(ancestor -> ancestor.id() == entry.snapshotId())
                    .findFirst()
                    .orElse(null);
            sharing.probed.put(tree.snapshot.id(), true);
            if (adder != null) {
                sharing.probed.put(adder.id(), true);
                return sharing.from(adder);
            }
            return sharing.around(tree.snapshot);
        }
        // The entry records a removal, so the file was last there just before.
        return sharing.around(sharing.table
                .findSnapshot(entry.snapshotId())
                .flatMap(remover -> sharing.table.findSnapshot(remover.parentId()))
                .orElse(tree.snapshot));
    }

    private Map<String, @Nullable Object> around(Snapshot known) {
        List<Snapshot> ancestors = table.ancestry(known.id());
        return from(ancestors.get(Math.max(0, holdingPrefix(ancestors) - 1)));
    }

    private Map<String, @Nullable Object> from(Snapshot first) {
        // It may also begin in a cherry-pick, or wherever expiry has cut the line.
        Set<Long> beginnings = table.snapshots().stream()
                .filter(snapshot -> snapshot.id() == first.id()
                        || snapshot.summary().containsKey("source-snapshot-id")
                        || table.findSnapshot(snapshot.parentId()).isEmpty())
                .filter(this::isHolder)
                .map(Snapshot::id)
                .collect(Collectors.toSet());
        Set<@Nullable Long> parents = new HashSet<>();
        table.snapshots().forEach(snapshot -> parents.add(snapshot.parentId()));
        Set<Long> holders = new HashSet<>();
        table.snapshots().stream()
                .filter(snapshot -> !parents.contains(snapshot.id()))
                .forEach(newest -> addHolders(table.ancestry(newest.id()), beginnings, holders));
        return Json.object(
                "of", table.snapshots().size(),
                "snapshots", holders.stream().map(String::valueOf).toList());
    }

    /** @param line newest first */
    private void addHolders(List<Snapshot> line, Set<Long> beginnings, Set<Long> holders) {
        int end = 0;
        for (int i = 0; i < line.size(); i++) {
            if (beginnings.contains(line.get(i).id())) {
                List<Snapshot> onward = new ArrayList<>(line.subList(end, i + 1));
                Collections.reverse(onward);
                List<Snapshot> suspects =
                        onward.stream().skip(1).filter(mayDrop).toList();
                int passed = holdingPrefix(suspects);
                onward.stream()
                        .takeWhile(snapshot -> passed == suspects.size()
                                || snapshot.id() != suspects.get(passed).id())
                        .forEach(snapshot -> holders.add(snapshot.id()));
                end = i + 1;
            }
        }
    }

    private int holdingPrefix(List<Snapshot> line) {
        int low = 0;
        int high = line.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isHolder(line.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isHolder(Snapshot snapshot) {
        return probed.computeIfAbsent(
                snapshot.id(), id -> tree.reader.of(snapshot).stream().anyMatch(holds));
    }
}
