package dev.serac.jdbc.internal;

import dev.serac.core.internal.Environment;
import dev.serac.error.CancelledException;
import dev.serac.tasks.internal.Progress;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One execution of a statement and the reading of its rows, which a time-out or another thread may stop. */
final class StatementRun implements AutoCloseable {
    /** A call that may block. */
    interface Step<T> {
        T take() throws SQLException;
    }

    private static final long WATCH_MILLIS = 50;
    private static final ScheduledThreadPoolExecutor WATCHER = watcher();

    private final Progress progress = Progress.silent();
    private final int timeoutSeconds;
    private @Nullable ScheduledFuture<?> watch;
    private boolean ended;
    private volatile long waitingSince;
    private volatile boolean waiting;
    private volatile boolean cancelled;
    private volatile boolean timedOut;

    /** @param timeoutSeconds for each call that waits, so a slow reader does not use it up; 0 for none */
    StatementRun(int timeoutSeconds) {
        this.timeoutSeconds = timeoutSeconds;
        if (timeoutSeconds > 0) {
            startWatching();
        }
    }

    Progress progress() {
        return progress;
    }

    <T> T waitFor(Step<T> step) throws SQLException {
        if (timeoutSeconds > 0) {
            waitingSince = System.nanoTime();
        }
        waiting = true;
        try {
            return step.take();
        } catch (RuntimeException e) {
            throw explained(SqlStates.of(e));
        } catch (SQLException e) {
            throw explained(e);
        } finally {
            waiting = false;
        }
    }

    void cancel() {
        cancelled = true;
        progress.cancel();
        if (waiting) {
            startWatching();
        }
    }

    @Override
    public synchronized void close() {
        ended = true;
        if (watch != null) {
            watch.cancel(false);
        }
    }

    private SQLException explained(SQLException error) {
        return timedOut && error.getCause() instanceof CancelledException
                ? new SQLTimeoutException(
                        "The statement was stopped at its time-out of " + timeoutSeconds + " s.",
                        "HYT00",
                        error.getCause())
                : error;
    }

    private synchronized void startWatching() {
        if (watch == null && !ended) {
            watch = WATCHER.scheduleWithFixedDelay(this::check, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** The engine misses a cancel that comes just as a query starts, so it is told until it stops. */
    private void check() {
        if (waiting) {
            if (!cancelled
                    && timeoutSeconds > 0
                    && System.nanoTime() - waitingSince > TimeUnit.SECONDS.toNanos(timeoutSeconds)) {
                timedOut = true;
                cancelled = true;
            }
            if (cancelled) {
                progress.cancel();
            }
        }
    }

    private static ScheduledThreadPoolExecutor watcher() {
        ScheduledThreadPoolExecutor executor =
                new ScheduledThreadPoolExecutor(1, Environment.daemons("serac-time-outs"));
        executor.setRemoveOnCancelPolicy(true);
        executor.setKeepAliveTime(1, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }
}
