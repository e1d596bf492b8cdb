package dev.serac.core.internal.scan;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files in which rows appeared or disappeared between two snapshots. */
public final class ChangePlanner {
    /**
     * What one snapshot did.
     *
     * @param added files whose visible rows are all new
     * @param removed files, as they were before, whose visible rows are all gone
     * @param before files that gained deletes, as they were before; {@code after} has them as they are now
     */
    public record Step(
            long snapshotId,
            List<ScanTask> added,
            List<ScanTask> removed,
            List<ScanTask> before,
            List<ScanTask> after) {}

    private final TableMetadata table;
    private final Storage storage;
    private final Environment environment;

    public ChangePlanner(TableMetadata table, Storage storage, Environment environment) {
        this.table = table;
        this.storage = storage;
        this.environment = environment;
    }

    /**
     * The steps in order, without compactions.
     *
     * @param afterId an ancestor of the last snapshot, or null to start from an empty table; the oldest snapshot that is left then adds all of its rows
     */
    public List<Step> plan(@Nullable Long afterId, long lastId) {
        Snapshot previous = afterId == null ? null : table.snapshot(afterId);
        List<Snapshot> line =
                new ArrayList<>(table.ancestry(table.snapshot(lastId).id()));
        Collections.reverse(line);
        List<Step> steps = new ArrayList<>();
        for (Snapshot snapshot : line.subList(previous == null ? 0 : line.indexOf(previous) + 1, line.size())) {
            if (previous == null || !snapshot.is(Snapshot.Operation.REPLACE)) {
                steps.add(step(previous, snapshot));
            }
            previous = snapshot;
        }
        return steps;
    }

    private Step step(@Nullable Snapshot parent, Snapshot snapshot) {
        Manifests manifests = new Manifests(table, storage);
        Set<String> shared =
                manifests.of(parent).stream().map(ManifestFile::path).collect(Collectors.toCollection(HashSet::new));
        List<ManifestFile> current = manifests.of(snapshot);
        // Without new deletes, the files of a manifest that both snapshots have cannot have changed.
        boolean newDeletes =
                current.stream().anyMatch(manifest -> manifest.holdsDeletes() && !shared.contains(manifest.path()));
        shared.retainAll(
                newDeletes ? Set.of() : current.stream().map(ManifestFile::path).collect(Collectors.toSet()));
        Map<String, ScanTask> old = new LinkedHashMap<>();
        tasks(parent, shared).forEach(task -> old.put(task.file().path(), task));
        List<ScanTask> added = new ArrayList<>();
        List<ScanTask> before = new ArrayList<>();
        List<ScanTask> after = new ArrayList<>();
        tasks(snapshot, shared).forEach(task -> {
            ScanTask earlier = old.remove(task.file().path());
            if (earlier == null) {
                added.add(task);
            } else if (!deleteKeys(earlier).containsAll(deleteKeys(task))) {
                before.add(earlier);
                after.add(task);
            }
        });
        return new Step(snapshot.id(), added, List.copyOf(old.values()), before, after);
    }

    private Stream<ScanTask> tasks(@Nullable Snapshot snapshot, Set<String> skipped) {
        return new ScanPlanner(new Scan(table, snapshot, table.schema(), Expr.TRUE), storage, environment)
                .tasks(id -> false, manifest -> !skipped.contains(manifest.path()));
    }

    private static Set<ContentFile.Key> deleteKeys(ScanTask task) {
        return task.deletes().stream().map(delete -> delete.file().key()).collect(Collectors.toSet());
    }
}
