package dev.serac.engine.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.format.internal.schema.Murmur3;
import dev.serac.format.internal.value.Bytes;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/** The bucket transform's hash as SQL functions. Functions cannot take blobs, so bytes come as hex. */
final class HashFunctions {
    private interface Hash {
        int of(DuckDBReadableVector values, long row);
    }

    private HashFunctions() {}

    static void register(Connection connection) throws SQLException {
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
}
