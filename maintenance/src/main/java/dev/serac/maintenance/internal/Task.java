package dev.serac.maintenance.internal;

import dev.serac.engine.internal.Engine;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One piece of a procedure's work: a plain value that carries no credentials and never commits, so that it can run on a
 * thread or on another machine.
 */
public interface Task<R> {
    R run(Engine engine, Progress progress);

    /** All of the task as a JSON tree, from which its class can make it again. */
    Map<String, @Nullable Object> toJson();
}
