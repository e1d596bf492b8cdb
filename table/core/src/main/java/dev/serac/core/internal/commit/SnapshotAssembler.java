package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.Metrics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the manifests of the snapshot that a {@link FileChange} makes. */
final class SnapshotAssembler {
    private record Group(int specId, boolean holdsDeletes) {}

    /** What the manifests of added files depend on. */
    private record AddedKey(List<ContentFile.Key> files, long sequenceNumber, int formatVersion, int schemaId) {}

    private final FileChange change;
    private final TableMetadata base;
    private final Attempt attempt;
    private final Manifests manifests;
    private final Summary summary = new Summary();
    private final List<NewManifests.Stored> created = new ArrayList<>();
    private final Set<ContentFile.Key> notYetRemoved = new LinkedHashSet<>();
    private int replaced;

    SnapshotAssembler(FileChange change, TableMetadata base, Attempt attempt) {
        this.change = change;
        this.base = base;
        this.attempt = attempt;
        this.manifests = new Manifests(base, attempt.storage());
    }

    List<Update> assemble(@Nullable Snapshot parent) {
        addFiles();
        List<ManifestFile> inherited = manifests.of(parent).stream()
                .filter(ManifestFile::mayHaveLiveFiles)
                .toList();
        List<ManifestFile> kept = merge(change.files.removed().isEmpty() ? inherited : removeFiles(inherited));
        List<Update> updates = new ArrayList<>(pinsOfUnusedSpecs(inherited));
        Destination destination = change.kind == FileChange.Kind.DELETE_CONVERSION && parent != null
                ? change.destination.noting(SameRows.ORIGIN, SameRows.originAfter(parent))
                : change.destination;
        updates.addAll(new SnapshotWriter(base, attempt, destination)
                .write(change.operation(), summary, created, kept, replaced));
        return updates;
    }

    /**
     * Expiry may remove a spec that no snapshot uses, and no requirement can say that it is still there. Making it the default for
     * a moment changes nothing, but any catalog refuses that when it is gone.
     */
    private List<Update> pinsOfUnusedSpecs(List<ManifestFile> inherited) {
        Set<Integer> unused =
                change.files.added().stream().map(ContentFile::specId).collect(Collectors.toCollection(TreeSet::new));
        unused.remove(base.spec().id());
        inherited.forEach(manifest -> unused.remove(manifest.specId()));
        return unused.isEmpty()
                ? List.of()
                : Stream.concat(unused.stream(), Stream.of(base.spec().id()))
                        .<Update>map(Update.SetDefaultSpec::new)
                        .toList();
    }

    private void addFiles() {
        Map<Group, List<ContentFile>> groups = new LinkedHashMap<>();
        for (ContentFile file : change.files.added()) {
            groups.computeIfAbsent(new Group(file.specId(), !file.isData()), group -> new ArrayList<>())
                    .add(file.withFirstRowId(null));
            summary.added(file);
        }
        Snapshot read = change.read == null ? null : change.read.scan().snapshot();
        groups.forEach((group, files) -> {
            long sequence = read != null && change.carry.keepsSequenceNumber() && !group.holdsDeletes
                    ? read.sequenceNumber()
                    : ManifestEntry.UNASSIGNED;
            created.addAll(attempt.reuse(
                    new AddedKey(
                            files.stream().map(ContentFile::key).toList(),
                            sequence,
                            base.formatVersion(),
                            base.schema().id()),
                    () -> {
                        NewManifests writer = writerFor(group);
                        files.forEach(file -> writer.add(ManifestEntry.added(attempt.snapshotId(), sequence, file)));
                        return writer.finish();
                    }));
        });
    }

