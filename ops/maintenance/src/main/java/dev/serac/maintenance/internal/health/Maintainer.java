package dev.serac.maintenance.internal.health;

import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.tasks.internal.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a table needs, and does it. A healthy table gets no commit. */
public final class Maintainer {
    /** One step can make work for another, but beside a busy writer there is always more. */
    private static final int MOST_ROUNDS = 3;

    /**
     * A table's state, and the steps for it in order.
     *
     * @param enabled false when the table's properties keep it from being maintained; it then has no steps
     */
    public record Diagnosis(
            TableHealth health,
            long expirableSnapshots,
            long reclaimableBytes,
            long oldMetadataFiles,
            long oldMetadataBytes,
            boolean enabled,
            List<MaintenanceStep> remedies) {}

    /** A step that was taken, and what came of it. */
    public record Taken(MaintenanceStep remedy, boolean succeeded, String result) {}

    private final Job job;

    public Maintainer(Job job) {
        this.job = job;
    }

    /** Reads metadata alone. */
    public Diagnosis diagnose() {
        TableMetadata table = job.load();
        return diagnose(table, expirable(table), new OldMetadataFiles(job, table));
    }

    /** Leaves the files that expiry would delete uncounted, since finding them reads every manifest of the history. */
    public Diagnosis glance() {
        TableMetadata table = job.load();
        int snapshots = table.get(TableProperties.GC_ENABLED) ? new SnapshotExpiry(job).countSnapshots(table) : 0;
        return diagnose(table, new ExpireSnapshots.Result(snapshots, 0, 0, 0, 0, 0, 0, 0), null);
    }

    private Diagnosis diagnose(TableMetadata table, ExpireSnapshots.Result expirable, @Nullable OldMetadataFiles old) {
        HealthCheck healthCheck = new HealthCheck(job, table);
        boolean enabled = table.get(TableProperties.MAINTAIN);
        return new Diagnosis(
                healthCheck.health(),
                expirable.expiredSnapshots(),
                expirable.freedBytes(),
                old == null ? 0 : old.count(),
                old == null ? 0 : old.bytes(),
                enabled,
                enabled
                        ? Stream.of(
                                        healthCheck.remedies().stream(),
                                        expiry(expirable).stream(),
                                        Stream.ofNullable(old).flatMap(files -> files.remedy().stream()))
                                .flatMap(steps -> steps)
                                .toList()
                        : List.of());
    }

    /** Looks at the table again after each step. A step that loses a conflict is left for the next run, and the others go on. */
    public void apply(Diagnosis diagnosis, Consumer<Taken> steps) {
        if (diagnosis.remedies().isEmpty()) {
            return;
        }
        Map<String, Integer> rounds = new HashMap<>();
        while (true) {
            MaintenanceStep next = new HealthCheck(job, job.load())
                    .remedies().stream()
                            .filter(remedy -> rounds.getOrDefault(remedy.procedure(), 0) < MOST_ROUNDS)
                            .findFirst()
                            .orElse(null);
            if (next == null) {
                break;
            }
            Taken taken = take(next);
            rounds.merge(next.procedure(), taken.succeeded() ? 1 : MOST_ROUNDS, Integer::sum);
            steps.accept(taken);
        }
        // Only now, since the steps above may have freed the snapshot that was current.
        expiry(expirable(job.load())).map(this::take).ifPresent(steps);
        // Each commit above has pushed a file out of the log.
        new OldMetadataFiles(job, job.load()).remedy().map(this::take).ifPresent(steps);
    }

    private Taken take(MaintenanceStep remedy) {
        job.progress().checkNotCancelled();
        try {
            return new Taken(remedy, true, remedy.action().get());
        } catch (CommitConflictException e) {
            return new Taken(remedy, false, String.valueOf(e.getMessage()));
        }
    }

    private ExpireSnapshots.Result expirable(TableMetadata table) {
        return table.get(TableProperties.GC_ENABLED)
                ? new SnapshotExpiry(job).dryRun(true).execute()
                : new ExpireSnapshots.Result(0, 0, 0, 0, 0, 0, 0, 0);
    }

    private Optional<MaintenanceStep> expiry(ExpireSnapshots.Result expirable) {
        long files = filesOf(expirable);
        if (expirable.expiredSnapshots() == 0 && files == 0) {
            return Optional.empty();
        }
        return Optional.of(new MaintenanceStep(
                "expire_snapshots",
                expirable.expiredSnapshots() == 0
                        ? "an earlier expiry was cut short"
                        : Amounts.count(expirable.expiredSnapshots(), "snapshot") + " past the table's retention",
                files,
                expirable.freedBytes(),
                "deletes "
                        + (files == 0
                                ? "the files that only they use"
                                : Amounts.count(files, "file") + ", " + Amounts.bytes(expirable.freedBytes()))
                        + "; time travel to them ends",
                () -> {
                    ExpireSnapshots.Result result = new SnapshotExpiry(job).execute();
                    return "expired " + Amounts.count(result.expiredSnapshots(), "snapshot") + ", and freed "
                            + Amounts.bytes(result.freedBytes());
                }));
    }

    private static long filesOf(ExpireSnapshots.Result result) {
        return result.deletedDataFiles()
                + result.deletedPositionDeleteFiles()
                + result.deletedEqualityDeleteFiles()
                + result.deletedManifests()
                + result.deletedManifestLists()
                + result.deletedStatisticsFiles();
    }
}
