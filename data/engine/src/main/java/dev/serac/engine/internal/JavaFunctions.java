package dev.serac.engine.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.format.internal.schema.Murmur3;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.rows.internal.file.ShapeExtent;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/** The SQL functions that are written in Java: the bucket transform's hash, and tests of shapes against a box. Functions cannot take blobs, so bytes come as hex. */
final class JavaFunctions {
    private interface Hash {
        int of(DuckDBReadableVector values, long row);
    }

    private JavaFunctions() {}

    static void register(Connection connection) throws SQLException {
        registerBoxTest(connection, Types.GEOMETRY);
        registerBoxTest(connection, Types.GEOGRAPHY);
        register(connection, "long", DuckDBColumnType.BIGINT, (values, row) -> Murmur3.hash(values.getLong(row)));
        register(
                connection,
                "text",
                DuckDBColumnType.VARCHAR,
                (values, row) -> Murmur3.hash(values.getString(row).getBytes(UTF_8)));
        register(
                connection,
                "hex",
                DuckDBColumnType.VARCHAR,
                (values, row) ->
                        Murmur3.hash(Bytes.fromHex(values.getString(row)).array()));
        register(
                connection,
                "unscaled",
                DuckDBColumnType.HUGEINT,
                (values, row) -> Murmur3.hash(values.getHugeInt(row).toByteArray()));
    }

    private static void register(Connection connection, String name, DuckDBColumnType parameter, Hash hash)
            throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(TransformSql.HASH_FUNCTION + name)
                .withParameter(parameter)
                .withReturnType(DuckDBColumnType.INTEGER)
                .withVectorizedFunction((in, out) -> {
                    DuckDBReadableVector values = in.vector(0);
                    for (long row = 0; row < in.rowCount(); row++) {
                        if (values.isNull(row)) {
                            out.setNull(row);
                        } else {
                            out.setInt(row, hash.of(values, row));
                        }
                    }
                })
                .register(connection);
    }

    private static void registerBoxTest(Connection connection, Type type) throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(FilterSql.boxFunction(type.kind()))
                .withParameters(
                        DuckDBColumnType.VARCHAR,
                        DuckDBColumnType.DOUBLE,
                        DuckDBColumnType.DOUBLE,
                        DuckDBColumnType.DOUBLE,
                        DuckDBColumnType.DOUBLE)
                .withReturnType(DuckDBColumnType.BOOLEAN)
                .withVectorizedFunction((in, out) -> {
                    List<DuckDBReadableVector> arguments = LongStream.range(0, in.columnCount())
                            .mapToObj(in::vector)
                            .toList();
                    in.stream().forEach(row -> {
                        if (arguments.stream().anyMatch(argument -> argument.isNull(row))) {
                            out.setNull(row);
                            return;
                        }
                        BoundingBox box = new BoundingBox(
                                arguments.get(1).getDouble(row),
                                arguments.get(2).getDouble(row),
                                arguments.get(3).getDouble(row),
                                arguments.get(4).getDouble(row));
                        out.setBoolean(
                                row,
                                new ShapeExtent(type)
                                        .add(Bytes.fromHex(arguments.get(0).getString(row)))
                                        .mightIntersect(box));
                    });
                })
                .register(connection);
    }
}
