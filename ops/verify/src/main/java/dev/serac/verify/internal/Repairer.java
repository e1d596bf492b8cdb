package dev.serac.verify.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.tasks.internal.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Verifies a branch's snapshot, and chooses the repair that gives up least. */
public final class Repairer implements Repair {
    /** After these, a new snapshot would take numbers that are in use, or the table cannot be loaded to commit to. */
    private static final Set<Rule> BAR_COMMITS = EnumSet.of(
            Rule.METADATA_READABLE,
            Rule.UNIQUE_IDS,
            Rule.REF_RESOLVES,
            Rule.MAIN_BRANCH,
            Rule.LAST_SEQUENCE_NUMBER,
            Rule.NEXT_ROW_ID,
            Rule.SNAPSHOT_ANCESTRY);

    /** @param losesChanges whether a snapshot that it undoes changed rows */
    private record WayBack(RollBack change, Step step, boolean losesChanges) {}

    private final Job job;
    private final String branch;
    private boolean deep;
    private boolean dropsMissing;
    private boolean rollsBack;

    public Repairer(Job job, String branch) {
        this.job = job;
        this.branch = branch;
    }

    @Override
    public Repair deep(boolean readsData) {
        deep = readsData;
        return this;
    }

    @Override
    public Repair dropMissing(boolean allowed) {
        dropsMissing = allowed;
        return this;
    }

    @Override
    public Repair rollBack(boolean allowed) {
        rollsBack = allowed;
        return this;
    }

    @Override
    public Plan plan() {
        Report report = new Verification(job).deep(deep).ref(branch).report();
        TableMetadata table = report.table();
        RepairPlan plan = new RepairPlan(job, branch, report);
        if (table == null
                || report.damage().stream()
                        .anyMatch(found -> BAR_COMMITS.contains(found.fault().rule()))) {
            return plan;
        }
        // This refuses a tag.
        Snapshot head = Destination.branch(branch).parentIn(table);
        planStatistics(report, plan);
        List<Report.Damage> ofHead = report.damage().stream()
                .filter(found ->
                        !found.snapshots().isEmpty() && found.fault().subject() != Violation.Subject.STATISTICS_FILE)
                .toList();
        if (head != null && !ofHead.isEmpty()) {
            planSnapshot(report, ofHead, head, plan);
        }
        return plan;
    }

    private static void planStatistics(Report report, RepairPlan plan) {
        List<Report.Damage> damage = report.damage().stream()
                .filter(found -> found.fault().subject() == Violation.Subject.STATISTICS_FILE)
                .toList();
        Set<String> paths = damage.stream().map(found -> found.fault().file()).collect(Collectors.toSet());
        if (!paths.isEmpty()) {
            Change forget = (base, attempt) -> Stream.<Update>concat(
                            base.statistics().stream()
                                    .filter(file -> paths.contains(file.path()))
                                    .map(file -> new Update.SetStatistics(file.snapshotId(), null)),
                            base.partitionStatistics().stream()
                                    .filter(file -> paths.contains(file.path()))
                                    .map(file -> new Update.SetPartitionStatistics(file.snapshotId(), null)))
                    .toList();
            plan.add(
                    List.of(new Step(
                            "forget-statistics", "Forget " + Amounts.count(paths.size(), "statistics file") + ".", 0)),
                    () -> forget,
                    damage);
        }
    }

