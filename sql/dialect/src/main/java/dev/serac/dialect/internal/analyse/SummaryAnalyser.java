package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.List;

/** SUMMARIZE: a row of statistics for each column of a query, from one pass over its rows. */
final class SummaryAnalyser {
    private static final List<String> COLUMNS = List.of(
            "column_name column_type min max approx_unique avg std q25 q50 q75 count null_percentage".split(" "));
    private static final Typed NONE = Typed.Literal.nullOf(STRING);

    private final Analyser analyser;
    private final List<Plan.Assignment> aggregates = new ArrayList<>();

    SummaryAnalyser(Analyser analyser) {
        this.analyser = analyser;
    }

    Relation of(Relation input, Position at) {
        Typed count = aggregate(BIGINT, "count", Typed.Options.NONE, Typed.Literal.of(1));
        List<Typed> rows =
                input.shown().stream().map(column -> row(column, count)).toList();
        Typed.Column row = analyser.newColumn(rows.get(0).type());
        return analyser.projected(
                new Plan.Extend(
                        new Plan.Group(input.plan(), List.of(), List.of(), aggregates),
                        List.of(new Plan.Assignment(
                                row, new Typed.Generator(Typed.sql(new DataType.ArrayOf(row.type()), "[{*}]", rows))))),
                TableAnalyser.generated(row, List.of(), at));
    }

    private Typed row(Attribute column, Typed count) {
        Typed value = column.value();
        DataType type = value.type();
        Typed.Options all = Typed.Options.NONE;
        List<Typed> cells =
                new ArrayList<>(List.of(Typed.Literal.of(column.name()), Typed.Literal.of(type.toString())));
        for (String function : List.of("min", "max")) {
            cells.add(type.isOrderable() ? text(aggregate(type, function, all, value)) : NONE);
        }
        cells.add(aggregate(BIGINT, "approx_count_distinct", all, value));
        Typed number = type.isNumeric() ? analyser.cast(value, DOUBLE) : value;
        // DuckDB fails on a deviation that is not finite.
        Typed.Options finite = all.where(Typed.sql(BOOLEAN, "isfinite({0})", number));
        cells.add(type.isNumeric() ? text(aggregate(DOUBLE, "avg", all, number)) : NONE);
        cells.add(type.isNumeric() ? text(aggregate(DOUBLE, "stddev_samp", finite, number)) : NONE);
        for (String fraction : List.of("0.25", "0.5", "0.75")) {
            cells.add(
                    type.isNumeric() || type.isDateOrTimestamp()
                            ? text(aggregate(type, "approx_quantile", all, value, Typed.sql(DOUBLE, fraction)))
                            : NONE);
        }
        cells.add(count);
        cells.add(Typed.sql(
                new DataType.Decimal(9, 2),
                "CAST(100 - 100 * {0} / nullif({1}, 0) AS {type})",
                aggregate(BIGINT, "count", all, value),
                count));
        return Structs.of(COLUMNS, cells);
    }

    private Typed text(Typed value) {
        return analyser.cast(value, STRING);
    }

    private Typed aggregate(DataType type, String function, Typed.Options options, Typed... arguments) {
        Typed.Column result = analyser.newColumn(type);
        aggregates.add(new Plan.Assignment(result, new Typed.Aggregate(type, function, List.of(arguments), options)));
        return result;
    }
}
