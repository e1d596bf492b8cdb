package dev.serac.tasks.internal;

import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.json.Wire;
import java.util.Optional;

/**
 * One piece of a procedure's work: a plain value that carries no credentials and never commits, so that it can run on a
 * thread or on another machine. {@link Wire} says what it and its result may hold. It may be run more than once.
 */
public interface Task<R> {
    R run(Engine engine, Progress progress);

    /** The table that it writes files for, each under a name that is new on every run. Empty when it writes none. */
    default Optional<TableMetadata> writesFor() {
        return Optional.empty();
    }
}
