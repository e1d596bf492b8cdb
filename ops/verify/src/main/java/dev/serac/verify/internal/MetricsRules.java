package dev.serac.verify.internal;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Compares the counts and bounds of an entry with those of its file's rows. A bound may be wider than it need be. */
final class MetricsRules {
    private MetricsRules() {}

    /** Reports the first column for each rule. */
    static void check(ContentFile entry, List<Field> columns, FileSummary summary, BiConsumer<Rule, String> fault) {
        Map<Rule, String> problems = new EnumMap<>(Rule.class);
        for (FieldPath path : EntryRules.singleValued(columns)) {
            ColumnStats actual = summary.statistics().get(path.leaf().id());
            if (actual != null) {
                String column = "the column '" + path.dotted() + "' has ";
                wrongCount(entry.metrics(), path, actual)
                        .ifPresent(problem -> problems.putIfAbsent(Rule.COLUMN_COUNTS, column + problem));
                outlier(entry.metrics(), path.leaf(), actual)
                        .ifPresent(value -> problems.putIfAbsent(Rule.COLUMN_BOUNDS, column + value));
            }
        }
        problems.forEach(fault);
    }

    /** Within a struct, writers differ on whether a null struct gives its fields a value. */
    private static Optional<String> wrongCount(Metrics metrics, FieldPath path, ColumnStats actual) {
        int id = path.leaf().id();
        return differs("NaNs", actual.nans(), metrics.nanCounts().get(id))
                .or(() -> path.fields().size() > 1
                        ? Optional.empty()
                        : differs(
                                        "values",
                                        actual.values(),
                                        metrics.valueCounts().get(id))
                                .or(() -> differs(
                                        "nulls",
                                        actual.nulls(),
                                        metrics.nullCounts().get(id))));
    }

    private static Optional<String> differs(String what, @Nullable Long actual, @Nullable Long recorded) {
        return actual == null || recorded == null || actual.equals(recorded)
                ? Optional.empty()
                : Optional.of(actual + " " + what + ", and is recorded with " + recorded);
    }

    private static Optional<String> outlier(Metrics metrics, Field field, ColumnStats actual) {
        Type type = field.type();
        if (actual.least() instanceof BoundingBox box) {
            return metrics.range(field).lower() instanceof BoundingBox recorded
                            && type.kind() == Type.Kind.GEOMETRY
                            && (box.west() < recorded.west()
                                    || box.east() > recorded.east()
                                    || box.south() < recorded.south()
                                    || box.north() > recorded.north())
                    ? Optional.of("a shape outside its recorded box")
                    : Optional.empty();
        }
        // Writers order UUIDs in two ways, and the range is what holds for both.
        ValueRange range = type.kind() == Type.Kind.UUID
                ? metrics.range(field)
                : new ValueRange(
                        false, false, true, bound(metrics.lowerBounds(), field), bound(metrics.upperBounds(), field));
        return beyond(type, actual.least(), range.lower(), -1)
                .or(() -> beyond(type, actual.greatest(), range.upper(), 1));
    }

    private static @Nullable Object bound(SortedIdMap<Bytes> bounds, Field field) {
        Bytes bytes = bounds.get(field.id());
        return bytes == null ? null : ValueBytes.decode(field.type(), bytes.array());
    }

    private static Optional<String> beyond(Type type, @Nullable Object value, @Nullable Object bound, int side) {
        return value == null || bound == null || Values.isNaN(bound) || Values.compareBounds(value, bound) * side <= 0
                ? Optional.empty()
                : Optional.of("the value " + Violation.text(type, value)
                        + (side < 0 ? ", below its lower bound " : ", above its upper bound ")
                        + Violation.text(type, bound));
    }
}