    private void planSnapshot(Report report, List<Report.Damage> all, Snapshot head, RepairPlan plan) {
        TableMetadata table = requireNonNull(report.table());
        boolean inheritsLoss = report.filesLacking(head) > 0 && anAncestorLostFiles(table, head);
        RepairableFindings repairableFindings = new RepairableFindings(job, report, head, all, inheritsLoss);
        Optional<WayBack> back = repairableFindings.left.stream()
                        .allMatch(found -> found.fault().remedy().isByStatement())
                ? Optional.empty()
                : wayBack(report, head, inheritsLoss);
        boolean droppingSuffices = dropsMissing && repairableFindings.missing.size() == repairableFindings.left.size();
        if (back.isPresent() && (!back.get().losesChanges() || (rollsBack && !droppingSuffices))) {
            plan.add(List.of(back.get().step()), back.get()::change, all);
            return;
        }
        Set<Report.Damage> left = new HashSet<>(repairableFindings.left);
        List<Step> steps = new ArrayList<>(repairableFindings.steps);
        if (!repairableFindings.missing.isEmpty() && dropsMissing) {
            steps.add(repairableFindings.dropping());
            repairableFindings.repairActions.missing().addAll(repairableFindings.missingPaths());
            repairableFindings.missing.forEach(left::remove);
        } else if (!repairableFindings.missing.isEmpty()) {
            plan.offer(repairableFindings.dropping());
        }
        if (!steps.isEmpty()) {
            plan.add(
                    steps,
                    () -> new RepairChange(branch, repairableFindings.repairActions),
                    all.stream().filter(found -> !left.contains(found)).toList());
        }
        back.filter(way -> !left.isEmpty()).ifPresent(way -> plan.offer(way.step()));
    }

    /** As against a writer that only miscounted. */
    private boolean anAncestorLostFiles(TableMetadata table, Snapshot head) {
        Report report = new Verification(job).report(table, table.ancestry(head.parentId()));
        return report.snapshotsBreaking(Rule.CHANGES_RECORDED).stream()
                .anyMatch(id -> report.filesLacking(table.snapshot(id)) > 0);
    }

    /** The last sound snapshot is mostly near, so the search starts with few. */
    private Optional<WayBack> wayBack(Report ofHead, Snapshot head, boolean inheritsLoss) {
        TableMetadata table = requireNonNull(ofHead.table());
        Set<Long> mislabelled = new HashSet<>(ofHead.snapshotsBreaking(Rule.SNAPSHOT_OPERATION));
        List<Snapshot> line = table.ancestry(head.id());
        for (int from = 1; from < line.size(); from *= 8) {
            List<Snapshot> some = line.subList(from, Math.min(line.size(), from * 8));
            Report report = new Verification(job).deep(deep).report(table, some);
            Set<Long> unsound = report.damage().stream()
                    .filter(found -> found.fault().subject() != Violation.Subject.STATISTICS_FILE
                            && found.fault().rule() != Rule.SUMMARY_TOTALS)
                    .map(Report.Damage::snapshots)
                    .distinct()
                    .flatMap(List::stream)
                    .collect(Collectors.toSet());
            if (!report.unchecked().isEmpty()) {
                break;
            }
            mislabelled.addAll(report.snapshotsBreaking(Rule.SNAPSHOT_OPERATION));
            for (Snapshot snapshot : some) {
                FileCounts totals = report.totals().get(snapshot.id());
                if (totals != null
                        && !unsound.contains(snapshot.id())
                        && !(inheritsLoss && report.filesLacking(snapshot) > 0)) {
                    return Optional.of(wayBack(snapshot, line.subList(0, line.indexOf(snapshot)), totals, mislabelled));
                }
            }
        }
        return Optional.empty();
    }

    private WayBack wayBack(Snapshot sound, List<Snapshot> undone, FileCounts totals, Set<Long> mislabelled) {
        List<Snapshot> changes = undone.stream()
                .filter(snapshot -> !snapshot.is(Snapshot.Operation.REPLACE) || mislabelled.contains(snapshot.id()))
                .toList();
        long rows = changes.stream()
                .mapToLong(snapshot -> requireNonNullElse(snapshot.count("added-records"), 0L))
                .sum();
        String effect = changes.isEmpty()
                ? "no row changes"
                : "by their summaries they wrote " + Amounts.count(rows, "row")
                        + ", and rows that they deleted come back";
        return new WayBack(
                new RollBack(branch, undone.get(0).id(), sound.id(), totals),
                new Step(
                        "roll-back",
                        "Return to the snapshot " + sound.id() + " of " + Instant.ofEpochMilli(sound.timestampMs())
                                + ". This undoes " + Amounts.count(undone.size(), "commit") + ": " + effect + ".",
                        rows),
                !changes.isEmpty());
    }
}
