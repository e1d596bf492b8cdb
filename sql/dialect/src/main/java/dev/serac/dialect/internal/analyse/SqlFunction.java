package dev.serac.dialect.internal.analyse;

import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of CREATE FUNCTION ... RETURN.
 *
 * @param name in lower case
 * @param returned the type of its value, or a struct of the columns of its rows. Null until it is inferred.
 * @param value what a scalar function gives, and {@code rows} what a table function does
 */
public record SqlFunction(
        Position at,
        String name,
        List<Input> inputs,
        @Nullable DataType returned,
        @Nullable Expression value,
        @Nullable Query rows) {
    public record Input(
            String name, DataType type, @Nullable Expression byDefault) {}
}
