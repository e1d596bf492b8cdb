package dev.serac.spark.internal.isolated;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt gives back: a result or a failure.
 *
 * @param attempt its name in the {@link AttemptFileLog}
 * @param progress the units that it got done
 */
record AttemptResult(
        String attempt, @Nullable Object result, @Nullable Failure failure, long progress, List<String> notices) {}
