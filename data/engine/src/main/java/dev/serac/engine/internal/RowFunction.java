package dev.serac.engine.internal;

import dev.serac.schema.Type;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Java code that a query calls for each row, from any thread. Its parameters and its result are booleans, longs, doubles or strings.
 *
 * @param repeatable whether equal arguments give equal results
 */
public record RowFunction(
        Type result, List<Type> parameters, boolean repeatable, Function<@Nullable Object[], @Nullable Object> body) {}
