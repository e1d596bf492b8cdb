package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;
import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.type.TypeGroup;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Percentiles. The approximate one is exact here, which is what Spark gives until a group has more values than its accuracy. */
final class Percentiles {
    private Percentiles() {}

    static Typed resolve(Call call) {
        Expected fractions = DOUBLE.or(new DataType.ArrayOf(DOUBLE));
        return switch (call.name()) {
            case "median" ->
                continuous(
                        call.takes(AggregateFunctions.ADDABLE).get(0), new Typed.Literal(DOUBLE, 0.5), call.options());
            case "percentile" -> {
                call.defaults(2, new Typed.Literal(BIGINT, 1L)).takes(AggregateFunctions.ADDABLE, fractions, INTEGRAL);
                if (!call.isConstant(2) || !Long.valueOf(1).equals(call.constant(2))) {
                    yield weighted(call);
                }
                yield continuous(call.get(0), fractions(call, 1), call.options());
            }
            case "percentile_cont", "percentile_disc" -> withinGroup(call.takes(DOUBLE));
            default -> {
                call.defaults(2, Typed.Literal.of(10000))
                        .takes(AggregateFunctions.ADDABLE.or(DATE).or(TypeGroup.ANY_TIMESTAMP), fractions, INTEGRAL);
                if (!(call.constant(2) instanceof Long accuracy) || accuracy <= 0 || accuracy > Integer.MAX_VALUE) {
                    throw call.mismatch("the accuracy must be a positive INT");
                }
                yield each(
                        fractions(call, 1),
                        fraction -> call.aggregate(call.type(0), "quantile_disc", call.get(0), fraction));
            }
        };
    }

    /** In descending order, DuckDB counts from the other end when the fraction is negative. */
    private static Typed withinGroup(Call call) {
        Typed.SortKey key = call.options().order().get(0);
        Typed.Options options = call.options().withOrder(List.of());
        double fraction = (Double) requireNonNull(fractions(call, 0).value());
        if (!AggregateFunctions.ADDABLE.accepts(key.value().type())) {
            throw call.mismatch(
                    "it orders numbers or intervals, and not " + key.value().type());
        } else if (call.name().equals("percentile_cont")) {
            return continuous(
                    key.value(), new Typed.Literal(DOUBLE, key.descending() ? 1 - fraction : fraction), options);
        }
        Typed value = key.value().type().isNumeric() ? call.cast(key.value(), DOUBLE) : key.value();
        return new Typed.Aggregate(
                value.type() instanceof DataType.Interval interval ? interval.widest() : DOUBLE,
                "quantile_disc",
                List.of(value, new Typed.Literal(DOUBLE, !key.descending() ? fraction : fraction == 0 ? 1 : -fraction)),
                options);
    }

    private static Typed continuous(Typed value, Typed.Literal fractions, Typed.Options options) {
        return each(fractions, fraction -> {
            Typed number = new Typed.Aggregate(
                    DOUBLE,
                    "quantile_cont",
                    List.of(Typed.sql(DOUBLE, "CAST({0} AS DOUBLE)", value), fraction),
                    options);
            return ofType(value.type(), number);
        });
    }

    /** One percentile, or an array of them, which is NULL when there are no values. */
    private static Typed each(Typed.Literal fractions, UnaryOperator<Typed> percentile) {
        if (!(fractions.value() instanceof List<?> several)) {
            return percentile.apply(fractions);
        }
        Typed any = percentile.apply(new Typed.Literal(DOUBLE, several.isEmpty() ? (Object) 0.0 : several.get(0)));
        DataType type = new DataType.ArrayOf(any.type());
        return several.isEmpty()
                ? Typed.sql(type, "CASE WHEN {0} IS NULL THEN CAST(NULL AS {type}) END", any)
                : Typed.sql(
                        type,
                        "CASE WHEN {0} IS NOT NULL THEN {1} END",
                        any,
                        Typed.sql(
                                type,
                                "[{*}]",
                                several.stream()
                                        .map(fraction -> percentile.apply(new Typed.Literal(DOUBLE, fraction)))
                                        .toList()));
    }

    private static Typed.Literal fractions(Call call, int index) {
        Object given = call.constant(index);
        for (Object fraction : given instanceof List<?> several ? several : Collections.singletonList(given)) {
            if (!(fraction instanceof Double share && share >= 0 && share <= 1)) {
                throw call.mismatch("a percentile lies from 0 to 1");
            }
        }
        return (Typed.Literal) call.get(index);
    }

    /** Each value counts as often as its frequency says. */
    private static Typed weighted(Call call) {
        Typed pair = Structs.of(
                List.of("value", "frequency"),
                List.of(Typed.sql(DOUBLE, "CAST({0} AS DOUBLE)", call.get(0)), call.cast(call.get(2), BIGINT)));
        Typed pairs = AggregateFunctions.collected(
                pair,
                AggregateFunctions.withoutNulls(
                        AggregateFunctions.withoutNulls(call.options(), call.get(0)), call.get(2)));
        return each(
                fractions(call, 1),
                fraction -> ofType(
                        call.type(0),
                        JavaCalls.of(
                                "percentile",
                                DOUBLE,
                                List.of(pairs, fraction),
                                values -> interpolated(values.list(0), values.floating(1)))));
    }

    private static @Nullable Double interpolated(List<?> pairs, double fraction) {
        TreeMap<Double, Long> frequencies = new TreeMap<>();
        for (Object given : pairs) {
            List<?> pair = (List<?>) given;
            long frequency = (Long) pair.get(1);
            if (frequency < 0) {
                throw new InvalidInputException(
                        ErrorCode.NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION,
                        "A percentile's frequency must not be negative, and one is " + frequency + ".");
            } else if (frequency > 0) {
                frequencies.merge((Double) pair.get(0), frequency, Long::sum);
            }
        }
        TreeMap<Long, Double> byFirstPlace = new TreeMap<>();
        long count = 0;
        for (Map.Entry<Double, Long> value : frequencies.entrySet()) {
            byFirstPlace.put(count, value.getKey());
            count += value.getValue();
        }
        if (count == 0) {
            return null;
        }
        double place = (count - 1) * fraction;
        double below = requireNonNull(byFirstPlace.floorEntry((long) Math.floor(place)))
                .getValue();
        double above =
                requireNonNull(byFirstPlace.floorEntry((long) Math.ceil(place))).getValue();
        return below == above ? below : (Math.ceil(place) - place) * below + (place - Math.floor(place)) * above;
    }

    /** A percentile of intervals is an interval, and any other a double. */
    private static Typed ofType(DataType given, Typed number) {
        return given instanceof DataType.Interval interval
                ? Typed.sql(interval.widest(), "CAST(trunc({0}) AS {type})", number)
                : number;
    }
}
