package dev.serac.verify.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Sorts the findings of a branch's snapshot into what a new snapshot can put right, and the rest. */
final class RepairableFindings {
    private static final Set<Rule> OF_MANIFESTS = EnumSet.of(
            Rule.FILE_SIZE,
            Rule.AVRO_FIELD_IDS,
            Rule.MANIFEST_HEADER,
            Rule.MANIFEST_MIN_SEQUENCE,
            Rule.MANIFEST_COUNTS,
            Rule.MANIFEST_PARTITIONS);
    private static final Set<Rule> OF_METRICS = EnumSet.of(
            Rule.FILE_SIZE,
            Rule.RECORD_COUNT,
            Rule.SPLIT_OFFSETS,
            Rule.METRICS_CONSISTENT,
            Rule.COLUMN_COUNTS,
            Rule.COLUMN_BOUNDS,
            Rule.ROWS_SORTED);

    final RepairActions repairActions = RepairActions.nothing();
    final List<Repair.Step> steps = new ArrayList<>();
    final List<Report.Damage> left = new ArrayList<>();

    /** Those of {@link #left} that dropping the missing data files would end. */
    final List<Report.Damage> missing = new ArrayList<>();

    private final Job job;
    private final TableMetadata table;
    private final Snapshot head;
    private List<ManifestEntry> entries = List.of();

    /** @param inheritsLoss whether an ancestor lost entries that the snapshot still lacks */
    RepairableFindings(Job job, Report report, Snapshot head, List<Report.Damage> damage, boolean inheritsLoss) {
        this.job = job;
        this.table = requireNonNull(report.table());
        this.head = head;
        // A new snapshot on top of lost entries would pass for sound, and hide the loss.
        if (!report.totals().containsKey(head.id())
                || inheritsLoss
                || lacksFiles(report)
                || damage.stream().map(Report.Damage::fault).anyMatch(RepairableFindings::breaksTheTree)) {
            left.addAll(damage);
            return;
        }
        Set<String> files = damage.stream().map(found -> found.fault().file()).collect(Collectors.toSet());
        entries = entriesOf(file -> files.contains(file.path()) || files.contains(file.target()));
        if (deletesTellCopiesApart(report)) {
            left.addAll(damage);
            return;
        }
        measure(damage.stream()
                .map(Report.Damage::fault)
                .filter(fault -> OF_METRICS.contains(fault.rule()))
                .map(Violation::file)
                .collect(Collectors.toSet()));
        Set<String> unreadable = damage.stream()
                .map(Report.Damage::fault)
                .filter(fault -> fault.subject() == Violation.Subject.DELETE_FILE && fault.remedy() != Remedy.REPAIR)
                .map(Violation::file)
                .collect(Collectors.toSet());
        Set<String> unmergeable = entries.stream()
                .map(ManifestEntry::file)
                .filter(file -> file.isVector() && unreadable.contains(file.path()))
                .map(file -> requireNonNull(file.target()))
                .collect(Collectors.toSet());
        damage.stream().filter(found -> !take(found.fault(), unmergeable)).forEach(left::add);
        findMissing();
        describe(damage);
    }

    /** The rows of the missing data files that deletes do not hide already. */
    Repair.Step dropping() {
        Set<String> paths = missingPaths();
        Scan scan = Scan.ofSnapshot(table, head);
        List<ScanTask> tasks = new ScanPlanner(scan, job.storage(), job.environment())
                .tasks()
                .filter(task -> paths.contains(task.file().path()))
                .toList();
        RowsEngine reader = new RowsEngine(job.storage(), job.environment());
        Set<String> counted = new HashSet<>();
        long rows = 0;
        boolean exact = true;
        for (ScanTask task :
                tasks.stream().filter(task -> counted.add(task.file().path())).toList()) {
            Optional<Long> hidden = new CheckResult()
                    .reading(
                            List.of(),
                            Violation.Subject.DELETE_FILE,
                            "",
                            () -> reader.readPositions(
                                            table,
                                            task.deletesOf(FileContent.POSITION_DELETES),
                                            task.file().path()::equals)
                                    .getOrDefault(task.file().path(), new PositionSet())
                                    .size());
            rows += task.file().recordCount() - hidden.orElse(0L);
            exact &= hidden.isPresent()
                    && task.deletesOf(FileContent.EQUALITY_DELETES).isEmpty();
        }
        return new Repair.Step(
                "drop-missing",
                "Drop " + Amounts.count(paths.size(), "missing data file") + ", which loses "
                        + (exact ? "" : "at most ") + Amounts.count(rows, "row") + ".",
                rows);
    }

