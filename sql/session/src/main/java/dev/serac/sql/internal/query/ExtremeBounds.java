package dev.serac.sql.internal.query;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.learn.Totals;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the bounds of a scan's files tell of a column's minimum or maximum. A file's near bound is the one on the side that is looked
 * for.
 */
final class ExtremeBounds {
    private static final Set<Type.Kind> NEVER_CUT =
            Set.of(Type.Kind.BOOLEAN, Type.Kind.INT, Type.Kind.LONG, Type.Kind.DECIMAL, Type.Kind.DATE);

    private final Totals.Extreme extreme;
    private final Field field;
    private final KnownRows known;
    /** The answer is this value or beyond it. */
    private final @Nullable Object reached;

    ExtremeBounds(Totals.Extreme extreme, KnownRows known, List<ScanTask> tasks) {
        this.extreme = extreme;
        this.field = extreme.field();
        this.known = known;
        this.reached = best(tasks.stream()
                .filter(this::givesAValue)
                .map(task -> exactValue(task) != null ? exactValue(task) : far(rangeOf(task))));
    }

    /** Whether the answer can do without reading a file. */
    boolean spares(ScanTask task) {
        ValueRange range = rangeOf(task);
        Object near = near(range);
        return !range.nans()
                && (!range.others()
                        || exactValue(task) != null
                        || (near != null && reached != null && order().compare(near, reached) < 0));
    }

    /** The answer among files that are spared; null when they have no part in it. */
    @Nullable
    Object among(List<ScanTask> spared) {
        return best(spared.stream().map(this::exactValue));
    }

    private @Nullable Object exactValue(ScanTask task) {
        ValueRange range = rangeOf(task);
        Object near = near(range);
        return near != null && givesAValue(task) && isExact(near, range, task.file()) ? near : null;
    }

    /** The spec asks only that bounds enclose the values, so they count as values only where writers are known to give those. */
    private boolean isExact(Object bound, ValueRange range, ContentFile file) {
        Type type = field.type();
        boolean parquet = file.format() == FileFormat.PARQUET;
        if (Values.isFloating(type)) {
            // A bound of zero stands for either sign.
            return parquet && ((Number) bound).doubleValue() != 0;
        }
        if (bound.equals(far(range))) {
            return !isRoundTime(bound);
        }
        boolean time = Values.isTimestamp(type) || type.kind() == Type.Kind.TIME;
        return parquet && (NEVER_CUT.contains(type.kind()) || (time && !isRoundTime(bound)));
    }

    /** Some writers keep only milliseconds, or microseconds of nanoseconds, and may fill an upper bound up with nines. */
    private boolean isRoundTime(Object bound) {
        boolean time = Values.isTimestamp(field.type()) || field.type().kind() == Type.Kind.TIME;
        return time && Math.floorMod((Long) bound + 1, 1000) <= 1;
    }

    /** Whether the scan is sure to take from a file a value within its bounds, and no NaN. */
    private boolean givesAValue(ScanTask task) {
        Long nulls = task.file().metrics().nullCounts().get(field.id());
        return nulls != null
                && nulls < task.file().recordCount()
                && !rangeOf(task).nans()
                && known.takesAll(task);
    }

    /** Other types have no bounds, or an order that writers disagree on. */
    private ValueRange rangeOf(ScanTask task) {
        Type type = field.type();
        boolean ordered = Transforms.accepts(Transform.IDENTITY, type)
                && type.kind() != Type.Kind.UUID
                && type.kind() != Type.Kind.UNKNOWN;
        return ordered ? task.file().metrics().range(field) : new ValueRange(true, true, true, null, null);
    }

    private @Nullable Object near(ValueRange range) {
        return extreme.greatest() ? range.upper() : range.lower();
    }

    private @Nullable Object far(ValueRange range) {
        return extreme.greatest() ? range.lower() : range.upper();
    }

    private @Nullable Object best(Stream<@Nullable Object> values) {
        return values.filter(Objects::nonNull).max(order()).orElse(null);
    }

    /** The better of two values is the greater. */
    private Comparator<Object> order() {
        Comparator<Object> ascending = Values::compare;
        return extreme.greatest() ? ascending : ascending.reversed();
    }
}
