package dev.serac.verify.internal;

import dev.serac.core.internal.commit.Change;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The steps of a repair, and the changes that take them as one commit. */
final class RepairPlan implements Repair.Plan {
    private final Job job;
    private final String branch;
    private final Report report;
    private final List<Repair.Step> steps = new ArrayList<>();
    private final List<Repair.Step> offers = new ArrayList<>();
    private final List<Supplier<Change>> changes = new ArrayList<>();
    private final Set<Violation> ended = new HashSet<>();

    RepairPlan(Job job, String branch, Report report) {
        this.job = job;
        this.branch = branch;
        this.report = report;
    }

    void add(List<Repair.Step> more, Supplier<Change> change, List<Report.Damage> ends) {
        steps.addAll(more);
        changes.add(change);
        ends.forEach(found -> ended.add(found.fault()));
    }

    void offer(Repair.Step step) {
        offers.add(step);
    }

    @Override
    public Verify.Result found() {
        return report.result();
    }

    @Override
    public List<Repair.Step> steps() {
        return List.copyOf(steps);
    }

    @Override
    public List<Repair.Step> withheld() {
        return List.copyOf(offers);
    }

    @Override
    public List<Verify.Finding> remaining() {
        return report.findings(fault -> !ended.contains(fault));
    }

    @Override
    public Optional<Long> commit() {
        TableMetadata seen = report.table();
        if (seen == null || changes.isEmpty()) {
            return Optional.empty();
        }
        job.tables().catalog().requireWritable();
        List<Long> planned = new ArrayList<>();
        List<Change> all = changes.stream()
                .map(Supplier::get)
                .<Change>map(change -> (base, attempt) -> {
                    planned.add(attempt.snapshotId());
                    return change.plan(base, attempt);
                })
                .toList();
        TableMetadata repaired = job.tables().apply(job.name(), seen, all);
        return repaired.ancestry(repaired.head(branch).map(Snapshot::id).orElse(null)).stream()
                .map(Snapshot::id)
                .filter(planned::contains)
                .findFirst();
    }
}