    Set<String> missingPaths() {
        return missing.stream()
                .map(Report.Damage::fault)
                .filter(RepairableFindings::isMissingData)
                .map(Violation::file)
                .collect(Collectors.toSet());
    }

    private static boolean breaksTheTree(Violation fault) {
        boolean ofFile =
                fault.subject() == Violation.Subject.DATA_FILE || fault.subject() == Violation.Subject.DELETE_FILE;
        return ofFile
                ? fault.rule() == Rule.CHANGES_RECORDED
                : fault.remedy() != Remedy.REPAIR
                        && fault.rule() != Rule.FILE_SIZE
                        && !fault.remedy().isByStatement();
    }

    /** Whether the summary counts files that the manifests lack, beyond an error that it took from its parent. */
    private boolean lacksFiles(Report report) {
        return report.filesLacking(head)
                > Math.max(
                        0,
                        table.findSnapshot(head.parentId())
                                .map(report::filesLacking)
                                .orElse(0L));
    }

    /**
     * Whether an equality delete reaches only the older entry of a data file, as after an upsert that was committed twice. Keeping that
     * entry could hide live rows, and keeping the other could bring deleted ones back.
     */
    private boolean deletesTellCopiesApart(Report report) {
        List<List<ManifestEntry>> copies = entries.stream()
                .filter(entry -> entry.file().isData())
                .collect(Collectors.groupingBy(entry -> entry.file().path()))
                .values()
                .stream()
                .filter(ofOneFile -> ofOneFile.size() > 1)
                .toList();
        if (copies.isEmpty() || requireNonNull(report.totals().get(head.id())).equalityDeletes() == 0) {
            return false;
        }
        DeleteIndex deletes = new DeleteIndex(table, entriesOf(file -> file.content() == FileContent.EQUALITY_DELETES));
        return copies.stream()
                .anyMatch(ofOneFile -> ofOneFile.stream()
                                .map(entry -> deletes.applyingTo(entry.file(), entry.dataSequenceNumber()).stream()
                                        .map(delete -> delete.file().path())
                                        .collect(Collectors.toSet()))
                                .distinct()
                                .count()
                        > 1);
    }

    private List<ManifestEntry> entriesOf(Predicate<ContentFile> wanted) {
        return new ManifestScan(wanted)
                .of(new Manifests(table, job.storage()), head, job.environment()).values().stream()
                        .flatMap(holding -> holding.spots().stream())
                        .map(ManifestScan.Spot::entry)
                        .toList();
    }

    /** With another size, and rows that are of another count or do not belong there, it is not the file that was committed. */
    private void measure(Set<String> paths) {
        SchemaVersions shapes = SchemaVersions.of(table);
        int schemaId = table.schemaOf(head).id();
        Map<String, ContentFile> files = new TreeMap<>();
        entries.stream()
                .map(ManifestEntry::file)
                .filter(file -> paths.contains(file.path()) && !file.isVector())
                .forEach(file -> files.put(file.path(), file));
        Set<String> failures = new HashSet<>();
        job.progress().start("Measuring files", files.size());
        job.runner()
                .run(
                        Batches.of(files.values(), 8).stream()
                                .map(batch -> new ContentCheck(
                                        shapes,
                                        batch.stream()
                                                .map(file -> new FileToRead(
                                                        schemaId,
                                                        List.of(new FileToRead.Claim(
                                                                0, shapes.describe(file, schemaId)))))
                                                .toList(),
                                        true))
                                .toList(),
                        Integer.MAX_VALUE,
                        job.progress(),
                        result -> {
                            repairActions.measured().putAll(result.measured());
                            result.notes().faults().stream()
                                    .map(CheckResult.Noted::fault)
                                    .filter(fault -> !OF_METRICS.contains(fault.rule()))
                                    .forEach(fault -> failures.add(fault.file()));
                        });
        repairActions.measured().entrySet().removeIf(measured -> {
            ContentFile recorded = requireNonNull(files.get(measured.getKey()));
            return measured.getValue().size() != recorded.sizeInBytes()
                    && (measured.getValue().rows() != recorded.recordCount() || failures.contains(measured.getKey()));
        });
    }

