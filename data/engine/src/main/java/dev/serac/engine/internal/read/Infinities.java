package dev.serac.engine.internal.read;

import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the dates and timestamps that DuckDB takes for infinities: the greatest number of their types, and its negative. */
public final class Infinities {
    private Infinities() {}

    public static Optional<FieldPath> firstIn(List<Field> columns, Map<Integer, ColumnStats> statistics) {
        return FieldPath.all(columns).stream()
                .filter(path -> path.leaf().type().kind() == Type.Kind.DATE
                        || Values.isTimestamp(path.leaf().type()))
                .filter(path -> {
                    ColumnStats stats = statistics.get(path.leaf().id());
                    return stats != null && (isInfinite(stats.least()) || isInfinite(stats.greatest()));
                })
                .findFirst();
    }

    private static boolean isInfinite(@Nullable Object value) {
        return (value instanceof Integer days && Math.abs(days) == Integer.MAX_VALUE)
                || (value instanceof Long ticks && Math.abs(ticks) == Long.MAX_VALUE);
    }
}
