package dev.serac.core.internal.owner;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.FolderUsage;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableDirectory.FolderUse;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out where tables have files. A table is read again only when it has changed, and a manifest only once. */
public record FolderUsageFinder(TableDirectory directory, Environment environment) {
    private static final int READERS = 8;

    /** Engines set one of these on a table that takes in files which it did not write. */
    private static final List<String> SIGNS_OF_TAKING =
            List.of(TableProperties.NAME_MAPPING.name(), "snapshot", "migrated");

    /**
     * @param usage as much as is known, which after a failure may be out of date or nothing
     * @param failure why the table could not be read
     */
    public record Found(
            TableDirectory.Entry entry,
            @Nullable FolderUsage usage,
            @Nullable SeracException failure) {}

    /** What the metadata file alone tells. */
    public static FolderUsage of(TableMetadata table) {
        TableFolders declared = TableFolders.of(table);
        List<String> others = ReachedFiles.namedBy(table)
                .map(FolderSet::parentOf)
                .distinct()
                .filter(folder -> !folder.equals(declared.metadataFolder()))
                // An earlier location has its data beside its metadata.
                .map(folder -> folder.endsWith("/metadata") ? FolderSet.parentOf(folder) : folder)
                .toList();
        return new FolderUsage(
                requireNonNullElse(table.fileLocation(), ""),
                table.uuid(),
                declared,
                others,
                SIGNS_OF_TAKING.stream().anyMatch(table.properties()::containsKey),
                null,
                table.snapshots().isEmpty());
    }

    /** @param needsManifests for which tables the metadata file does not tell enough */
    public List<Found> find(List<TableDirectory.Entry> entries, Predicate<FolderUsage> needsManifests) {
        List<Found> all = new ArrayList<>();
        List<TableDirectory.Entry> changed = new ArrayList<>();
        for (TableDirectory.Entry entry : entries) {
            FolderUsage known = entry.known();
            if (known != null
                    && known.metadataFile().equals(entry.metadataFile())
                    && (known.complete() || !needsManifests.test(known))) {
                all.add(new Found(entry, known, null));
            } else {
                changed.add(entry);
            }
        }
        if (changed.isEmpty()) {
            return all;
        }
        Map<String, List<String>> noted = directory.folderUses().stream()
                .collect(groupingBy(FolderUse::uuid, mapping(FolderUse::folder, toList())));
        Map<String, FolderUsage> learnt = new HashMap<>();
        // Reading a table is mostly waiting for a server, so many get more threads than there are cores.
        (changed.size() > READERS ? environment.on(Environment.ownThread("serac-tables"), READERS) : environment)
                .map(changed, entry -> read(entry, noted, needsManifests))
                .flatMap(Optional::stream)
                .forEach(found -> {
                    all.add(found);
                    if (found.usage != null && !found.usage.equals(found.entry.known())) {
                        learnt.put(found.entry.key(), found.usage);
                    }
                });
        if (!learnt.isEmpty()) {
            directory.remember(learnt);
        }
        return all;
    }

    private Optional<Found> read(
            TableDirectory.Entry entry, Map<String, List<String>> noted, Predicate<FolderUsage> needsManifests) {
        FolderUsage usage = entry.known();
        try {
            TableMetadata table = directory.read(entry).orElse(null);
            if (table == null) {
                return Optional.empty();
            }
            usage = following(usage, of(table), noted.getOrDefault(String.valueOf(table.uuid()), List.of()));
            if (!usage.complete() && needsManifests.test(usage)) {
                usage = completed(usage, table);
            }
            return Optional.of(new Found(entry, usage, null));
        } catch (CancelledException e) {
            throw e;
        } catch (SeracException e) {
            return Optional.of(new Found(entry, usage, e));
        }
    }

    /** A table keeps files in the folders that it has left. */
    private static FolderUsage following(@Nullable FolderUsage known, FolderUsage now, List<String> noted) {
        FolderUsage earlier = known != null && Objects.equals(known.uuid(), now.uuid()) ? known : now;
        FolderSet others = new FolderSet();
        others.addAll(earlier.declared().equals(now.declared()) ? earlier.others() : earlier.folders());
        others.addAll(now.others());
        others.addAll(noted);
        return new FolderUsage(
                now.metadataFile(),
                now.uuid(),
                now.declared(),
                others.toList(),
                now.takesFiles() || earlier.takesFiles(),
                earlier.examinedSnapshot(),
                now.complete() || (earlier.complete() && earlier.metadataFile().equals(now.metadataFile())));
    }

    private FolderUsage completed(FolderUsage usage, TableMetadata table) {
        // It is on one of the environment's threads already.
        ReachedFiles reached = new ReachedFiles(table, directory.storageOf(table), environment.on(Runnable::run, 1));
        List<Snapshot> snapshots = List.copyOf(table.snapshots());
        int examined = snapshots.stream()
                .map(Snapshot::id)
                .toList()
                .lastIndexOf(requireNonNullElse(usage.examinedSnapshot(), -1L));
        Map<String, ManifestFile> manifests = reached.manifestsOf(snapshots.subList(examined + 1, snapshots.size()));
        if (examined >= 0 && !manifests.isEmpty()) {
            manifests
                    .keySet()
                    .removeAll(reached.manifestsOf(List.of(snapshots.get(examined)))
                            .keySet());
        }
        FolderSet others = new FolderSet();
        others.addAll(usage.others());
        Stream.concat(
                        Stream.of(List.copyOf(manifests.keySet())),
                        reached.filesIn(manifests.values(), ManifestEntry::isLive))
                .forEach(files -> files.forEach(others::addFile));
        return new FolderUsage(
                usage.metadataFile(),
                usage.uuid(),
                usage.declared(),
                others.toList(),
                usage.takesFiles(),
                snapshots.get(snapshots.size() - 1).id(),
                true);
    }
}
