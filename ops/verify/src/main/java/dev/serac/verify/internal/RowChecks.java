package dev.serac.verify.internal;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.SortField;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that look at each row of a file. Entries that say the same share one watch. */
final class RowChecks {
    /** Keeps the first problem that its test finds. */
    static final class Watch {
        private final Rule rule;
        private final Function<List<?>, @Nullable String> test;
        private @Nullable String problem;

        private Watch(Rule rule, Function<List<?>, @Nullable String> test) {
            this.rule = rule;
            this.test = test;
        }

        Rule rule() {
            return rule;
        }

        Optional<String> problem() {
            return Optional.ofNullable(problem);
        }
    }

    private final TableMetadata table;
    private final List<Field> columns;
    private final Map<List<Object>, Watch> watches = new LinkedHashMap<>();

    /** @param columns those of the rows */
    RowChecks(TableMetadata table, List<Field> columns) {
        this.table = table;
        this.columns = columns;
    }

    List<Watch> of(ContentFile entry, PartitionLayout layout) {
        List<Watch> own = new ArrayList<>();
        if (entry.content() == FileContent.POSITION_DELETES) {
            if (columns.size() == ReservedFields.POSITION_DELETE.size()) {
                own.add(watch(
                        Rule.POSITIONS_IN_FILE,
                        "",
                        row -> row.get(0) != null && row.get(1) instanceof Long position && position >= 0
                                ? null
                                : "a delete has no path or no valid position"));
                own.add(watch(
                        Rule.POSITIONS_SORTED,
                        "",
                        ascending(
                                Function.identity(),
                                Collections.nCopies(2, order(false, true)),
                                "its deletes are not sorted by path and position")));
                Optional.ofNullable(entry.scope().referencedDataFile())
                        .ifPresent(target -> own.add(watch(
                                Rule.DELETE_SCOPE,
                                target,
                                row -> target.equals(row.get(0))
                                        ? null
                                        : "it is recorded for " + target + " alone, and has deletes for "
                                                + row.get(0))));
            }
            return own;
        }
        if (entry.isData()) {
            Set<Integer> required = alwaysRequired();
            if (!required.isEmpty()) {
                own.add(watch(Rule.REQUIRED_VALUES, "", row -> nullAmong(columns, row, required)));
            }
        }
        Partition partition = layout.promote(entry.partition());
        IntStream.range(0, layout.fields().size())
                .forEach(i -> partitionWatch(layout, i, partition).ifPresent(own::add));
        Optional.ofNullable(table.sortOrders().get(entry.layout().sortOrderId()))
                .flatMap(this::sortWatch)
                .ifPresent(own::add);
        return own;
    }

    void see(List<?> row) {
        for (Watch watch : watches.values()) {
            if (watch.problem == null) {
                watch.problem = watch.test.apply(row);
            }
        }
    }

    private Watch watch(Rule rule, Object claim, Function<List<?>, @Nullable String> test) {
        return watches.computeIfAbsent(List.of(rule, claim), first -> new Watch(rule, test));
    }

    /** A column that became required may still have nulls in rows that deletes hide. */
    private Set<Integer> alwaysRequired() {
        Map<Integer, Boolean> required = new HashMap<>();
        table.schemas()
                .values()
                .forEach(schema -> FieldPath.all(schema.columns())
                        .forEach(path ->
                                required.merge(path.leaf().id(), path.leaf().required(), Boolean::logicalAnd)));
        required.values().removeIf(always -> !always);
        return required.keySet();
    }

    private static @Nullable String nullAmong(List<Field> fields, List<?> values, Set<Integer> required) {
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            Object value = values.get(i);
            String problem = value == null
                    ? required.contains(field.id()) ? "the required field '" + field.name() + "' holds a null" : null
                    : field.type().isNested() ? nullWithin(field.type(), value, required) : null;
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    private static @Nullable String nullWithin(Type type, Object value, Set<Integer> required) {
        Stream<List<?>> parts = value instanceof Map<?, ?> map
                ? map.entrySet().stream().map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                : type.kind() == Type.Kind.LIST
                        ? ((List<?>) value).stream().map(Collections::singletonList)
                        : Stream.of((List<?>) value);
        return parts.map(part -> nullAmong(type.children(), part, required))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** An imported file may lack the column. Its partition then gives the value, and cannot be wrong. */
    private Optional<Watch> partitionWatch(PartitionLayout layout, int position, Partition partition) {
        PartitionField field = layout.spec().fields().get(position);
        Object recorded = partition.get(position);
        return source(field.sourceIds(), field.transform())
                .map(source -> watch(Rule.PARTITION_VALUES, List.of(partition, position), row -> {
                    Object value = source.apply(row);
                    return Objects.equals(value, recorded)
                            ? null
                            : "it is recorded with " + field.name() + "=" + Violation.text(layout, position, recorded)
                                    + ", and has a row of " + Violation.text(layout, position, value);
                }));
    }

    /** Writers disagree on the order of UUIDs, so keys from there on are left out. */
    private Optional<Watch> sortWatch(SortOrder order) {
        List<Function<List<?>, @Nullable Object>> keys = new ArrayList<>();
        List<Comparator<@Nullable Object>> orders = new ArrayList<>();
        for (SortField field : order.fields()) {
            Optional<Function<List<?>, @Nullable Object>> key = source(field.sourceIds(), field.transform());
            if (key.isEmpty()
                    || FieldPath.require(columns, field.sourceId())
                                    .leaf()
                                    .type()
                                    .kind()
                            == Type.Kind.UUID) {
                break;
            }
            keys.add(key.get());
            orders.add(order(!field.ascending(), field.nullsFirst()));
        }
        return keys.isEmpty()
                ? Optional.empty()
                : Optional.of(watch(
                        Rule.ROWS_SORTED,
                        order.id(),
                        ascending(
                                row -> keys.stream().map(key -> key.apply(row)).toList(),
                                orders,
                                "its rows are not in the sort order " + order.id())));
    }

    private Optional<Function<List<?>, @Nullable Object>> source(List<Integer> ids, Transform transform) {
        return FieldPath.find(columns, ids.get(0))
                .filter(path -> ids.size() == 1
                        && !path.isRepeated()
                        && !transform.equals(Transform.VOID)
                        && Transforms.accepts(transform, path.leaf().type()))
                .map(path -> row -> Transforms.apply(transform, path.leaf().type(), path.valueIn(columns, row)));
    }

    private static Comparator<@Nullable Object> order(boolean descending, boolean nullsFirst) {
        return (left, right) -> left == null || right == null
                ? Boolean.compare(left != null, right != null) * (nullsFirst ? 1 : -1)
                : Values.compare(left, right) * (descending ? -1 : 1);
    }

    private static Function<List<?>, @Nullable String> ascending(
            Function<List<?>, List<?>> keyOf, List<Comparator<@Nullable Object>> orders, String problem) {
        List<@Nullable Object> previous = new ArrayList<>();
        return row -> {
            List<?> key = keyOf.apply(row);
            int comparison = 0;
            for (int i = 0; comparison == 0 && i < previous.size(); i++) {
                comparison = orders.get(i).compare(previous.get(i), key.get(i));
            }
            previous.clear();
            previous.addAll(key);
            return comparison > 0 ? problem : null;
        };
    }
}