    /** Gives the manifests that stay as they are. */
    private List<ManifestFile> removeFiles(List<ManifestFile> inherited) {
        change.files.removed().forEach(file -> notYetRemoved.add(file.key()));
        Set<ContentFile.Key> listed = Set.copyOf(notYetRemoved);
        Set<String> removedData = change.files.removed().stream()
                .filter(ContentFile::isData)
                .map(ContentFile::path)
                .collect(Collectors.toSet());
        PartitionSet partitions = new PartitionSet(manifests, change.files.removed());
        List<ManifestFile> kept = new ArrayList<>();
        Predicate<ManifestFile> losesData =
                remover(removedData, entry -> removedData.contains(entry.file().path()));
        for (ManifestFile manifest : inherited) {
            if (!manifest.holdsDeletes() && !(partitions.mayBeIn(manifest) && losesData.test(manifest))) {
                kept.add(manifest);
            }
        }
        long oldestData = Stream.concat(kept.stream(), created.stream().map(NewManifests.Stored::manifest))
                .filter(manifest -> !manifest.holdsDeletes())
                .mapToLong(ManifestFile::minSequenceNumber)
                .filter(sequence -> sequence != ManifestEntry.UNASSIGNED)
                .min()
                .orElse(Long.MAX_VALUE);
        // Deletes that are older than all data, or whose one data file goes, have nothing left to hide.
        Predicate<ManifestFile> losesDeletes = remover(
                List.of(listed, oldestData),
                entry -> listed.contains(entry.file().key())
                        || entry.dataSequenceNumber() < oldestData
                        || removedData.contains(entry.file().target()));
        for (ManifestFile manifest : inherited) {
            boolean affected = partitions.mayBeIn(manifest)
                    || (manifest.minSequenceNumber() < oldestData
                            && manifests.layout(manifest.specId()).isWritable());
            if (manifest.holdsDeletes() && !(affected && losesDeletes.test(manifest))) {
                kept.add(manifest);
            }
        }
        if (!notYetRemoved.isEmpty()) {
            throw ConflictCheck.gone(
                    change, attempt, notYetRemoved.iterator().next().path());
        }
        return kept;
    }

    /**
     * Gives what rewrites a manifest without some entries, and tells whether it had any.
     *
     * @param criteria all that the choice of entries depends on
     */
    private Predicate<ManifestFile> remover(Object criteria, Predicate<ManifestEntry> removed) {
        Function<ManifestFile, Attempt.Thinned> thinning = attempt.reuseThinning(
                List.of(criteria, base.formatVersion(), base.schema().id()), manifest -> thin(manifest, removed));
        return manifest -> {
            Attempt.Thinned thinned = thinning.apply(manifest);
            for (ContentFile file : thinned.removed()) {
                notYetRemoved.remove(file.key());
                summary.removed(file);
            }
            created.addAll(thinned.manifests());
            replaced += thinned.removed().isEmpty() ? 0 : 1;
            return !thinned.removed().isEmpty();
        };
    }

    private Attempt.Thinned thin(ManifestFile manifest, Predicate<ManifestEntry> removed) {
        List<ManifestEntry> entries = manifests.liveEntries(manifest);
        List<ContentFile> gone = entries.stream()
                .filter(removed)
                .map(entry -> entry.file().withMetrics(Metrics.NONE))
                .toList();
        if (gone.isEmpty()) {
            return new Attempt.Thinned(List.of(), gone);
        }
        NewManifests writer = writerFor(groupOf(manifest));
        entries.forEach(
                entry -> writer.add(removed.test(entry) ? entry.deletedBy(attempt.snapshotId()) : entry.asExisting()));
        return new Attempt.Thinned(writer.finish(), gone);
    }

    /** Merges small manifests once enough have gathered, and gives the ones that stay. */
    private List<ManifestFile> merge(List<ManifestFile> candidates) {
        int threshold = Math.max(2, base.get(TableProperties.MANIFEST_MIN_MERGE));
        if (candidates.size() < threshold || !base.get(TableProperties.MANIFEST_MERGE)) {
            return candidates;
        }
        long small = base.get(TableProperties.MANIFEST_TARGET_SIZE) / 2;
        Map<Group, List<ManifestFile>> groups = new LinkedHashMap<>();
        candidates.stream()
                .filter(manifest -> manifest.length() < small
                        && manifests.layout(manifest.specId()).isWritable())
                .forEach(manifest -> groups.computeIfAbsent(groupOf(manifest), group -> new ArrayList<>())
                        .add(manifest));
        Set<String> merged = new HashSet<>();
        groups.values().removeIf(members -> members.size() < threshold);
        groups.forEach((group, members) -> {
            List<String> paths = members.stream().map(ManifestFile::path).toList();
            created.addAll(attempt.reuse(List.of(members, base.formatVersion()), () -> {
                NewManifests writer = writerFor(group);
                attempt.environment()
                        .map(members, manifests::liveEntries)
                        .forEach(entries -> entries.forEach(entry -> writer.add(entry.asExisting())));
                return writer.finish();
            }));
            merged.addAll(paths);
        });
        replaced += merged.size();
        return candidates.stream()
                .filter(manifest -> !merged.contains(manifest.path()))
                .toList();
    }

    private static Group groupOf(ManifestFile manifest) {
        return new Group(manifest.specId(), manifest.holdsDeletes());
    }

    private NewManifests writerFor(Group group) {
        return new NewManifests(base, attempt, group.specId, group.holdsDeletes);
    }
}
