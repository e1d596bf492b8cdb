package dev.serac.tasks.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A task whose result says which one it was.
 *
 * @param mayFail whether a failure is a result, and lets the other tasks go on
 */
public record NumberedTask<R>(int number, boolean mayFail, Task<R> work) implements Task<NumberedTask.Done<R>> {
    /** A result, or why there is none. */
    public record Done<R>(
            int number, @Nullable R result, @Nullable String failure) {
        public R require() {
            return requireNonNull(result, failure);
        }
    }

    public static <R> List<NumberedTask<R>> all(List<? extends Task<R>> tasks, boolean mayFail) {
        return IntStream.range(0, tasks.size())
                .mapToObj(i -> new NumberedTask<R>(i, mayFail, tasks.get(i)))
                .toList();
    }

    @Override
    public Done<R> run(Engine engine, Progress progress) {
        return run(engine, progress, failure -> false);
    }

    /** @param isWorthARetry the failures that are thrown in any case */
    public Done<R> run(Engine engine, Progress progress, Predicate<SeracException> isWorthARetry) {
        try {
            return new Done<>(number, work.run(engine, progress), null);
        } catch (SeracException e) {
            if (!mayFail || e instanceof CancelledException || isWorthARetry.test(e)) {
                throw e;
            }
            return new Done<>(number, null, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Optional<TableMetadata> writesFor() {
        return work.writesFor();
    }
}
