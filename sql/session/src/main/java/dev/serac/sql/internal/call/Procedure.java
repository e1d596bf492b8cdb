package dev.serac.sql.internal.call;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A procedure with the arguments and result columns of Spark's of the same name.
 *
 * @param parameters in the order of positional arguments; a required field must be given
 * @param body gives rows of internal values
 */
record Procedure(
        String name,
        List<Field> parameters,
        List<Field> results,
        Function<CallArguments, Stream<List<@Nullable Object>>> body) {
    static final Field TABLE = Field.required("table", Types.STRING);
    static final Type TEXT_MAP = Types.map(Types.STRING, Types.STRING);

    static List<Field> columns(Type type, String... names) {
        return Stream.of(names).map(name -> Field.optional(name, type)).toList();
    }

    /** A result of one row. */
    static Stream<List<@Nullable Object>> row(@Nullable Object... values) {
        return Stream.of(Outcome.row(values));
    }
}
