package dev.serac.engine.internal.write;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The order along a curve. It runs through the columns' ranks, not their bits, so each column counts alike whatever its range and skew. */
final class CurveOrder implements RowOrder {
    private static final String PLACE = Sql.name("serac:place");
    private static final int KEY_BITS = 62;
    private static final int FEWEST_BITS = 4;
    private static final int MOST_BITS = 16;
    /** Finer cells would cost time, and help no reader to skip more. */
    private static final int ROWS_PER_CELL = 32;

    private final Curve curve;
    private final List<String> values;
    private final List<String> ranks;

    CurveOrder(Curve curve, List<Field> stored) {
        this.curve = curve;
        this.values = curve.fieldIds().stream()
                .map(id -> cut(
                        FilterSql.valueOf(stored, id),
                        FieldPath.require(stored, id).leaf().type(),
                        curve.valueBytes()))
                .toList();
        this.ranks = Sql.numbered("serac:rank", values.size()).stream()
                .map(Sql::name)
                .toList();
    }

    @Override
    public String prepare(Workspace workspace, String query, long rows, int ranges, Sampler sampler) {
        // Columns that rise together use only the cells of one diagonal, and those must still be many more than the
        // ranges.
        int wanted = Math.max(
                (bitsFor(rows / ROWS_PER_CELL) + values.size() - 1) / values.size(), bitsFor(ranges - 1) + FEWEST_BITS);
        int bits = Math.min(wanted, Math.min(MOST_BITS, KEY_BITS / values.size()));
        List<String> sampled = Sql.numbered("v", values.size());
        String sample = sampler.sample(
                all -> "FROM " + Sql.renamed("SELECT " + String.join(", ", values) + " FROM (" + all + ")", sampled),
                Math.max(ranges * RankSql.SAMPLE_PER_RANGE, (long) ROWS_PER_CELL << bits));
        List<String> bounds = sampled.stream()
                .map(column -> RankSql.quantiles(workspace, sample, column, 1 << bits))
                .toList();
        String placed = placed(query, values, bounds, bits);
        if (ranges == 1) {
            return placed;
        }
        LongStream.Builder places = LongStream.builder();
        workspace.forEachRow(
                "SELECT " + PLACE + " FROM (" + placed("FROM " + sample, sampled, bounds, bits) + ") ORDER BY 1",
                row -> places.add(row.getLong(1)));
        String variable = workspace.newName("cuts");
        workspace.execute("SET VARIABLE " + variable + " = "
                + Sql.literal(
                        Types.list(Types.LONG), CurveCuts.of(places.build().toArray(), ranges)));
        return RankSql.ranked(
                placed, List.of(new RankSql.Rank(RANGE, PLACE, "getvariable('" + variable + "')")), ranges);
    }

    @Override
    public String orderBy() {
        return " ORDER BY " + PLACE + (values.size() == 1 ? ", " + values.get(0) + " NULLS FIRST" : "");
    }

    private String placed(String query, List<String> columns, List<String> bounds, int bits) {
        int count = columns.size();
        String rows = RankSql.ranked(
                query,
                IntStream.range(0, count)
                        .mapToObj(i -> new RankSql.Rank(ranks.get(i), columns.get(i), bounds.get(i)))
                        .toList(),
                1 << bits);
        boolean hilbert = curve.shape() == Curve.Shape.HILBERT;
        StringJoiner interleaved = new StringJoiner(" | ");
        for (int bit = 0; bit < bits; bit++) {
            for (int i = 0; i < count; i++) {
                interleaved.add(
                        "(((" + ranks.get(i) + " >> " + bit + ") & 1) << " + (bit * count + count - 1 - i) + ")");
            }
        }
        rows = "SELECT * EXCLUDE (" + String.join(", ", ranks) + "), " + interleaved + " AS " + PLACE + " FROM ("
                + (hilbert ? turned(rows, bits) : rows) + ")";
        // Interleaved turned ranks are the Gray code of the place on a Hilbert curve.
        for (int shift = 1; hilbert && shift < bits * count; shift *= 2) {
            rows = RankSql.replacing(rows, "xor(" + PLACE + ", " + PLACE + " >> " + shift + ") AS " + PLACE);
        }
        long excess = (long) bits * count - (long) Byte.SIZE * curve.keyBytes();
        return excess > 0 ? RankSql.replacing(rows, PLACE + " >> " + excess + " AS " + PLACE) : rows;
    }

    /** Skilling's method: from the coarsest level down, it mirrors or swaps the finer bits, so that neighbouring cells join up. */
    private String turned(String query, int bits) {
        String rows = query;
        String first = ranks.get(0);
        for (int level = 1 << (bits - 1); level > 1; level /= 2) {
            for (String rank : ranks) {
                String mirrored = "(" + rank + " & " + level + ") <> 0";
                String swapped = "(xor(" + first + ", " + rank + ") & " + (level - 1) + ")";
                rows = RankSql.replacing(
                        rows,
                        "xor(" + first + ", CASE WHEN " + mirrored + " THEN " + (level - 1) + " ELSE " + swapped
                                + " END) AS " + first
                                + (rank.equals(first)
                                        ? ""
                                        : ", xor(" + rank + ", CASE WHEN " + mirrored + " THEN 0 ELSE " + swapped
                                                + " END) AS " + rank));
            }
        }
        return rows;
    }

    private static String cut(String value, Type type, int bytes) {
        return bytes == Integer.MAX_VALUE
                ? value
                : switch (type.kind()) {
                    case STRING -> "encode(" + value + ")[1:" + bytes + "]";
                    case BINARY -> value + "[1:" + bytes + "]";
                    default -> value;
                };
    }

    private static int bitsFor(long number) {
        return Long.SIZE - Long.numberOfLeadingZeros(number);
    }
}
