package dev.serac.maintenance.internal.upkeep;

import dev.serac.engine.internal.Engine;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.List;

/** Deletes files as they are found, on this machine's threads. One that cannot be deleted does not hold up the others. */
public final class Deleter {
    private static final int FILES_IN_A_ROUND = 6400;

    private final Engine engine;
    private final Progress progress;
    private final int mostAtOnce;
    private final List<String> waiting = new ArrayList<>();
    private DeleteFailures failures = DeleteFailures.NONE;

    public Deleter(Engine engine, Progress progress, int mostAtOnce) {
        this.engine = engine;
        this.progress = progress;
        this.mostAtOnce = mostAtOnce;
    }

    public void add(String location) {
        waiting.add(location);
        if (waiting.size() >= FILES_IN_A_ROUND) {
            flush();
        }
    }

    public DeleteFailures finish() {
        flush();
        return failures;
    }

    private void flush() {
        failures = failures.plus(DeleteFilesTask.deleteAll(new LocalTaskRunner(engine), waiting, mostAtOnce, progress));
        waiting.clear();
    }
}
