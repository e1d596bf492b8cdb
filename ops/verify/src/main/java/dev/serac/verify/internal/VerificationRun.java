package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.SpillSort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One run of a {@link Verifier}: the metadata file, then the manifest lists, the manifests, and the files. */
final class VerificationRun {
    private static final long ENTRIES_IN_A_TASK = 10_000;
    private static final int MANIFESTS_IN_A_TASK = 100;
    private static final int TASKS_IN_A_WAVE = 64;

    private final Storage storage;
    private final Environment environment;
    private final CheckTask.Runner runner;
    private final Progress progress;
    private final SpillSort.Room room;
    private final TableMetadata table;
    private final boolean deep;
    private final SnapshotSets history;
    private final Findings findings;
    private final SnapshotManifests listings;
    private final SchemaVersions shapes;
    private int manifests;
    private long files;

    VerificationRun(Verifier verifier, TableMetadata table, Collection<Snapshot> snapshots, boolean deep) {
        this.storage = verifier.storage;
        this.environment = verifier.environment;
        this.runner = verifier.runner;
        this.progress = verifier.progress;
        this.room = verifier.room;
        this.table = table;
        this.deep = deep;
        this.history = new SnapshotSets(table, snapshots);
        this.findings = new Findings(history);
        this.listings = new SnapshotManifests(table, history, findings);
        this.shapes = SchemaVersions.of(table);
    }

    Report run() {
        checkMetadataFile();
        new TableRules(table, findings).check();
        new SnapshotRules(table, history, findings).check();
        if (table.isEncrypted()) {
            findings.skip("The table is encrypted, so only its metadata file was checked.");
            return report(Map.of());
        }
        listings.read(storage, environment, progress);
        Map<Long, FileCounts> totals;
        try (SpillSort<FileOccurrence> fileOccurrences = new SpillSort<>(FileOccurrence.FORM, room)) {
            totals = checkManifests(fileOccurrences);
            checkFiles(fileOccurrences);
        }
        List<StatisticsCheck> statistics = statisticsChecks(totals);
        if (findings.storeIsDown()) {
            findings.skip(CheckResult.GAVE_UP);
        } else {
            runner.run(statistics, findings::add);
            files += statistics.size();
        }
        return report(totals);
    }

    private Report report(Map<Long, FileCounts> totals) {
        return new Report(
                table,
                findings.damage(),
                findings.unchecked(),
                history.judged().cardinality(),
                manifests,
                files,
                totals);
    }

    /** Gives the totals of the snapshots that could be read in full. */
    private Map<Long, FileCounts> checkManifests(SpillSort<FileOccurrence> fileOccurrences) {
        SummaryRules summaries = new SummaryRules(table, history, listings, findings);
        FolderListings folders = new FolderListings(storage, table);
        List<ManifestCheck> tasks = manifestChecks();
        manifests = tasks.stream().mapToInt(task -> task.manifests().size()).sum();
        BitSet read = new BitSet();
        progress.start("Checking manifests", manifests);
        for (List<ManifestCheck> wave : Batches.of(tasks, TASKS_IN_A_WAVE)) {
            runner.run(findings.storeIsDown() ? List.<ManifestCheck>of() : wave, result -> {
                findings.add(result.notes(), listings::snapshotsOf);
                result.contents().forEach(content -> read.set(content.ticket()));
                result.contents().forEach(summaries::add);
                result.fileOccurrences().forEach(fileOccurrences::add);
                result.fileOccurrences().stream()
                        .filter(seen -> !deep && seen.isLive() && seen.role() != FileOccurrence.Role.POINTER)
                        .forEach(seen -> folders.want(seen.path()));
            });
        }
        listings.all().stream()
                .filter(listing -> !read.get(listing.index()))
                .forEach(listing -> history.markIncomplete(listing.snapshots()));
        folders.list(progress, file -> fileOccurrences.add(FileOccurrence.stored(file)));
        return summaries.check();
    }

