package dev.serac.spark.internal.isolated;

import dev.serac.error.CancelledException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.spark.internal.bridge.AttemptFailure;
import dev.serac.tasks.internal.json.Wire;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * An executor's exception, from which the driver makes one of the same kind.
 *
 * @param code null unless it is a {@link SeracException}
 * @param location of a damaged file, whose problem is then the message
 */
record Failure(
        String type,
        @Nullable ErrorCode code,
        String message,
        @Nullable String location,
        String trace) {

    static Failure of(RuntimeException e) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        String message = String.valueOf(e.getMessage());
        ErrorCode code = e instanceof SeracException ours ? ours.code() : null;
        if (e instanceof DamagedFileException damage) {
            return new Failure(e.getClass().getName(), code, damage.problem(), damage.location(), trace.toString());
        }
        if (code == ErrorCode.UNABLE_TO_ACQUIRE_MEMORY) {
            message = "A task ran out of memory. Raise spark.executor.memoryOverhead, or lower spark.executor.cores.";
        } else if (e instanceof StorageException || e instanceof NotFoundException) {
            message += " This was on an executor.";
        }
        return new Failure(e.getClass().getName(), code, message, null, trace.toString());
    }

    /** Whatever made a job fail. */
    static RuntimeException ofJob(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof AttemptFailure ours) {
                return new Wire().<Failure>read(ours.failure()).revive();
            }
        }
        return new StorageException(
                "Spark could not run the tasks: "
                        + String.valueOf(failure.getMessage())
                                .lines()
                                .findFirst()
                                .orElse("")
                        + ". Its log says more. An executor that is lost again and again may need more spark.executor.memoryOverhead.",
                failure);
    }

    /** Whether another machine might not meet it. */
    boolean isOfTheMachine() {
        return type.equals(StorageException.class.getName()) || !type.startsWith("dev.serac.");
    }

    AttemptFailure forSpark() {
        return new AttemptFailure(message, new Wire().write(this));
    }

    RuntimeException revive() {
        Throwable origin = new IllegalStateException("On an executor: " + trace);
        if (location != null) {
            return new DamagedFileException(location, message, origin);
        }
        if (type.equals(CancelledException.class.getName())) {
            return new CancelledException();
        }
        try {
            if (type.startsWith("dev.serac.")) {
                Class<? extends RuntimeException> kind = Class.forName(type).asSubclass(RuntimeException.class);
                return code == null
                        ? kind.getConstructor(String.class, Throwable.class).newInstance(message, origin)
                        : kind.getConstructor(ErrorCode.class, String.class, Throwable.class)
                                .newInstance(code, message, origin);
            }
        } catch (ReflectiveOperationException e) {
            origin.addSuppressed(e);
        }
        return new IllegalStateException(type + ": " + message, origin);
    }
}
