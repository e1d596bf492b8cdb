package dev.serac.engine.internal;

import dev.serac.engine.internal.sql.FunctionTrait;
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
        Type result,
        List<Type> parameters,
        boolean repeatable,
        @Nullable FunctionTrait trait,
        Function<@Nullable Object[], @Nullable Object> body) {
    /** The function that a call with this first argument runs. */
    public static @Nullable RowFunction calledWith(long number) {
        return RowFunctions.offered(number);
    }
}
