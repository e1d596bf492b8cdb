package dev.serac.tasks.internal;

import dev.serac.engine.internal.Workspace;
import dev.serac.error.CancelledException;
import java.util.Collections;
import java.util.Set;

/** How far one piece of long work has come, and the means to stop it. Thread-safe. */
public final class Progress {
    /** Shows progress. It is called from any thread. */
    public interface Listener {
        /** @param total 0 when unknown */
        void update(String step, long done, long total);
    }

    private final Listener listener;
    private final Set<Workspace> workspaces = Collections.newSetFromMap(new java.util.WeakHashMap<>());
    private String step = "";
    private long done;
    private long total;
    private boolean tracksQueries;
    private volatile boolean cancelled;

    public Progress(Listener listener) {
        this.listener = listener;
    }

    public static Progress silent() {
        return new Progress((step, done, total) -> {});
    }

    public synchronized void start(String newStep, long units) {
        step = newStep;
        total = units;
        done = 0;
        advance(0);
    }

    public synchronized void advance(long units) {
        done += units;
        listener.update(step, done, total);
    }

    public synchronized String step() {
        return step;
    }

    /** Makes a workspace stop when this is cancelled. */
    public synchronized Workspace watching(Workspace workspace) {
        workspaces.add(workspace);
        if (tracksQueries) {
            workspace.track();
        }
        if (cancelled) {
            workspace.cancel();
        }
        return workspace;
    }

    /** Makes the workspaces that come later count how far their queries are. */
    public synchronized void trackQueries() {
        tracksQueries = true;
    }

    /** How far the engine is with its query; 0 when unknown. */
    public synchronized int queryPercent() {
        return workspaces.stream().mapToInt(Workspace::percentDone).max().orElse(0);
    }

    public synchronized void cancel() {
        cancelled = true;
        workspaces.forEach(Workspace::cancel);
    }

    public void checkNotCancelled() {
        if (cancelled) {
            throw new CancelledException();
        }
    }
}
