package dev.serac.engine.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.sql.ErrorSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.schema.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Lets DuckDB call a {@link RowFunction}. DuckDB cannot forget a function, so it has one for each signature, whose first argument says which
 * code is meant. That number cannot be guessed, so no session reaches another's code.
 */
final class RowFunctions {
    /** A function that any DuckDB of this process can call, until it is closed. */
    record Offer(String name, long number) implements AutoCloseable {
        String call(List<String> arguments) {
            return name + "(CAST(" + number + " AS BIGINT), " + String.join(", ", arguments) + ")";
        }

        @Override
        public void close() {
            OFFERED.remove(number);
        }
    }

    private record Signature(Type result, List<Type> parameters, boolean repeatable) {}

    private static final Map<Long, RowFunction> OFFERED = new ConcurrentHashMap<>();
    private static final Map<String, Signature> SIGNATURES = new ConcurrentHashMap<>();
    private static final Pattern NAME = Pattern.compile(Sql.JAVA_FUNCTION + "call_[a-z_]+");

    private RowFunctions() {}

    static Offer offer(RowFunction function) {
        String name = Stream.concat(Stream.of(function.result()), function.parameters().stream())
                .map(type -> type.toString().substring(0, 1))
                .collect(joining("", Sql.JAVA_FUNCTION + "call_", function.repeatable() ? "" : "_volatile"));
        SIGNATURES.putIfAbsent(name, new Signature(function.result(), function.parameters(), function.repeatable()));
        long number = ThreadLocalRandom.current().nextLong();
        OFFERED.put(number, function);
        return new Offer(name, number);
    }

    static @Nullable RowFunction offered(long number) {
        return OFFERED.get(number);
    }

    /** Registers the functions that a statement names, and adds them to those that its DuckDB has. */
    static void register(Connection connection, String sql, Set<String> registered) throws SQLException {
        for (Matcher names = NAME.matcher(sql); names.find(); ) {
            Signature signature = SIGNATURES.get(names.group());
            if (signature != null && registered.add(names.group())) {
                var function = DuckDBFunctions.scalarFunction()
                        .withName(names.group())
                        .withParameter(DuckDBColumnType.BIGINT)
                        .withReturnType(columnType(signature.result));
                for (Type parameter : signature.parameters) {
                    function.withParameter(columnType(parameter));
                }
                (signature.repeatable ? function : function.withVolatile())
                        .withVectorizedFunction(RowFunctions::apply)
                        .register(connection);
            }
        }
    }

    private static DuckDBColumnType columnType(Type type) {
        return DuckDBColumnType.valueOf(Sql.type(type));
    }

    private static void apply(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        if (in.rowCount() == 0) {
            return;
        }
        RowFunction function = requireNonNull(OFFERED.get(in.vector(0).getLong(0)), "No such function");
        DuckDBReadableVector[] vectors =
                new DuckDBReadableVector[function.parameters().size()];
        Arrays.setAll(vectors, i -> in.vector(i + 1));
        try {
            for (long row = 0; row < in.rowCount(); row++) {
                @Nullable Object[] arguments = new Object[vectors.length];
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = vectors[i].isNull(row)
                            ? null
                            : read(vectors[i], row, function.parameters().get(i));
                }
                write(out, row, function.body().apply(arguments));
            }
        } catch (InvalidInputException e) {
            // Only the message gets through DuckDB.
            throw new InvalidInputException(ErrorSql.MARK + e.code() + ":" + e.getMessage(), e);
        }
    }

    private static Object read(DuckDBReadableVector values, long row, Type type) {
        return switch (type.kind()) {
            case STRING -> values.getString(row);
            case LONG -> values.getLong(row);
            case DOUBLE -> values.getDouble(row);
            default -> values.getBoolean(row);
        };
    }

    private static void write(DuckDBWritableVector out, long row, @Nullable Object value) {
        if (value instanceof String text) {
            out.setString(row, text);
        } else if (value instanceof Long whole) {
            out.setLong(row, whole);
        } else if (value instanceof Double number) {
            out.setDouble(row, number);
        } else if (value instanceof Boolean truth) {
            out.setBoolean(row, truth);
        } else {
            out.setNull(row);
        }
    }
}
