package dev.serac.cli.internal.output;

import dev.serac.tasks.internal.Progress;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows how far a statement has come, and for how long it has run, while standard error is a terminal. */
public final class ProgressLine implements AutoCloseable {
    private static final long TICK_MILLIS = 100;
    private static final int QUIET_TICKS = 5;

    private final Terminal terminal;
    private final Progress progress = new Progress(this::note);
    private final long start = System.nanoTime();
    private final @Nullable Timer timer;
    private volatile String step = "";
    private volatile boolean stopping;
    private boolean ended;

    public ProgressLine(Terminal terminal) {
        this.terminal = terminal;
        this.timer = terminal.canShowProgress() ? new Timer("serac-progress", true) : null;
        if (timer != null) {
            progress.trackQueries();
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            tick();
                        }
                    },
                    QUIET_TICKS * TICK_MILLIS,
                    TICK_MILLIS);
        }
    }

    public Progress progress() {
        return progress;
    }

    public void cancel() {
        stopping = true;
        progress.cancel();
    }

    private void note(String name, long done, long total) {
        step = name + (total > 0 ? " " + 100 * done / total + "%" : "");
    }

    private synchronized void tick() {
        if (ended) {
            return;
        }
        // The engine misses a cancel that comes just as a query starts.
        if (stopping) {
            progress.cancel();
        }
        int percent = progress.queryPercent();
        String doing =
                stopping ? "Stopping" : !step.isEmpty() ? step : percent > 0 ? "Running " + percent + "%" : "Running";
        terminal.showProgress(doing + ", " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s"
                + (stopping ? "" : ". Ctrl-C cancels."));
    }

    @Override
    public synchronized void close() {
        ended = true;
        if (timer != null) {
            timer.cancel();
        }
        terminal.clearProgress();
    }
}
