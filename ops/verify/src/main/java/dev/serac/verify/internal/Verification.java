package dev.serac.verify.internal;

import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.Verify;
import dev.serac.tasks.internal.Job;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Verifies a table of a catalog, which others may be changing. */
public final class Verification implements Verify {
    private final Job job;
    private boolean deep;
    private @Nullable String ref;

    public Verification(Job job) {
        this.job = job;
    }

    @Override
    public Verification deep(boolean readsData) {
        deep = readsData;
        return this;
    }

    @Override
    public Verification ref(String branchOrTag) {
        ref = branchOrTag;
        return this;
    }

    @Override
    public Result execute() {
        return report().result();
    }

    Report report() {
        Optional<TableMetadata> found;
        try {
            found = job.tables().find(job.name());
        } catch (DamagedFileException damaged) {
            MetadataFileRules file = MetadataFileRules.check(job.storage(), damaged.location());
            if (file.faults().isEmpty()) {
                throw damaged;
            }
            return file.table()
                    .map(table -> Verifier.of(job).verify(table, chosenIn(table, true), deep))
                    .orElseGet(() -> Report.unreadable(file.faults()));
        } catch (NotFoundException missing) {
            if (job.tables().catalog() instanceof LocationCatalog) {
                throw missing;
            }
            return Report.unreadable(List.of(new Violation(
                    Rule.METADATA_READABLE,
                    Violation.Subject.METADATA,
                    job.name().toString(),
                    Violation.clause(missing.getMessage()))));
        }
        TableMetadata table = found.orElseGet(job::load);
        return report(table, chosenIn(table, false));
    }

    /** An expiry commits before it deletes, so a look at the table afterwards tells its work from damage. */
    Report report(TableMetadata table, Collection<Snapshot> snapshots) {
        Report report = Verifier.of(job).verify(table, snapshots, deep);
        if (report.damage().stream().noneMatch(Report.Damage::mayBeExpiry)) {
            return report;
        }
        TableMetadata latest = job.tables()
                .find(job.name())
                .filter(now -> Objects.equals(now.uuid(), table.uuid()))
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.TABLE_OR_VIEW_NOT_FOUND,
                        "The table " + job.name() + " was dropped while it was being verified."));
        return report.withoutWhatLeft(latest);
    }

    private Collection<Snapshot> chosenIn(TableMetadata table, boolean mayLackRef) {
        if (ref == null) {
            return table.snapshots();
        }
        return mayLackRef || ref.equals(SnapshotRef.MAIN)
                ? table.head(ref).stream().toList()
                : List.of(table.requireHead(ref));
    }
}