    /** Whether a file's position deletes all lie within their data files, once those have their true row counts. */
    private boolean fitsMeasuredRows(String deleteFile) {
        List<ContentFile> deletes = entries.stream()
                .map(ManifestEntry::file)
                .filter(file -> file.path().equals(deleteFile))
                .toList();
        if (deletes.stream()
                .map(ContentFile::target)
                .noneMatch(target -> target != null && repairActions.measured().containsKey(target))) {
            return false;
        }
        Map<String, PositionSet> positions = new CheckResult()
                .reading(
                        List.of(),
                        Violation.Subject.DELETE_FILE,
                        deleteFile,
                        () -> new RowsEngine(job.storage(), job.environment())
                                .readPositions(table, deletes, path -> true))
                .orElse(null);
        return positions != null
                && entriesOf(file -> positions.containsKey(file.path())).stream()
                        .map(ManifestEntry::file)
                        .allMatch(file -> {
                            FileMeasurements measured = repairActions.measured().get(file.path());
                            long rows = measured != null ? measured.rows() : file.recordCount();
                            return requireNonNull(positions.get(file.path())).stream()
                                    .allMatch(position -> position < rows);
                        });
    }

    private boolean take(Violation fault, Set<String> unmergeable) {
        Rule rule = fault.rule();
        if (rule == Rule.POSITIONS_IN_FILE) {
            return fitsMeasuredRows(fault.file());
        }
        Set<String> files = fault.subject() == Violation.Subject.MANIFEST && OF_MANIFESTS.contains(rule)
                ? repairActions.manifests()
                : switch (rule) {
                    case FILE_LISTED_ONCE -> repairActions.duplicates();
                    case ONE_VECTOR -> unmergeable.contains(fault.file()) ? null : repairActions.overloaded();
                    case VECTOR_TARGET -> repairActions.absent();
                    default -> null;
                };
        if (files != null) {
            files.add(fault.file());
            return true;
        }
        return OF_METRICS.contains(rule)
                ? repairActions.measured().containsKey(fault.file())
                : rule.remedy() == Remedy.REPAIR;
    }

    private static boolean isMissingData(Violation fault) {
        return fault.rule() == Rule.FILE_EXISTS && fault.subject() == Violation.Subject.DATA_FILE;
    }

    private void findMissing() {
        Set<String> gone = left.stream()
                .map(Report.Damage::fault)
                .filter(RepairableFindings::isMissingData)
                .map(Violation::file)
                .collect(Collectors.toSet());
        Map<String, Boolean> goes = new HashMap<>();
        entries.stream()
                .map(ManifestEntry::file)
                .forEach(file -> goes.merge(
                        file.path(),
                        gone.contains(requireNonNullElse(file.target(), file.path())),
                        Boolean::logicalAnd));
        left.stream()
                .filter(found -> goes.getOrDefault(found.fault().file(), false))
                .forEach(missing::add);
    }

    private void describe(List<Report.Damage> damage) {
        ToLongFunction<Set<Rule>> files = rules -> damage.stream()
                .map(Report.Damage::fault)
                .filter(fault -> rules.contains(fault.rule()))
                .map(Violation::file)
                .distinct()
                .count();
        long twice = files.applyAsLong(EnumSet.of(Rule.MANIFEST_LISTED_ONCE));
        long renumbered = entries.stream()
                .map(ManifestEntry::file)
                .filter(file ->
                        file.firstRowId() != null && repairActions.measured().containsKey(file.path()))
                .filter(file -> requireNonNull(repairActions.measured().get(file.path()))
                                .correct(file)
                                .firstRowId()
                        == null)
                .count();
        step("drop-duplicates", twice, "List %s once.", "manifest");
        step("drop-duplicates", repairActions.duplicates().size(), "Drop the duplicate entries of %s.", "file");
        step("merge-vectors", repairActions.overloaded().size(), "Merge the deletion vectors of %s.", "data file");
        step(
                "drop-vectors",
                repairActions.absent().size(),
                "Drop the deletion vectors of %s that the table no longer has.",
                "data file");
        step(
                "recompute-metrics",
                repairActions.measured().size(),
                "Record the size, counts and bounds that were read from %s.",
                "file");
        step("assign-row-ids", renumbered, "Give new row ids to %s with more rows than ids.", "data file");
        step("rewrite-manifests", repairActions.manifests().size(), "Write %s anew.", "manifest");
        step(
                "rewrite-manifests",
                damage.stream()
                        .filter(found -> found.fault().subject() == Violation.Subject.MANIFEST_LIST
                                && found.fault().rule() == Rule.AVRO_FIELD_IDS)
                        .count(),
                "Write %s anew.",
                "manifest list");
        if (files.applyAsLong(EnumSet.of(Rule.SUMMARY_TOTALS, Rule.SUMMARY_CHANGES)) > 0) {
            steps.add(new Repair.Step("recount-summary", "Count the summary's totals from the manifests.", 0));
        }
    }

    private void step(String action, long number, String sentence, String noun) {
        if (number > 0) {
            steps.add(new Repair.Step(action, sentence.replace("%s", Amounts.count(number, noun)), 0));
        }
    }
}