    private void checkFiles(SpillSort<FileOccurrence> fileOccurrences) {
        FileRules rules = new FileRules(history, listings, findings);
        FileChecks checks = new FileChecks(history, rules, findings, runner, deep ? shapes : null);
        progress.start(deep ? "Reading files" : "Checking files", 0);
        try (RowIdRanges rowIds = new RowIdRanges(room)) {
            forEachLocation(fileOccurrences, spellings -> {
                rules.checkSpellings(spellings);
                for (List<FileOccurrence> file : spellings) {
                    rules.check(file);
                    rowIds.add(file);
                    checks.add(file);
                }
            });
            checks.flush();
            rowIds.check(listings, findings);
        }
        files = checks.files();
        if (deep && !findings.storeIsDown()) {
            checkStoredRowIds(checks.storingRowIds());
        }
    }

    private void checkMetadataFile() {
        String file = table.fileLocation();
        if (file != null) {
            CheckResult notes = new CheckResult();
            notes.reading(List.of(), Violation.Subject.METADATA, file, () -> MetadataFileRules.check(storage, file))
                    .ifPresent(rules -> rules.faults().forEach(findings::add));
            notes.unchecked().forEach(findings::skip);
        }
    }

    /** Each snapshot takes a scan of its own, so only those of branches and tags get one, and only where it can be trusted. */
    private void checkStoredRowIds(HashedTextSet storing) {
        progress.start("Reading row ids", 0);
        for (long id : table.refs().values().stream()
                .map(SnapshotRef::snapshotId)
                .distinct()
                .toList()) {
            Snapshot snapshot = table.snapshot(id);
            BitSet only = history.complete(SnapshotSets.both(history.only(id), history.judged()));
            String list = snapshot.manifestList();
            if (snapshot.rowIds() != null
                    && list != null
                    && !storing.isEmpty()
                    && !only.isEmpty()
                    && !findings.affect(only, rule -> rule != Rule.SUMMARY_TOTALS)) {
                CheckResult notes = new CheckResult();
                notes.reading(
                                List.of(),
                                Violation.Subject.MANIFEST_LIST,
                                list,
                                () -> new StoredRowIds(shapes, Scan.ofSnapshot(table, snapshot), runner, findings)
                                        .problem(storage, environment, storing))
                        .flatMap(Function.identity())
                        .ifPresent(problem -> notes.add(
                                0, new Violation(Rule.ROW_IDS_UNIQUE, Violation.Subject.MANIFEST_LIST, list, problem)));
                findings.add(notes, ticket -> only);
            }
        }
    }

    private List<StatisticsCheck> statisticsChecks(Map<Long, FileCounts> totals) {
        return Stream.concat(
                        table.statistics().stream().map(file -> new StatisticsCheck(file, false, deep, null, null)),
                        table.partitionStatistics().stream().map(file -> {
                            FileCounts held = totals.get(file.snapshotId());
                            return new StatisticsCheck(
                                    file,
                                    true,
                                    deep,
                                    held == null ? null : held.dataFiles(),
                                    held == null ? null : held.records());
                        }))
                .filter(check -> table.findSnapshot(check.file().snapshotId()).isPresent())
                .toList();
    }

    private List<ManifestCheck> manifestChecks() {
        Map<String, List<ManifestCheck.Listed>> byPath = new LinkedHashMap<>();
        listings.all()
                .forEach(listing -> byPath.computeIfAbsent(listing.manifest().path(), path -> new ArrayList<>())
                        .add(new ManifestCheck.Listed(
                                listing.index(), history.schemaIdOf(listing.snapshots()), listing.manifest())));
        ToLongFunction<List<ManifestCheck.Listed>> weight = listed -> Math.max(
                ENTRIES_IN_A_TASK / MANIFESTS_IN_A_TASK,
                TrackedManifest.of(listed.get(0).manifest()).estimatedEntries());
        return Batches.of(byPath.values(), weight, ENTRIES_IN_A_TASK).stream()
                .map(batch -> new ManifestCheck(shapes, batch, deep))
                .toList();
    }

    private void forEachLocation(
            SpillSort<FileOccurrence> fileOccurrences, Consumer<Collection<List<FileOccurrence>>> action) {
        List<FileOccurrence> same = new ArrayList<>();
        Runnable finish = () -> {
            progress.checkNotCancelled();
            action.accept(FileRules.grouped(same, FileOccurrence::about));
            same.clear();
        };
        fileOccurrences.forEach(seen -> {
            if (!same.isEmpty() && !same.get(0).key().equals(seen.key())) {
                finish.run();
            }
            same.add(seen);
        });
        finish.run();
    }
}
