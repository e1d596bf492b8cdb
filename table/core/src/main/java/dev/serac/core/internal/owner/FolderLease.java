package dev.serac.core.internal.owner;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableDirectory.Lease;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Keeps apart those who delete files in a folder and those who give files there to a table. A deletion would not see a table
 * that takes its files after it has looked. The lease of a process that is killed lapses.
 */
public final class FolderLease implements AutoCloseable {
    private static final Duration LIFE = Duration.ofMinutes(1);
    private static final Duration RENEWAL = Duration.ofSeconds(15);
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final int MOST_PAUSES = 20;

    private final TableDirectory directory;
    private final Environment environment;
    private final CountDownLatch closed = new CountDownLatch(1);
    private Lease lease;
    private boolean lapsed;

    private FolderLease(TableDirectory directory, Environment environment, Lease lease) {
        this.directory = directory;
        this.environment = environment;
        this.lease = lease;
    }

    /**
     * Runs work that looks at files and then commits them to a table.
     *
     * @throws CommitConflictException when files there are being deleted, also after a short wait
     */
    public static <R> R whileTaking(
            TableDirectory directory,
            Environment environment,
            TableName table,
            List<String> folders,
            Function<FolderLease, R> work) {
        try (FolderLease lease = take(directory, environment, false, table, folders)) {
            try {
                return work.apply(lease);
            } catch (CommitUnknownException e) {
                // The commit may still land, so the lease is left to lapse.
                lease.closed.countDown();
                throw e;
            }
        }
    }

    static FolderLease take(
            TableDirectory directory, Environment environment, boolean deletes, TableName table, List<String> folders) {
        String id = environment.newId().toString();
        for (int pauses = 0; ; pauses++) {
            Lease wanted = new Lease(id, deletes, table.toString(), folders, environment.nowMs() + LIFE.toMillis());
            try {
                directory.addLease(
                        wanted,
                        present -> opposing(present, deletes, folders, environment)
                                .ifPresent(other -> {
                                    throw refusal(other);
                                }));
                FolderLease held = new FolderLease(directory, environment, wanted);
                Environment.ownThread("serac-lease").execute(held::renewUntilClosed);
                return held;
            } catch (CommitConflictException busy) {
                if (pauses == MOST_PAUSES) {
                    throw busy;
                }
                environment.sleeper().accept(PAUSE);
            }
        }
    }

    static Optional<Lease> opposing(
            List<Lease> leases, boolean deletes, List<String> folders, Environment environment) {
        return leases.stream()
                .filter(other -> other.deletes() != deletes && other.untilMs() > environment.nowMs())
                .filter(other -> new FolderOverlap(folders).meets(other.folders()))
                .findFirst();
    }

    /** Call before the step that relies on the lease. It renews one that is more than half used. */
    public synchronized void requireHeld() {
        if (lease.untilMs() - environment.nowMs() < LIFE.toMillis() / 2) {
            renew();
        }
        if (lapsed) {
            throw new CommitConflictException("This process stood still for over a minute, in which others may have "
                    + (lease.deletes() ? "taken" : "deleted") + " files of " + lease.table() + ". Run it again.");
        }
    }

    @Override
    public synchronized void close() {
        if (closed.getCount() > 0) {
            closed.countDown();
            try {
                directory.removeLease(lease);
            } catch (SeracException e) {
                environment
                        .notices()
                        .accept("The folders of " + lease.table() + " stay reserved for a minute. " + e.getMessage());
            }
        }
    }

    private void renewUntilClosed() {
        try {
            while (!closed.await(RENEWAL.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    renew();
                } catch (SeracException e) {
                    // There are more tries before it lapses, and requireHeld reports the failure.
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whoever adds a lease removes those that have lapsed, so one that is still there was never passed over. */
    private synchronized void renew() {
        if (closed.getCount() > 0 && !lapsed) {
            lease = new Lease(
                    lease.id(), lease.deletes(), lease.table(), lease.folders(), environment.nowMs() + LIFE.toMillis());
            lapsed = !directory.renewLease(lease);
        }
    }

    private static CommitConflictException refusal(Lease other) {
        return new CommitConflictException((other.deletes()
                        ? "Files of " + other.table() + " are being deleted in "
                        : "The table " + other.table() + " is taking in files from ")
                + other.folders().get(0) + ". Run it again when that is done, or a minute after it was killed.");
    }
}
