package dev.serac.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.TransformCondition;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The model knows values only by their places in lists that are in ascending order, and so shares no comparison with the product. */
class FileFilterPropertyTest {
    private static final String LONG = "abcdefghijklmno";
    private static final String TOP = Character.toString(Character.MAX_CODE_POINT);
    private static final List<Object> INTS = List.of(
            Integer.MIN_VALUE,
            Integer.MIN_VALUE + 1,
            -366,
            -365,
            -32,
            -11,
            -10,
            -1,
            0,
            1,
            9,
            10,
            31,
            365,
            Integer.MAX_VALUE - 1,
            Integer.MAX_VALUE);
    private static final List<Object> TICKS = List.of(
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            -86_400_000_000_001L,
            -86_400_000_000L,
            -3_600_000_001L,
            -3_600_000_000L,
            -1001L,
            -10L,
            -1L,
            0L,
            1L,
            10L,
            3_599_999_999L,
            3_600_000_000L,
            86_400_000_000L,
            86_400_000_000_000L,
            1_709_323_200_000_000L,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE);
    private static final List<Domain> DOMAINS = List.of(
            new Domain(Types.BOOLEAN, List.of(false, true)),
            new Domain(Types.INT, INTS),
            new Domain(Types.DATE, INTS),
            new Domain(Types.LONG, TICKS),
            new Domain(Types.TIME, List.of(0L, 1L, 86_399_999_999L)),
            new Domain(Types.TIMESTAMP, TICKS),
            new Domain(Types.TIMESTAMPTZ, TICKS),
            new Domain(Types.TIMESTAMP_NS, TICKS),
            new Domain(Types.TIMESTAMPTZ_NS, TICKS),
            new Domain(
                    Types.FLOAT,
                    List.of(
                            Float.NEGATIVE_INFINITY,
                            -1f,
                            -0f,
                            0f,
                            Float.MIN_VALUE,
                            3f,
                            Float.POSITIVE_INFINITY,
                            Float.NaN)),
            new Domain(
                    Types.DOUBLE,
                    List.of(
                            Double.NEGATIVE_INFINITY,
                            -1d,
                            -0d,
                            0d,
                            Double.MIN_VALUE,
                            3d,
                            Double.POSITIVE_INFINITY,
                            Double.NaN)),
            new Domain(
                    Types.decimal(9, 2),
                    LongStream.of(-999_999_999, -256, -128, -10, -1, 0, 1, 9, 10, 128, 999_999_999)
                            .<Object>mapToObj(unscaled -> BigDecimal.valueOf(unscaled, 2))
                            .toList()),
            new Domain(
                    Types.STRING,
                    List.of(
                            "",
                            "a",
                            "ab",
                            "abc",
                            LONG,
                            LONG + "\uD7FFx",
                            LONG + "\uE000x",
                            LONG + "😀x",
                            LONG + TOP + "x",
                            "b",
                            "é",
                            "\uFFFD",
                            "😀",
                            "😀😀",
                            TOP.repeat(17))),
            new Domain(
                    Types.UUID,
                    List.of(
                            new UUID(0, 0),
                            new UUID(0, -1),
                            new UUID(16, 1),
                            new UUID(16, -2),
                            new UUID(17, 0),
                            new UUID(Long.MAX_VALUE, 5),
                            new UUID(Long.MIN_VALUE, 0),
                            new UUID(-16, 3),
                            new UUID(-1, -1))),
            new Domain(Types.BINARY, bytes("", "00", "0000", "00ff01", "7f", "80", "ff", "ff".repeat(17))),
            new Domain(Types.fixed(2), bytes("0000", "00ff", "7fff", "8000", "ffff")));
    private static final List<Transform> TRANSFORMS = List.of(
            Transform.IDENTITY,
            Transform.VOID,
            Transform.bucket(3),
            Transform.truncate(1),
            Transform.truncate(2),
            Transform.truncate(10),
            Transform.YEAR,
            Transform.MONTH,
            Transform.DAY,
            Transform.HOUR);

    private record Domain(Type type, List<Object> ascending) {
        int rank(Object value) {
            return ascending.indexOf(value) + (value.equals(-0f) || value.equals(-0d) ? 1 : 0);
        }
    }

