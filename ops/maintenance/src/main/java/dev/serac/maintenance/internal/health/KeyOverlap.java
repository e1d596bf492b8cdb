package dev.serac.maintenance.internal.health;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metrics.MetricsMode;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.SortField;
import dev.serac.schema.Transform;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Measures how far the files of a partition overlap on the table's first sort key. Files that only share an end do not overlap. */
final class KeyOverlap {
    /**
     * @param depth the most files that one key lies in
     * @param files those from the first to the last place that is too deep, with all that they overlap
     */
    record Measured(int depth, List<ScanTask> files) {}

    private record Span(ScanTask task, Object lower, Object upper) {}

    private final Field source;
    private final Transform transform;
    private final int trustedLength;

    private KeyOverlap(Field source, Transform transform, int trustedLength) {
        this.source = source;
        this.transform = transform;
        this.trustedLength = trustedLength;
    }

    /** Null when the table is unsorted, or the bounds of the column say nothing of its key. */
    static @Nullable KeyOverlap of(TableMetadata table) {
        List<SortField> keys = table.layout(table.spec().id()).isWritable()
                ? WriteSpec.forData(table).sortKeys()
                : List.of();
        if (keys.isEmpty()
                || List.of(Transforms.Kind.BUCKET, Transforms.Kind.VOID)
                        .contains(Transforms.kindOf(keys.get(0).transform()))) {
            return null;
        }
        return FieldPath.find(table.schema().columns(), keys.get(0).sourceId())
                .map(path -> {
                    int length = TableProperties.METRICS_COLUMN
                            .forColumn(path.dotted())
                            .find(table.properties())
                            .orElse(table.get(TableProperties.METRICS_DEFAULT))
                            .boundLength();
                    return new KeyOverlap(
                            path.leaf(),
                            keys.get(0).transform(),
                            (length == 0 ? MetricsMode.DEFAULT.boundLength() : length) - 1);
                })
                .orElse(null);
    }

    int fieldId() {
        return source.id();
    }

    Measured measure(List<ScanTask> partition, long allowedDepth) {
        List<Span> spans = new ArrayList<>();
        for (ScanTask task : partition) {
            ValueRange range = task.file().metrics().range(source);
            if (range.lower() != null && range.upper() != null) {
                spans.add(new Span(task, keyOf(range.lower()), keyOf(range.upper())));
            }
        }
        spans.sort(Comparator.comparing(Span::lower, Values::compare).thenComparing(Span::upper, Values::compare));
        PriorityQueue<Object> open = new PriorityQueue<>(Values::compare);
        int depth = 0;
        int runStart = 0;
        int first = -1;
        int end = 0;
        boolean runIsDeep = false;
        for (int i = 0; i < spans.size(); i++) {
            while (!open.isEmpty() && Values.compare(open.peek(), spans.get(i).lower) <= 0) {
                open.remove();
            }
            if (open.isEmpty()) {
                runStart = i;
                runIsDeep = false;
            }
            open.add(spans.get(i).upper);
            depth = Math.max(depth, open.size());
            runIsDeep |= open.size() > allowedDepth;
            if (runIsDeep) {
                first = first < 0 ? runStart : first;
                end = i + 1;
            }
        }
        return new Measured(
                depth,
                spans.subList(Math.max(0, first), end).stream().map(Span::task).toList());
    }

    /** The end of a cut upper bound was raised, which would make sorted files seem to overlap. So would the widened bounds of UUIDs. */
    private Object keyOf(Object bound) {
        Object key = requireNonNull(Transforms.apply(transform, source.type(), bound));
        if (key instanceof String text) {
            return Values.prefix(text, trustedLength);
        }
        if (key instanceof UUID id) {
            return new UUID(id.getMostSignificantBits(), 0);
        }
        return key instanceof Bytes bytes ? bytes.prefix(trustedLength) : key;
    }
}
