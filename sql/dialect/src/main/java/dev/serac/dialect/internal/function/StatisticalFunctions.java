package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates that describe how values are spread, or how two go together. */
final class StatisticalFunctions {
    static final String NAMES =
            "stddev stddev_samp std stddev_pop variance var_samp var_pop skewness kurtosis corr covar_pop covar_samp"
                    + " regr_count regr_avgx regr_avgy regr_sxx regr_syy regr_sxy regr_slope regr_intercept regr_r2"
                    + " median percentile percentile_cont percentile_disc percentile_approx approx_percentile mode approx_count_distinct";

    private StatisticalFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        if (!name.equals("mode")
                && call.options().order().size()
                        != (name.equals("percentile_cont") || name.equals("percentile_disc") ? 1 : 0)) {
            throw call.error(
                    ErrorCode.PARSE_SYNTAX_ERROR,
                    call.options().order().isEmpty()
                            ? name + " needs WITHIN GROUP (ORDER BY ...)."
                            : name + " does not take this WITHIN GROUP.");
        }
        return switch (name) {
            case "stddev", "stddev_samp", "std" -> spread(call.takes(DOUBLE), "stddev_samp", 1);
            case "variance", "var_samp" -> spread(call.takes(DOUBLE), "var_samp", 1);
            case "stddev_pop", "var_pop" -> spread(call.takes(DOUBLE), name, 0);
            case "skewness", "kurtosis" ->
                JavaCalls.of(
                        name,
                        DOUBLE,
                        List.of(AggregateFunctions.collected(call.takes(DOUBLE).get(0), call.options())),
                        values -> shape(values.list(0), name.equals("skewness") ? 3 : 4));
            case "regr_avgx", "regr_avgy" -> {
                call.takes(NUMERIC, NUMERIC);
                Typed averaged = call.get(name.endsWith("x") ? 1 : 0);
                yield call.other(
                        "avg",
                        Typed.sql(
                                averaged.type(),
                                "CASE WHEN {0} IS NOT NULL THEN {1} END",
                                call.get(name.endsWith("x") ? 0 : 1),
                                averaged));
            }
            case "covar_pop", "covar_samp", "regr_sxx", "regr_syy", "regr_sxy" ->
                ofPairs(call.takes(DOUBLE, DOUBLE), name);
            case "regr_count" -> call.other("count", call.takes(DOUBLE, DOUBLE).get(0), call.get(1));
            case "regr_slope", "regr_intercept", "regr_r2" ->
                Typed.sql(
                        DOUBLE,
                        "CASE WHEN {0} <> 0 THEN coalesce({1}, CAST('NaN' AS DOUBLE)) END",
                        ofPairs(call.takes(DOUBLE, DOUBLE), "regr_sxx"),
                        ofPairs(call, name));
            case "corr" ->
                Typed.sql(
                        DOUBLE,
                        "CASE WHEN {0} > 1 THEN CASE WHEN {1} * {2} = 0 THEN "
                                + Failures.template(
                                        ErrorCode.DIVIDE_BY_ZERO, "corr divides by zero, since one side does not vary.")
                                + " ELSE {3} END END",
                        call.other("count", call.takes(DOUBLE, DOUBLE).get(0), call.get(1)),
                        ofPairs(call, "regr_sxx"),
                        ofPairs(call, "regr_syy"),
                        ofPairs(call, "corr"));
            case "mode" -> mode(call);
            case "approx_count_distinct" -> DistinctEstimates.resolve(call);
            default -> Percentiles.resolve(call);
        };
    }

    /** DuckDB fails where a value is NaN or infinite, and Spark gives NaN. */
    private static Typed spread(Call call, String function, int tooFew) {
        Typed finite = call.sql(BOOLEAN, "isfinite({0})");
        return Typed.sql(
                DOUBLE,
                "CASE WHEN {0} <= " + tooFew + " THEN NULL WHEN {1} THEN {2} ELSE CAST('NaN' AS DOUBLE) END",
                call.aggregate(BIGINT, "count", call.get(0)),
                call.aggregate(BOOLEAN, "bool_and", finite),
                new Typed.Aggregate(
                        DOUBLE, function, call.values(), call.options().where(finite)));
    }

    private static Typed ofPairs(Call call, String function) {
        return call.aggregate(DOUBLE, function, call.get(0), call.get(1));
    }

    /** The third or fourth standardised moment of the population; the fourth less 3. */
    private static @Nullable Double shape(List<?> values, int power) {
        double mean = values.stream().mapToDouble(Double.class::cast).average().orElse(0);
        double squares = values.stream()
                .mapToDouble(value -> Math.pow((Double) value - mean, 2))
                .sum();
        double powers = values.stream()
                .mapToDouble(value -> Math.pow((Double) value - mean, power))
                .sum();
        if (squares == 0) {
            return null;
        }
        return power == 3
                ? Math.sqrt(values.size()) * powers / Math.sqrt(squares * squares * squares)
                : values.size() * powers / (squares * squares) - 3;
    }

    /** Of values that are equally frequent, DuckDB takes the first that it meets. */
    private static Typed mode(Call call) {
        List<Typed.SortKey> order = call.options().order();
        if (call.options().distinct()) {
            throw call.unsupported("mode with DISTINCT, where no value is more frequent than another");
        } else if (order.isEmpty()) {
            call.takesUpTo(1, ANY, BOOLEAN);
            boolean lowest = call.size() == 2 && Boolean.TRUE.equals(call.constant(1));
            call.shown(lowest ? "mode() WITHIN GROUP (ORDER BY {0} DESC)" : "mode({0})");
            order = List.of(new Typed.SortKey(call.get(0), false, false));
        } else {
            call.takes();
        }
        Typed value = order.get(0).value();
        return new Typed.Aggregate(
                value.type(),
                "mode",
                List.of(value),
                call.requireOrderable(value.type()).options().withOrder(order));
    }
}
