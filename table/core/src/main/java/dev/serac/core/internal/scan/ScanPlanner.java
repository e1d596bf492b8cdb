package dev.serac.core.internal.scan;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.ReadCache;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.PackedManifest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the files that may hold rows for a scan. Manifests are read in parallel, and tasks come as a stream. */
public final class ScanPlanner {
    private final Scan scan;
    private final CachedManifests manifests;
    private final Environment environment;
    private final Map<Integer, FileFilter> filters = new ConcurrentHashMap<>();
    private final ScanReport report = new ScanReport();

    /** A planner that reads what is in storage now. */
    public ScanPlanner(Scan scan, Storage storage, Environment environment) {
        this(scan, storage, environment, ReadCache.NONE);
    }

    private ScanPlanner(Scan scan, Storage storage, Environment environment, ReadCache cache) {
        this.scan = scan;
        this.manifests = new CachedManifests(scan.table(), storage, cache);
        this.environment = environment;
    }

    /** A planner for queries. It uses the storage's cache, and so may not notice that a manifest has been damaged or lost. */
    public static ScanPlanner cached(Scan scan, Storage storage, Environment environment) {
        return new ScanPlanner(scan, storage, environment, storage.cache());
    }

    /** The tasks, whose files keep only the statistics of the filter's columns. */
    public Stream<ScanTask> tasks() {
        return tasks(id -> false, manifest -> true);
    }

    /**
     * @param statisticsOf further fields whose statistics the files keep
     * @param dataManifests the data manifests to look in
     */
    public Stream<ScanTask> tasks(IntPredicate statisticsOf, Predicate<ManifestFile> dataManifests) {
        List<ManifestFile> all = manifests.of(scan.snapshot()).stream()
                .filter(this::isWorthReading)
                .toList();
        DeleteIndex deletes = new DeleteIndex(
                scan.table(),
                environment
                        .map(all.stream().filter(ManifestFile::holdsDeletes).toList(), this::deletesIn)
                        .flatMap(List::stream)
                        .toList());
        int[] needed = IntStream.concat(
                        scan.filter()
                                .conditions()
                                .mapToInt(condition -> condition.field().id()),
                        deletes.keyFieldIds())
                .distinct()
                .sorted()
                .toArray();
        IntPredicate kept = id -> Arrays.binarySearch(needed, id) >= 0 || statisticsOf.test(id);
        return environment
                .map(
                        all.stream()
                                .filter(manifest -> !manifest.holdsDeletes() && dataManifests.test(manifest))
                                .toList(),
                        manifest -> tasksIn(manifest, kept, deletes))
                .flatMap(List::stream);
    }

    /** The live delete files in partitions that the filter can match. */
    public Stream<ManifestEntry> deleteFiles() {
        return environment
                .map(
                        manifests.of(scan.snapshot()).stream()
                                .filter(manifest -> manifest.holdsDeletes() && isWorthReading(manifest))
                                .toList(),
                        this::deletesIn)
                .flatMap(List::stream);
    }

    public ScanReport report() {
        return report;
    }

    public FileFilter filterOf(int specId) {
        return filters.computeIfAbsent(
                specId,
                id -> new FileFilter(
                        scan.filter(),
                        scan.schema(),
                        manifests.layout(id),
                        scan.table().hasNameMapping()));
    }

    private boolean isWorthReading(ManifestFile manifest) {
        boolean worth =
                manifest.mayHaveLiveFiles() && filterOf(manifest.specId()).mightMatch(manifest);
        (worth ? report.manifestsRead : report.manifestsSkipped).increment();
        if (!worth && !manifest.holdsDeletes() && manifest.counts() != null) {
            report.filesSkipped.add(manifest.counts().liveFiles());
        }
        return worth;
    }

    /** Deletes are pruned by partition alone: a rewrite reads whole files, also the rows that the filter rejects. */
    private List<ManifestEntry> deletesIn(ManifestFile manifest) {
        FileFilter filter = filterOf(manifest.specId());
        List<ManifestEntry> deletes = new ArrayList<>();
        for (PackedManifest.Cursor file = manifests.open(manifest, Manifests.ALL_STATISTICS); file.next(); ) {
            if (filter.mightMatch(file.partition())) {
                deletes.add(file.entry());
            }
        }
        return deletes;
    }

    private List<ScanTask> tasksIn(ManifestFile manifest, IntPredicate statisticsOf, DeleteIndex deletes) {
        FileFilter filter = filterOf(manifest.specId());
        List<ScanTask> tasks = new ArrayList<>();
        long filesSkipped = 0;
        long bytesSkipped = 0;
        long bytesRead = 0;
        long deleteFiles = 0;
        for (PackedManifest.Cursor file = manifests.open(manifest, statisticsOf); file.next(); ) {
            if (filter.mightMatch(file)) {
                ManifestEntry entry = file.entry();
                List<ManifestEntry> applying = deletes.applyingTo(entry.file(), entry.dataSequenceNumber());
                tasks.add(new ScanTask(entry.file(), entry.dataSequenceNumber(), applying));
                bytesRead += file.sizeInBytes();
                deleteFiles += applying.size();
            } else {
                filesSkipped++;
                bytesSkipped += file.sizeInBytes();
            }
        }
        report.filesRead.add(tasks.size());
        report.filesSkipped.add(filesSkipped);
        report.bytesRead.add(bytesRead);
        report.bytesSkipped.add(bytesSkipped);
        report.deleteFiles.add(deleteFiles);
        return tasks;
    }
}
