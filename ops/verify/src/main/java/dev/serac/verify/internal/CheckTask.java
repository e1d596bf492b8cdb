package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.List;
import java.util.function.Consumer;

/** A task of the verifier. None needs the native engine. */
interface CheckTask<R> extends Task<R> {
    /** What runs checks, and hands over their results on the calling thread. */
    interface Runner {
        <R> void run(List<? extends CheckTask<R>> checks, Consumer<R> results);
    }

    R run(Storage storage, Environment environment, Progress progress);

    @Override
    default R run(Engine engine, Progress progress) {
        return run(engine.storage(), engine.environment(), progress);
    }
}
