package dev.serac.sql.internal;

import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gives.
 *
 * @param columns none when it gives no rows
 * @param rows internal values
 * @param status a line for people on what was done; may be empty
 * @param changedRows how many were inserted, updated or deleted
 */
public record Outcome(List<Field> columns, Stream<List<@Nullable Object>> rows, String status, long changedRows)
        implements AutoCloseable {
    public Outcome(List<Field> columns, Stream<List<@Nullable Object>> rows, String status) {
        this(columns, rows, status, 0);
    }

    public static Outcome done(String status) {
        return changed(0, status);
    }

    public static Outcome changed(long rows, String status) {
        return new Outcome(List.of(), Stream.empty(), status, rows);
    }

    public static Outcome of(List<Field> columns, Stream<List<@Nullable Object>> rows) {
        return new Outcome(columns, rows, "");
    }

    /** Rows of text, under these column names. */
    public static Outcome ofText(Stream<List<@Nullable Object>> rows, String... names) {
        return of(
                Stream.of(names).map(name -> Field.optional(name, Types.STRING)).toList(), rows);
    }

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** A count with its noun, for a status. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    @Override
    public void close() {
        rows.close();
    }
}
