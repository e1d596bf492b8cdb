package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.DAY_TIME_INTERVAL;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;
import static dev.serac.dialect.internal.type.TypeGroup.YEAR_MONTH_INTERVAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.typed.SortKeys;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Aggregates that count, add up, choose or collect. Each also works over a window. */
final class AggregateFunctions {
    static final String NAMES =
            "count count_if sum try_sum avg mean try_avg min max min_by max_by first first_value last last_value any_value"
                    + " bool_and every bool_or any some bit_and bit_or bit_xor collect_list array_agg collect_set listagg string_agg grouping grouping_id"
                    + " bitmap_construct_agg bitmap_or_agg bitmap_and_agg";

    static final Expected ADDABLE = NUMERIC.or(YEAR_MONTH_INTERVAL).or(DAY_TIME_INTERVAL);

    private AggregateFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        if (!call.options().order().isEmpty() && !name.equals("listagg") && !name.equals("string_agg")) {
            throw call.error(ErrorCode.PARSE_SYNTAX_ERROR, name + " takes no WITHIN GROUP.");
        }
        if (name.startsWith("grouping") && !call.options().equals(Typed.Options.NONE)) {
            throw call.error(ErrorCode.UNSUPPORTED_GROUPING_EXPRESSION, name + " takes no DISTINCT, FILTER or OVER.");
        } else if (call.size() == 1
                && call.type(0) == TIMESTAMP
                && List.of("sum", "try_sum", "avg", "mean", "try_avg").contains(name)) {
            call.set(0, call.cast(call.get(0), DOUBLE));
        }
        return switch (name) {
            case "count" -> count(call.atLeast(1));
            case "count_if" ->
                new Typed.Aggregate(
                        BIGINT,
                        "count",
                        call.takes(BOOLEAN).values(),
                        call.options().where(call.get(0)));
            case "sum" -> sum(call.takes(ADDABLE), "CAST");
            case "try_sum" -> sum(call.takes(ADDABLE), "TRY_CAST");
            case "avg", "mean" -> average(call.takes(ADDABLE), sum(call, "CAST"));
            case "try_avg" -> average(call.takes(ADDABLE), sum(call, "TRY_CAST"));
            case "min", "max" ->
                call.takes(ANY).requireOrderable(call.type(0)).type(0).isNested()
                        ? call.aggregate(call.type(0), "arg_" + name, call.get(0), SortKeys.of(call.get(0)))
                        : call.aggregate(call.type(0), name, call.get(0));
            case "min_by", "max_by" ->
                call.takes(ANY, ANY)
                        .requireOrderable(call.type(1))
                        .aggregate(
                                call.type(0),
                                "arg_" + name.substring(0, 3) + "_null",
                                call.get(0),
                                SortKeys.of(call.get(1)));
            case "first", "first_value", "any_value" -> oneValue(call, "first");
            case "last", "last_value" -> oneValue(call, "last");
            case "bool_and", "every" -> call.takes(BOOLEAN).aggregate(BOOLEAN, "bool_and", call.get(0));
            case "bool_or", "any", "some" -> call.takes(BOOLEAN).aggregate(BOOLEAN, "bool_or", call.get(0));
            case "bit_and", "bit_or", "bit_xor" -> call.takes(INTEGRAL).aggregate(call.type(0), name, call.get(0));
            case "collect_list", "array_agg" ->
                collected(call.takes(ANY).shownAs("collect_list").get(0), call.options());
            case "collect_set" ->
                ArrayFunctions.sorted(
                        collected(
                                call.takes(ANY).requireOrderable(call.type(0)).get(0),
                                call.options().withDistinct(true)),
                        false,
                        true);
            case "listagg", "string_agg" -> joined(call.defaults(1, Typed.Literal.nullOf(VOID)));
            case "bitmap_construct_agg", "bitmap_or_agg", "bitmap_and_agg" -> BitmapAggregates.resolve(call);
            case "grouping" ->
                Typed.sql(TINYINT, "CAST({0} AS {type})", call.takes(ANY).aggregate(BIGINT, "grouping", call.get(0)));
            case "grouping_id" ->
                call.aggregate(BIGINT, "grouping", call.values().toArray(Typed[]::new));
            default -> throw call.notOfFamily();
        };
    }

    /** The values that are not NULL; an empty array when there are none. */
    static Typed collected(Typed value, Typed.Options options) {
        DataType type = new DataType.ArrayOf(value.type());
        return Typed.sql(
                type,
                "coalesce({0}, CAST([] AS {type}))",
                new Typed.Aggregate(type, "list", List.of(value), withoutNulls(options, value)));
    }

    static Typed.Options withoutNulls(Typed.Options options, Typed value) {
        return options.withIgnoreNulls(false).where(Typed.sql(BOOLEAN, "{0} IS NOT NULL", value));
    }

    /** The rows in which no argument is NULL. */
    private static Typed count(Call call) {
        if (call.size() == 1) {
            boolean everyRow = call.get(0) instanceof Typed.Literal literal
                    && literal.value() != null
                    && !call.options().distinct();
            return everyRow ? call.aggregate(BIGINT, "count") : call.aggregate(BIGINT, "count", call.get(0));
        }
        Typed.Options options = call.options();
        for (Typed value : call.values()) {
            options = withoutNulls(options, value);
        }
        return new Typed.Aggregate(BIGINT, "count", List.of(call.sql(VOID, "row({*})")), options);
    }

    /** DuckDB adds integers in 128 bits, so the cast is what finds an overflow. */
    private static Typed sum(Call call, String cast) {
        DataType given = call.type(0);
        DataType type = given instanceof DataType.Decimal decimal
                ? DataType.Decimal.bounded(decimal.precision() + 10, decimal.scale())
                : given.isIntegral() ? BIGINT : given.isFloating() ? DOUBLE : given;
        if (cast.equals("TRY_CAST") && given instanceof DataType.Decimal decimal && decimal.precision() > 28) {
            // DuckDB fails when the sum leaves its 128 bits.
            return JavaCalls.of(
                    "try_sum",
                    type,
                    List.of(collected(call.get(0), call.options())),
                    values -> values.list(0).stream()
                            .map(BigDecimal.class::cast)
                            .reduce(BigDecimal::add)
                            .filter(total -> total.precision() <= 38)
                            .orElse(null));
        }
        return Typed.sql(type, cast + "({0} AS {type})", call.aggregate(type, "sum", call.get(0)));
    }

    private static Typed average(Call call, Typed sum) {
        Typed count = call.aggregate(BIGINT, "count", call.get(0));
        if (call.type(0) instanceof DataType.Interval interval) {
            return JavaCalls.of(
                    "avg",
                    interval.widest(),
                    List.of(sum, count),
                    values -> BigDecimal.valueOf(values.whole(0))
                            .divide(BigDecimal.valueOf(values.whole(1)), 0, RoundingMode.HALF_UP));
        } else if (call.type(0) instanceof DataType.Decimal decimal) {
            DataType.Decimal type = DataType.Decimal.bounded(decimal.precision() + 4, decimal.scale() + 4);
            Function<List<Typed>, Typed> quotient =
                    parts -> DecimalArithmetic.quotient(parts.get(0), parts.get(1), type);
            return call.name().equals("try_avg")
                    ? Failures.orNull(List.of(sum, count), quotient)
                    : quotient.apply(List.of(sum, count));
        }
        return call.aggregate(DOUBLE, "avg", call.get(0));
    }

    private static Typed oneValue(Call call, String function) {
        call.takesUpTo(1, ANY, BOOLEAN).shown(call.name() + "({0})");
        boolean ignoreNulls =
                call.options().ignoreNulls() || (call.size() == 2 && Boolean.TRUE.equals(call.constant(1)));
        if (call.options().over() != null && call.options().filter() == null) {
            return new Typed.Aggregate(
                    call.type(0),
                    function + "_value",
                    List.of(call.get(0)),
                    call.options().withIgnoreNulls(ignoreNulls));
        } else if (call.options().over() != null) {
            throw call.unsupported("FILTER with " + call.name() + " over a window");
        }
        return new Typed.Aggregate(
                call.type(0),
                function,
                List.of(call.get(0)),
                ignoreNulls ? withoutNulls(call.options(), call.get(0)) : call.options());
    }

    private static Typed joined(Call call) {
        DataType type = call.type(0) == BINARY ? BINARY : STRING;
        Object separator = call.takes(type, type).constant(1);
        Typed text = new Typed.Aggregate(
                STRING,
                "string_agg",
                List.of(CarriedValues.packed(call.get(0)), Typed.Literal.of(Objects.toString(separator, ""))),
                call.options()
                        .withOrder(Typed.SortKey.map(
                                call.options().order(),
                                key -> key.equals(call.get(0)) ? CarriedValues.packed(key) : key)));
        return CarriedValues.unpacked(type, text);
    }
}
