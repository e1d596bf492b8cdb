package dev.serac.engine.internal;

import dev.serac.engine.internal.sql.StreamedValueSql;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one batch of a {@link StreamedRelation} to the query that reads it. */
final class StreamedRowCopier {
    private final Workspace workspace;
    private final String sql;
    private final List<Type.Kind> carriers;
    // Not a chunked result, which ends in silence when its query fails.
    private final ResultSet result;
    private boolean ended;

    StreamedRowCopier(StreamedRelation.Batch batch, List<Field> columns) {
        this.workspace = batch.workspace();
        this.sql = StreamedValueSql.sent(columns, batch.query());
        this.carriers = columns.stream()
                .map(column -> StreamedValueSql.carrier(column.type()).kind())
                .toList();
        try {
            this.result = workspace.prepare(sql).executeQuery();
        } catch (SQLException e) {
            throw workspace.failure(e, sql);
        }
    }

    /** Gives the number of rows, which is 0 only at the end. */
    long copy(List<Integer> outputs, DuckDBDataChunkWriter out) {
        int[] sources = outputs.stream().mapToInt(Integer::intValue).toArray();
        int capacity = (int) out.capacity();
        DuckDBWritableVector[] vectors =
                IntStream.range(0, sources.length).mapToObj(out::vector).toArray(DuckDBWritableVector[]::new);
        // Text goes over in one call for each column.
        @Nullable String[][] texts = new String[sources.length][];
        int rows = 0;
        try {
            for (; rows < capacity && advance(); rows++) {
                for (int i = 0; i < sources.length; i++) {
                    if (sources[i] < 0) {
                        vectors[i].setBoolean(rows, true);
                    } else if (carriers.get(sources[i]) == Type.Kind.STRING) {
                        texts[i] = rows == 0 ? new String[capacity] : texts[i];
                        texts[i][rows] = result.getString(sources[i] + 1);
                    } else {
                        copy(sources[i], vectors[i], rows);
                    }
                }
            }
        } catch (SQLException e) {
            throw workspace.failure(e, sql);
        }
        for (int i = 0; i < sources.length; i++) {
            if (texts[i] != null) {
                vectors[i].setStrings(0, Arrays.copyOf(texts[i], rows));
            }
        }
        return rows;
    }

    private boolean advance() throws SQLException {
        ended = ended || !result.next();
        return !ended;
    }

    private void copy(int source, DuckDBWritableVector vector, int row) throws SQLException {
        int column = source + 1;
        switch (carriers.get(source)) {
            case BOOLEAN -> vector.setBoolean(row, result.getBoolean(column));
            case INT -> vector.setInt(row, result.getInt(column));
            case LONG -> vector.setLong(row, result.getLong(column));
            case FLOAT -> vector.setFloat(row, result.getFloat(column));
            case DOUBLE -> vector.setDouble(row, result.getDouble(column));
            default -> vector.setBigDecimal(row, result.getBigDecimal(column));
        }
        if (result.wasNull()) {
            vector.setNull(row);
        }
    }
}
