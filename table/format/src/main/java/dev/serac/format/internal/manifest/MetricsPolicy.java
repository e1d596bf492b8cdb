package dev.serac.format.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.MetricsMode;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns a new file's column statistics into the metrics that the table wants kept. */
public final class MetricsPolicy {
    private final List<FieldPath> leaves;
    private final Map<Integer, MetricsMode> modes = new HashMap<>();

    /** @param fields the file's fields, which may include reserved ones */
    public MetricsPolicy(List<Field> fields, Map<String, String> properties, SortOrder order) {
        this.leaves = FieldPath.all(fields).stream()
                .filter(path -> !path.leaf().type().isNested())
                .toList();
        Optional<MetricsMode> stated = TableProperties.METRICS_DEFAULT.find(properties);
        int inferred = TableProperties.METRICS_MAX_COLUMNS.in(properties);
        for (FieldPath path : leaves.stream()
                .sorted(Comparator.comparingInt(path -> path.fields().size()))
                .toList()) {
            int id = path.leaf().id();
            MetricsMode mode = stated.orElse(modes.size() < inferred ? MetricsMode.DEFAULT : MetricsMode.NONE);
            if (mode.boundLength() == 0 && order.fields().stream().anyMatch(key -> key.sourceId() == id)) {
                mode = MetricsMode.DEFAULT;
            }
            // Readers match position deletes to data files by the whole path in their bounds.
            modes.put(
                    id,
                    ReservedFields.isReserved(id)
                            ? MetricsMode.FULL
                            : TableProperties.METRICS_COLUMN
                                    .forColumn(path.dotted())
                                    .find(properties)
                                    .orElse(mode));
        }
    }

    public Metrics apply(Map<Integer, ColumnStats> statsById) {
        Map<Integer, Long> sizes = new TreeMap<>();
        Map<Integer, Long> values = new TreeMap<>();
        Map<Integer, Long> nulls = new TreeMap<>();
        Map<Integer, Long> nans = new TreeMap<>();
        Map<Integer, Bytes> lower = new TreeMap<>();
        Map<Integer, Bytes> upper = new TreeMap<>();
        for (FieldPath path : leaves) {
            int id = path.leaf().id();
            ColumnStats stats = statsById.get(id);
            MetricsMode mode = requireNonNull(modes.get(id));
            if (stats == null || !mode.counts()) {
                continue;
            }
            put(sizes, id, stats.size());
            if (path.isRepeated()) {
                continue;
            }
            put(values, id, stats.values());
            put(nulls, id, stats.nulls());
            put(nans, id, stats.nans());
            if (mode.boundLength() > 0 && stats.least() instanceof BoundingBox box) {
                lower.put(id, box.lowerBound());
                upper.put(id, box.upperBound());
            } else if (mode.boundLength() > 0
                    && stats.least() instanceof UUID least
                    && stats.greatest() instanceof UUID greatest) {
                List<UUID> bounds = boundsInBothOrders(least, greatest);
                if (!bounds.isEmpty()) {
                    lower.put(id, Bytes.wrap(ValueBytes.encode(bounds.get(0))));
                    upper.put(id, Bytes.wrap(ValueBytes.encode(bounds.get(1))));
                }
            } else if (mode.boundLength() > 0) {
                MetricsMode cut = path.leaf().type().kind() == Type.Kind.FIXED ? MetricsMode.FULL : mode;
                put(lower, id, bound(stats.least(), -0.0, cut::lowerBound));
                put(upper, id, bound(stats.greatest(), 0.0, cut::upperBound));
            }
        }
        return new Metrics(
                SortedIdMap.of(sizes),
                SortedIdMap.of(values),
                SortedIdMap.of(nulls),
                SortedIdMap.of(nans),
                SortedIdMap.of(lower),
                SortedIdMap.of(upper));
    }

    /** Apache Iceberg orders each half of a UUID as a signed number, and others order bytes. There may be no bounds that suit both. */
    private static List<UUID> boundsInBothOrders(UUID least, UUID greatest) {
        long low = least.getMostSignificantBits();
        long high = greatest.getMostSignificantBits();
        if (low == high && (least.getLeastSignificantBits() < 0) == (greatest.getLeastSignificantBits() < 0)) {
            return List.of(least, greatest);
        }
        boolean oneSign = LongStream.of(low - 1, high, high + 1).allMatch(half -> (half < 0) == (low < 0));
        return oneSign ? List.of(new UUID(low - 1, 0), new UUID(high + 1, 0)) : List.of();
    }

    /** Writers do not tell the two zeros apart, so a zero is widened to the outer one. */
    private static @Nullable Bytes bound(
            @Nullable Object value, double outerZero, Function<Object, @Nullable Object> cut) {
        if (value == null || Values.isNaN(value)) {
            return null;
        }
        Object bound = cut.apply(value);
        if (bound instanceof Double wide && wide == 0) {
            bound = outerZero;
        }
        if (bound instanceof Float narrow && narrow == 0) {
            bound = (float) outerZero;
        }
        return bound == null ? null : Bytes.wrap(ValueBytes.encode(bound));
    }

    private static <V> void put(Map<Integer, V> map, int id, @Nullable V value) {
        if (value != null) {
            map.put(id, value);
        }
    }
}