    /** A filter, and its value for a row: true, false or null. */
    private record Modelled(Expr filter, Function<List<Object>, Boolean> truth) {}

    @Property(tries = 3000, seed = "20240301")
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void pruningKeepsEveryMatchingRowAndClaimsNoOther(@ForAll Random random) {
        List<Domain> domains = List.of(pick(random, DOMAINS), pick(random, DOMAINS));
        List<Field> columns = List.of(
                SampleTables.column(1, domains.get(0).type()),
                SampleTables.column(2, domains.get(1).type()));
        TableMetadata table = SampleTables.table(
                3,
                columns,
                domains.stream()
                        .map(domain -> pick(
                                random,
                                TRANSFORMS.stream()
                                        .filter(transform -> Transforms.accepts(transform, domain.type()))
                                        .toList()))
                        .toArray(Transform[]::new));
        Map<Partition, List<List<Object>>> byPartition = new LinkedHashMap<>();
        for (int left = 1 + random.nextInt(8); left > 0; left--) {
            List<Object> row = domains.stream()
                    .map(domain -> random.nextInt(6) == 0 ? null : pick(random, domain.ascending()))
                    .toList();
            byPartition
                    .computeIfAbsent(table.layout(0).partitionOf(columns, row), partition -> new ArrayList<>())
                    .add(row);
        }
        MetricsPolicy policy = new MetricsPolicy(
                columns,
                Map.of(
                        "write.metadata.metrics.default",
                        pick(random, List.of("none", "counts", "truncate(1)", "truncate(16)", "full"))),
                SortOrder.UNSORTED);
        List<ManifestEntry> added = new ArrayList<>();
        byPartition.forEach((partition, rows) -> added.add(ManifestEntry.added(
                7,
                1,
                SampleTables.data(
                        "f",
                        rows.size(),
                        policy.apply(Map.of(
                                1,
                                statistics(random, domains.get(0), rows, 0),
                                2,
                                statistics(random, domains.get(1), rows, 1))),
                        partition.values().toArray()))));
        ManifestWriter.Written written = SampleTables.manifest(table, added);
        ManifestFile manifest = SampleTables.listed(3, written.manifest().committedAt(1));
        List<ManifestEntry> entries =
                SampleTables.entries(table, written.bytes().array(), manifest);

        for (int i = 0; i < 10; i++) {
            Modelled modelled = filter(random, domains, columns, random.nextInt(3));
            FileFilter filter = new FileFilter(modelled.filter(), table.schema(), table.layout(0));
            for (ManifestEntry entry : entries) {
                ContentFile file = entry.file();
                List<List<Object>> rows = byPartition.get(file.partition());
                long matching = rows.stream()
                        .map(modelled.truth())
                        .filter(Boolean.TRUE::equals)
                        .count();
                String verdict = !filter.mightMatch(manifest)
                        ? "by manifest"
                        : !filter.mightMatch(file.partition())
                                ? "by partition"
                                : !filter.mightMatch(file)
                                        ? "by statistics"
                                        : filter.mustMatch(file) ? "whole" : "read";
                if (!verdict.equals("read")) {
                    assertThat(matching)
                            .as(() -> verdict + ": " + rows + " of " + columns + " in " + table.spec() + " under "
                                    + modelled.filter()
                                            .conditions()
                                            .map(condition ->
                                                    condition.field().name() + condition.op() + condition.values())
                                            .toList())
                            .isEqualTo(verdict.equals("whole") ? rows.size() : 0);
                }
                Statistics.collect(verdict);
            }
        }
        Statistics.coverage(coverage -> List.of("by manifest", "by partition", "by statistics", "whole")
                .forEach(verdict -> coverage.check(verdict).percentage(share -> share > 5)));
    }

