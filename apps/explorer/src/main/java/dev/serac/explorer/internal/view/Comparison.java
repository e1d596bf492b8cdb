package dev.serac.explorer.internal.view;

import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the data files of two snapshots differ. The two need not be related. */
public final class Comparison {
    private static final int MOST_LISTED = 50;

    final OpenTable table;
    final Snapshot target;
    final @Nullable Snapshot base;

    /** Files that only one side has, or has with other deletes. */
    final List<ScanTask> before = new ArrayList<>();

    final List<ScanTask> after = new ArrayList<>();

    private final Map<String, ScanTask> removed = new LinkedHashMap<>();
    private final List<ScanTask> added = new ArrayList<>();
    private final List<ScanTask> redeleted = new ArrayList<>();
    private final Side current;

    /** @param base null for an empty table */
    public Comparison(OpenTable table, @Nullable Snapshot base, Snapshot target) {
        this.table = table;
        this.base = base;
        this.target = target;
        this.current = new Side(new SnapshotTree(table, target));
        Side old = base == null ? null : new Side(new SnapshotTree(table, base));
        if (old != null) {
            old.filesNotIn(current).forEach(entry -> removed.put(entry.file().path(), old.task(entry)));
            filesUnderOtherDeletes(old).forEach(entry -> compare(old.task(entry), current.task(entry)));
        }
        current.filesNotIn(old)
                .forEach(entry -> compare(removed.remove(entry.file().path()), current.task(entry)));
        before.addAll(removed.values());
        after.addAll(redeleted);
        after.addAll(added);
    }

    public Map<String, @Nullable Object> json() {
        return Json.object("added", files(added), "removed", files(removed.values()), "otherDeletes", files(redeleted));
    }

    /** The first files that are the same on both sides, enough for so many rows. It reads no more manifests than it must. */
    List<ScanTask> unchanged(int rows, int mostFiles) {
        Set<String> differing = after.stream().map(task -> task.file().path()).collect(Collectors.toSet());
        List<ScanTask> first = new ArrayList<>();
        long found = 0;
        for (ManifestFile manifest : base == null ? List.<ManifestFile>of() : current.tree.manifests) {
            if (manifest.holdsDeletes()) {
                continue;
            }
            for (ManifestEntry entry : current.tree.reader.entries(
                    manifest,
                    current::isKey,
                    each -> each.isLive() && !differing.contains(each.file().path()))) {
                first.add(current.task(entry));
                found += entry.file().recordCount();
                if (found >= rows || first.size() == mostFiles) {
                    return first;
                }
            }
        }
        return first;
    }

    private void compare(@Nullable ScanTask earlier, ScanTask task) {
        if (earlier == null) {
            added.add(task);
        } else if (!deleteKeys(earlier).equals(deleteKeys(task))) {
            redeleted.add(task);
            before.add(earlier);
        }
    }

    /** The files of a manifest that both sides have can differ only by a delete that one side lacks. */
    private Stream<ManifestEntry> filesUnderOtherDeletes(Side old) {
        List<ContentFile> deletes = Stream.concat(old.deletesNotIn(current), current.deletesNotIn(old))
                .toList();
        boolean everywhere = deletes.stream().anyMatch(delete -> DeleteIndex.isGlobal(table.metadata(), delete));
        Set<Partition> partitions = deletes.stream().map(ContentFile::partition).collect(Collectors.toSet());
        return current.tree
                .liveEntries(
                        manifest -> !manifest.holdsDeletes()
                                && old.manifestPaths.contains(manifest.path())
                                && (everywhere
                                        || partitions.stream().anyMatch(each -> current.tree.mayHold(manifest, each))),
                        id -> old.isKey(id) || current.isKey(id),
                        file -> everywhere || partitions.contains(file.partition()))
                .map(SnapshotTree.Placed::entry);
    }

    private static Set<ContentFile.Key> deleteKeys(ScanTask task) {
        return task.deletes().stream().map(delete -> delete.file().key()).collect(Collectors.toSet());
    }

    private Map<String, @Nullable Object> files(Collection<ScanTask> tasks) {
        Manifests manifests = table.manifests();
        return Json.object(
                "count", tasks.size(),
                "bytes",
                        tasks.stream()
                                .mapToLong(task -> task.file().sizeInBytes())
                                .sum(),
                "first",
                        tasks.stream()
                                .limit(MOST_LISTED)
                                .map(ScanTask::file)
                                .map(file -> Json.object(
                                        "path", file.path(),
                                        "partition", Texts.partition(manifests.layout(file.specId()), file.partition()),
                                        "rows", file.recordCount(),
                                        "bytes", file.sizeInBytes()))
                                .toList());
    }

    /** One of the two snapshots. */
    private static final class Side {
        final SnapshotTree tree;
        final Set<String> manifestPaths;
        private final Map<ContentFile.Key, ManifestEntry> deletes = new LinkedHashMap<>();
        private final DeleteIndex index;
        private final Set<Integer> keyIds;

        Side(SnapshotTree tree) {
            this.tree = tree;
            this.manifestPaths = tree.manifests.stream().map(ManifestFile::path).collect(Collectors.toSet());
            tree.liveEntries(ManifestFile::holdsDeletes, Manifests.ALL_STATISTICS)
                    .forEach(placed -> deletes.put(placed.entry().file().key(), placed.entry()));
            this.index = new DeleteIndex(tree.table.metadata(), List.copyOf(deletes.values()));
            this.keyIds = index.keyFieldIds().boxed().collect(Collectors.toSet());
        }

        boolean isKey(int fieldId) {
            return keyIds.contains(fieldId);
        }

        ScanTask task(ManifestEntry entry) {
            long sequence = entry.dataSequenceNumber();
            return new ScanTask(entry.file(), sequence, index.applyingTo(entry.file(), sequence));
        }

        /** The data files of the manifests that the other side lacks. */
        Stream<ManifestEntry> filesNotIn(@Nullable Side other) {
            return tree.liveEntries(
                            manifest -> !manifest.holdsDeletes()
                                    && (other == null || !other.manifestPaths.contains(manifest.path())),
                            this::isKey,
                            file -> file.recordCount() > 0)
                    .map(SnapshotTree.Placed::entry);
        }

        Stream<ContentFile> deletesNotIn(Side other) {
            return deletes.values().stream()
                    .map(ManifestEntry::file)
                    .filter(delete -> !other.deletes.containsKey(delete.key()));
        }
    }
}
