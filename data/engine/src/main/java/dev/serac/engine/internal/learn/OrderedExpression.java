package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.engine.internal.RowFunction;
import dev.serac.engine.internal.sql.FunctionTrait;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression of a plan that keeps or reverses the order of one operand, such as {@code year(day) + 1}. Its values are exact numbers, and
 * dates and timestamps count in their own unit.
 *
 * @param shifted whether it has arithmetic that changes values
 * @param zoned whether it goes by the clocks of a time zone, so that the order may not hold where they change
 */
record OrderedExpression(
        JsonObject operand, UnaryOperator<BigDecimal> function, boolean reversed, boolean shifted, boolean zoned) {
    private static final Set<String> WHOLE = Set.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT");
    private static final String ZONED = "TIMESTAMP WITH TIME ZONE";
    private static final long DAY = Values.MICROS_PER_DAY;
    private static final Map<String, Long> NANOS =
            Map.of("DATE", DAY * 1000, "TIMESTAMP", 1000L, ZONED, 1000L, "TIMESTAMP_NS", 1L, "TIMESTAMPTZ_NS", 1L);

    /** Up to here, DuckDB turns a decimal into the nearest double. */
    private static final int MOST_DIGITS_FOR_DOUBLE = 15;

    /** The operand is the outermost part that is not understood, and so may be the whole expression. */
    static OrderedExpression of(JsonObject node, ZoneId zone) {
        List<JsonObject> arguments = node.optionalObjects("children");
        String name = PlanConditions.functionName(node);
        JsonObject varying = arguments.stream()
                .filter(argument -> !StubPlan.is(argument, "VALUE_CONSTANT"))
                .findFirst()
                .orElse(null);
        OrderedExpression known = varying == null || arguments.size() > 2
                ? null
                : switch (name) {
                    case "__cast" -> node.object("function_data").bool("try_cast") ? null : cast(node, varying, zone);
                    case "+", "add", "-", "subtract", "*", "multiply" -> arithmetic(name, node, varying, zone);
                    case "epoch_us" -> isIn(varying, "TIMESTAMP", ZONED) ? of(varying, zone) : null;
                    case "make_timestamp", "make_timestamptz" -> isIn(varying, "BIGINT") ? of(varying, zone) : null;
                    case "year" -> year(varying, zone);
                    case "date_trunc" ->
                        isIn(node, "TIMESTAMP")
                                ? truncated(PlanConstants.valueOf(arguments.get(0)), varying, zone)
                                : null;
                    default -> inJava(node, zone);
                };
        return known == null ? new OrderedExpression(node, value -> value, false, false, false) : known;
    }

    private static @Nullable OrderedExpression cast(JsonObject node, JsonObject value, ZoneId zone) {
        if (isExact(node) && isExact(value)) {
            return detail(node, "scale") >= detail(value, "scale") ? of(value, zone) : null;
        } else if (isIn(node, "DOUBLE")) {
            boolean byText = isIn(value, "VARCHAR") && StubPlan.is(value, "OPERATOR_CAST");
            JsonObject exact = byText ? StubPlan.inputOf(value) : value;
            return isExact(exact)
                            && (byText || (!isIn(exact, "HUGEINT") && detail(exact, "width") <= MOST_DIGITS_FOR_DOUBLE))
                    ? of(exact, zone).then(number -> new BigDecimal(Double.parseDouble(number.toString())))
                    : null;
        }
        Long from = nanosOf(value, zone);
        Long to = nanosOf(node, zone);
        // DuckDB rounds nanoseconds in its own way.
        return from == null || to == null || (from == 1 && to > 1)
                ? null
                : of(value, zone)
                        .then(ticks -> ticks.multiply(BigDecimal.valueOf(from))
                                .divide(BigDecimal.valueOf(to), 0, RoundingMode.FLOOR));
    }

    private static @Nullable OrderedExpression arithmetic(String name, JsonObject node, JsonObject value, ZoneId zone) {
        List<JsonObject> sides = node.objects("children");
        boolean second = sides.size() == 1 || StubPlan.is(sides.get(0), "VALUE_CONSTANT");
        boolean minus = name.equals("-") || name.equals("subtract");
        boolean product = name.equals("*") || name.equals("multiply");
        BigDecimal constant = sides.size() == 1 ? BigDecimal.ZERO : PlanConstants.numberOf(sides.get(second ? 0 : 1));
        if (constant == null
                || !sides.stream().allMatch(side -> isExact(side) || isIn(side, "DATE"))
                || !(isExact(node) || isIn(node, "DATE"))) {
            return null;
        }
        BigDecimal factor = product ? constant : BigDecimal.valueOf(minus && second ? -1 : 1);
        BigDecimal addend = product ? BigDecimal.ZERO : minus && !second ? constant.negate() : constant;
        OrderedExpression inner = of(value, zone);
        return new OrderedExpression(
                inner.operand,
                number -> inner.function.apply(number).multiply(factor).add(addend),
                inner.reversed != (factor.signum() < 0),
                inner.shifted || addend.signum() != 0 || factor.compareTo(BigDecimal.ONE) != 0,
                inner.zoned);
    }

    private static @Nullable OrderedExpression year(JsonObject value, ZoneId zone) {
        Long nanos = nanosOf(value, zone);
        return nanos == null || nanos == 1
                ? null
                : of(value, zone)
                        .thenWhole(ticks -> LocalDate.ofEpochDay(Math.floorDiv(ticks, DAY * 1000 / nanos))
                                .getYear());
    }

    private static @Nullable OrderedExpression truncated(@Nullable Object unit, JsonObject value, ZoneId zone) {
        LongUnaryOperator start = switch (String.valueOf(unit).toLowerCase(Locale.ROOT)) {
            case "year" -> fromDay(day -> day.withDayOfYear(1));
            case "quarter" -> fromDay(day -> day.with(IsoFields.DAY_OF_QUARTER, 1));
            case "month" -> fromDay(day -> day.withDayOfMonth(1));
            case "week" -> fromDay(day -> day.with(DayOfWeek.MONDAY));
            case "day" -> fromDay(day -> day);
            case "hour" -> micros -> micros - Math.floorMod(micros, Values.MICROS_PER_HOUR);
            default -> null;
        };
        long micros = isIn(value, "DATE") ? DAY : 1;
        return start == null || !isIn(value, "DATE", "TIMESTAMP")
                ? null
                : of(value, zone).thenWhole(ticks -> start.applyAsLong(Math.multiplyExact(ticks, micros)));
    }

    private static LongUnaryOperator fromDay(UnaryOperator<LocalDate> start) {
        return micros -> Math.multiplyExact(
                start.apply(LocalDate.ofEpochDay(Math.floorDiv(micros, DAY))).toEpochDay(), DAY);
    }

    private static @Nullable OrderedExpression inJava(JsonObject node, ZoneId zone) {
        RowFunction called = PlanConditions.calledBy(node);
        if (called == null || !(called.trait() instanceof FunctionTrait.Rising)) {
            return null;
        }
        OrderedExpression inner = of(node.objects("children").get(1), zone);
        // Changes of the clocks are looked for near the operand's values.
        return inner.shifted || !isIn(inner.operand, "DATE", "TIMESTAMP", ZONED)
                ? null
                : new OrderedExpression(inner.operand, inner.function, false, false, true).thenWhole(ticks ->
                        (Long) requireNonNull(called.body().apply(new Object[] {ticks})));
    }

    private OrderedExpression then(UnaryOperator<BigDecimal> rising) {
        return new OrderedExpression(operand, value -> rising.apply(function.apply(value)), reversed, shifted, zoned);
    }

    private OrderedExpression thenWhole(LongUnaryOperator rising) {
        return then(value -> BigDecimal.valueOf(rising.applyAsLong(value.longValueExact())));
    }

    /** The unit of a date or timestamp that shows as in UTC. */
    private static @Nullable Long nanosOf(JsonObject node, ZoneId zone) {
        return isIn(node, ZONED, "TIMESTAMPTZ_NS") && !zone.normalized().equals(ZoneOffset.UTC)
                ? null
                : NANOS.get(PlanColumns.typeOf(node));
    }

    private static boolean isExact(JsonObject node) {
        return WHOLE.contains(PlanColumns.typeOf(node)) || isIn(node, "DECIMAL");
    }

    private static boolean isIn(JsonObject node, String... types) {
        return List.of(types).contains(PlanColumns.typeOf(node));
    }

    /** The width or scale of a decimal, and else 0. */
    private static int detail(JsonObject node, String name) {
        return isIn(node, "DECIMAL")
                ? requireNonNullElse(
                        PlanColumns.fullTypeOf(node).object("type_info").optionalInt(name), 0)
                : 0;
    }
}