    /** Other writers leave counts out. */
    private static ColumnStats statistics(Random random, Domain domain, List<List<Object>> rows, int position) {
        List<Object> present = rows.stream()
                .map(row -> row.get(position))
                .filter(Objects::nonNull)
                .toList();
        List<Object> plain = present.stream()
                .filter(value -> !value.toString().equals("NaN"))
                .sorted(Comparator.comparingInt(domain::rank))
                .toList();
        return new ColumnStats(
                null,
                random.nextInt(5) == 0 ? null : (long) rows.size(),
                random.nextInt(5) == 0 ? null : (long) rows.size() - present.size(),
                random.nextInt(5) == 0 ? null : (long) present.size() - plain.size(),
                plain.isEmpty() ? null : plain.get(0),
                plain.isEmpty() ? null : plain.get(plain.size() - 1));
    }

    private static Modelled filter(Random random, List<Domain> domains, List<Field> columns, int depth) {
        if (depth == 0) {
            int position = random.nextInt(2);
            return condition(random, domains.get(position), columns.get(position), position);
        }
        Modelled left = filter(random, domains, columns, depth - 1);
        if (random.nextInt(3) == 0) {
            return new Modelled(left.filter().negate(), left.truth().andThen(truth -> truth == null ? null : !truth));
        }
        Modelled right = filter(random, domains, columns, depth - 1);
        boolean or = random.nextBoolean();
        return new Modelled(
                or ? Expr.or(left.filter(), right.filter()) : Expr.and(left.filter(), right.filter()), row -> {
                    List<Boolean> sides =
                            Arrays.asList(left.truth().apply(row), right.truth().apply(row));
                    return sides.contains(or)
                            ? Boolean.valueOf(or)
                            : sides.contains(null) ? null : Boolean.valueOf(!or);
                });
    }

    private static Modelled condition(Random random, Domain domain, Field column, int position) {
        Condition.Op op = pick(
                random,
                Arrays.stream(Condition.Op.values())
                        .filter(known -> known != Condition.Op.INTERSECTS
                                && (domain.type().equals(Types.STRING)
                                        || !known.name().contains("STARTS")))
                        .toList());
        if (op == Condition.Op.TRANSFORMED) {
            return ofTransform(random, domain, column, position);
        }
        int count = switch (op) {
            case IS_NULL, NOT_NULL -> 0;
            case IN, NOT_IN -> 1 + random.nextInt(3);
            default -> 1;
        };
        List<Object> literals = Stream.generate(() -> pick(random, domain.ascending()))
                .limit(count)
                .toList();
        List<Integer> ranks = literals.stream().map(domain::rank).toList();
        return new Modelled(new Condition(column, op, literals), row -> {
            Object value = row.get(position);
            if (value == null) {
                return count == 0 ? Boolean.valueOf(op == Condition.Op.IS_NULL) : null;
            }
            int rank = domain.rank(value);
            return switch (op) {
                case LT -> rank < ranks.get(0);
                case LE -> rank <= ranks.get(0);
                case GT -> rank > ranks.get(0);
                case GE -> rank >= ranks.get(0);
                case IN, NOT_IN -> ranks.contains(rank) == (op == Condition.Op.IN);
                case STARTS_WITH, NOT_STARTS_WITH ->
                    ((String) value).startsWith((String) literals.get(0)) == (op == Condition.Op.STARTS_WITH);
                default -> op == Condition.Op.NOT_NULL;
            };
        });
    }

    private static Modelled ofTransform(Random random, Domain domain, Field column, int position) {
        List<Transform> fitting = TRANSFORMS.stream()
                .skip(2)
                .filter(transform -> Transforms.accepts(transform, domain.type()))
                .toList();
        if (fitting.isEmpty()) {
            return condition(random, domain, column, position);
        }
        Transform transform = pick(random, fitting);
        Object literal = Transforms.apply(transform, domain.type(), pick(random, domain.ascending()));
        int side = random.nextInt(3) - 1;
        Condition.Op op =
                List.of(Condition.Op.LT, Condition.Op.IN, Condition.Op.GT).get(side + 1);
        return new Modelled(TransformCondition.of(transform, column, op, literal), row -> {
            Object result = Transforms.apply(transform, domain.type(), row.get(position));
            return result == null ? null : Integer.signum(Values.compare(result, literal)) == side;
        });
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<Object> bytes(String... hex) {
        return Arrays.stream(hex).<Object>map(Bytes::fromHex).toList();
    }
}
