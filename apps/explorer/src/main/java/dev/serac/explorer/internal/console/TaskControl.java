package dev.serac.explorer.internal.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.error.CancelledException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.tasks.internal.Progress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How far one piece of work has come, and the means to stop it. Thread-safe. */
public final class TaskControl {
    private final long start = System.nanoTime();
    private final Progress progress = new Progress(this::note);
    private final @Nullable Duration limit;
    private volatile Map<String, @Nullable Object> report = Map.of();

    private volatile @Nullable Long end;
    private volatile boolean cancelled;
    private volatile boolean overdue;

    /** @param limit null for work that may take as long as it needs */
    TaskControl(@Nullable Duration limit) {
        this.limit = limit;
    }

    public Progress progress() {
        return progress;
    }

    public Map<String, @Nullable Object> report() {
        return report;
    }

    public long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(requireNonNullElse(end, System.nanoTime()) - start);
    }

    public void cancel() {
        cancelled = true;
        progress.cancel();
    }

    private void note(String step, long done, long total) {
        report = Json.object("step", step, "done", done, "total", total);
    }

    /** Cancels again and again, since the engine misses a request that comes between two of its statements. */
    void tick() {
        if (limit != null && !cancelled && elapsedMillis() > limit.toMillis()) {
            overdue = true;
        }
        if (cancelled || overdue) {
            cancel();
        }
    }

    <T> T run(Function<TaskControl, T> work) {
        try {
            return work.apply(this);
        } catch (CancelledException e) {
            throw overdue
                    ? new InvalidInputException(
                            e.code(),
                            "This was stopped at the explorer's limit of "
                                    + Amounts.count(requireNonNull(limit).toSeconds(), "second")
                                    + ". Narrow it, or run it with serac sql.")
                    : new HttpError(409, "CancelledException", "Cancelled.", e.code());
        } finally {
            end = System.nanoTime();
        }
    }
}
