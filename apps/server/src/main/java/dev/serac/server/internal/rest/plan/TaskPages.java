package dev.serac.server.internal.rest.plan;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.scan.ScanTaskJson;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file tasks of a scan, a few manifests at a time, so that no reply grows with the table. */
final class TaskPages {
    private static final int FILES_PER_PAGE = 5000;
    private static final int MANIFESTS_PER_PAGE = 500;
    private static final int RESIDUAL_CHARACTERS_PER_PAGE = 8 << 20;
    /** How many further plan tasks one page names. Each may name more, and clients fetch them side by side. */
    private static final int FAN_OUT = 8;

    private final ScanRequest request;
    private final Environment environment;
    private final Manifests manifests;
    private final ScanPlanner planner;

    TaskPages(ScanRequest request, Storage storage, Environment environment) {
        this.request = request;
        this.environment = environment;
        this.manifests = new Manifests(request.scan().table(), storage);
        this.planner = ScanPlanner.cached(request.scan(), storage, environment);
    }

    /** The first files in a range of the scan's manifests, and plan tasks for the rest of the range. */
    Map<String, @Nullable Object> page(ScanRequest.Part part) {
        List<ManifestFile> all = dataManifests();
        List<Integer> starts = pageStarts(all, part.from(), Math.min(part.to(), all.size()));
        List<ManifestFile> first = starts.size() < 2 ? List.of() : all.subList(starts.get(0), starts.get(1));
        List<ScanTask> found = (request.appends() == null ? tasksIn(first) : appendedIn(first))
                .filter(task -> request.filter()
                        .mayMatch(
                                manifests.layout(task.file().specId()),
                                task.file().partition(),
                                false))
                .skip(part.skip())
                .toList();
        // The spec lets a task go without a residual, but Apache Iceberg's readers fail on that.
        Json.Raw residual = new Json.Raw(request.filterJson());
        int room = Math.max(1, RESIDUAL_CHARACTERS_PER_PAGE / residual.text().length());
        Map<String, @Nullable Object> page = ScanTaskJson.write(
                request.scan().table(),
                found.stream().limit(room).map(this::withWantedStatistics).toList(),
                residual);
        List<ScanRequest.Part> rest = new ArrayList<>();
        if (found.size() > room) {
            rest.add(new ScanRequest.Part(request, starts.get(0), starts.get(1), part.skip() + room));
        }
        int last = starts.size() - 1;
        int step = Math.max(1, (last - 1 + FAN_OUT - 1) / FAN_OUT);
        for (int i = 1; i < last; i += step) {
            rest.add(new ScanRequest.Part(request, starts.get(i), starts.get(Math.min(i + step, last)), 0));
        }
        if (!rest.isEmpty()) {
            page.put("plan-tasks", rest.stream().map(ScanRequest.Part::token).toList());
        }
        return page;
    }

    /** Unpruned, since a place in this list must mean the same after any change to the table. */
    private List<ManifestFile> dataManifests() {
        List<Snapshot> appends = request.appends();
        Stream<ManifestFile> all = appends == null
                ? manifests.of(request.scan().snapshot()).stream()
                : environment
                        .map(
                                appends,
                                append -> manifests.of(append).stream()
                                        .filter(manifest -> manifest.addedSnapshotId() == append.id())
                                        .toList())
                        .flatMap(List::stream);
        return all.filter(manifest -> !manifest.holdsDeletes()).toList();
    }

    /** Where each page starts, and then where the last one ends. */
    private List<Integer> pageStarts(List<ManifestFile> all, int from, int to) {
        List<Integer> starts = new ArrayList<>();
        long files = 0;
        int count = 0;
        for (int i = from; i < to; i++) {
            ManifestFile manifest = all.get(i);
            if (isWorthReading(manifest)) {
                long more = manifest.counts() == null
                        ? FILES_PER_PAGE
                        : manifest.counts().liveFiles();
                if (starts.isEmpty() || files + more > FILES_PER_PAGE || count == MANIFESTS_PER_PAGE) {
                    starts.add(i);
                    files = 0;
                    count = 0;
                }
                files += more;
                count++;
            }
        }
        starts.add(to);
        return starts;
    }

    private boolean isWorthReading(ManifestFile manifest) {
        return manifest.mayHaveLiveFiles()
                && planner.filterOf(manifest.specId()).mightMatch(manifest);
    }

    private Stream<ScanTask> tasksIn(List<ManifestFile> page) {
        Set<String> paths = page.stream().map(ManifestFile::path).collect(Collectors.toSet());
        return page.isEmpty()
                ? Stream.empty()
                : planner.tasks(request::wantsStatisticsOf, manifest -> paths.contains(manifest.path()));
    }

    /** An incremental scan gives the rows as they were appended, whatever was deleted since. */
    private Stream<ScanTask> appendedIn(List<ManifestFile> page) {
        return environment
                .map(
                        page.stream().filter(this::isWorthReading).toList(),
                        manifest -> manifests.entries(
                                manifest,
                                Manifests.ALL_STATISTICS,
                                entry -> entry.status() == ManifestEntry.Status.ADDED
                                        && entry.snapshotId() == manifest.addedSnapshotId()
                                        && planner.filterOf(manifest.specId()).mightMatch(entry.file())))
                .flatMap(List::stream)
                .map(entry -> new ScanTask(entry.file(), entry.dataSequenceNumber(), List.of()));
    }

    private ScanTask withWantedStatistics(ScanTask task) {
        Metrics all = task.file().metrics();
        Metrics wanted = new Metrics(
                wanted(all.columnSizes()),
                wanted(all.valueCounts()),
                wanted(all.nullCounts()),
                wanted(all.nanCounts()),
                wanted(all.lowerBounds()),
                wanted(all.upperBounds()));
        return new ScanTask(
                task.file().withMetrics(wanted),
                task.dataSequenceNumber(),
                task.deletes().stream()
                        .map(delete -> delete.withFile(delete.file().withMetrics(Metrics.NONE)))
                        .toList());
    }

    private <V> SortedIdMap<V> wanted(SortedIdMap<V> values) {
        Map<Integer, V> kept = new TreeMap<>(values.toMap());
        kept.keySet().removeIf(id -> !request.wantsStatisticsOf(id));
        return SortedIdMap.of(kept);
    }
}
