package dev.serac.engine.internal.learn;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column that compare equal to a constant once the column is cast to the constant's type. When none does,
 * {@code first} is the next value above the constant and {@code last} the next below.
 */
record ValueInterval(Object first, Object last) {
    private static final BigDecimal NANOS_PER_DAY = BigDecimal.valueOf(Values.MICROS_PER_DAY * 1000);

    /** @param year whether the constant is compared with the column's year */
    static Optional<ValueInterval> of(Type column, Object constant, String constantType, boolean year) {
        try {
            return Optional.ofNullable(
                    column.kind() == Type.Kind.DATE || Values.isTimestamp(column)
                            ? temporal(column, constant, constantType, year)
                            : year ? null : plain(column, constant, constantType));
        } catch (ArithmeticException | DateTimeException outOfRange) {
            return Optional.empty();
        }
    }

    Expr condition(Field field, Condition.Op op) {
        return switch (op) {
            case LT, GE -> Condition.of(field, op, first);
            case LE, GT -> Condition.of(field, op, last);
            default ->
                first.equals(last)
                        ? Condition.of(field, op, first)
                        : Expr.and(condition(field, Condition.Op.GE), condition(field, Condition.Op.LE));
        };
    }

    private static @Nullable ValueInterval plain(Type column, Object constant, String constantType) {
        Object same = switch (column.kind()) {
            case BOOLEAN -> constant instanceof Boolean ? constant : null;
            case FLOAT ->
                constant instanceof Float
                        ? constant
                        : constant instanceof Double wide && (wide.isNaN() || wide.floatValue() == wide)
                                ? (Object) wide.floatValue()
                                : null;
            case DOUBLE -> constant instanceof Double ? constant : null;
            case TIME -> constantType.equals("TIME") ? constant : null;
            case STRING -> constant instanceof String ? constant : null;
            case UUID -> constant instanceof UUID ? constant : null;
            case FIXED, BINARY -> constant instanceof Bytes ? constant : null;
            default -> null;
        };
        if (same != null) {
            return new ValueInterval(same, same);
        }
        boolean integral = column.kind() == Type.Kind.INT || column.kind() == Type.Kind.LONG;
        int scale = column instanceof Type.Decimal decimal ? decimal.scale() : 0;
        // A cast to fewer decimal places rounds.
        return constant instanceof BigDecimal exact
                        && (integral || column.kind() == Type.Kind.DECIMAL)
                        && exact.scale() >= scale
                ? new ValueInterval(
                        number(column, exact.setScale(scale, RoundingMode.CEILING)),
                        number(column, exact.setScale(scale, RoundingMode.FLOOR)))
                : null;
    }

    private static @Nullable ValueInterval temporal(Type column, Object constant, String constantType, boolean year) {
        BigDecimal unit =
                column.kind() == Type.Kind.DATE ? NANOS_PER_DAY : BigDecimal.valueOf(Values.isNanos(column) ? 1 : 1000);
        BigDecimal from;
        BigDecimal to;
        if (year && constant instanceof BigDecimal number) {
            LocalDate start = LocalDate.of(number.intValueExact(), 1, 1);
            from = BigDecimal.valueOf(start.toEpochDay()).multiply(NANOS_PER_DAY);
            to = BigDecimal.valueOf(start.plusYears(1).toEpochDay())
                    .multiply(NANOS_PER_DAY)
                    .subtract(BigDecimal.ONE);
        } else if (constant instanceof Long days && constantType.equals("DATE") && !Values.isNanos(column)) {
            from = BigDecimal.valueOf(days).multiply(NANOS_PER_DAY);
            to = from.add(NANOS_PER_DAY).subtract(BigDecimal.ONE);
        } else if (constant instanceof Long ticks
                && constantType.startsWith("TIMESTAMP")
                && (constantType.endsWith("_NS") || !Values.isNanos(column))) {
            from = BigDecimal.valueOf(ticks).multiply(BigDecimal.valueOf(constantType.endsWith("_NS") ? 1 : 1000));
            to = from;
        } else {
            return null;
        }
        return new ValueInterval(
                number(column, from.divide(unit, 0, RoundingMode.CEILING)),
                number(column, to.divide(unit, 0, RoundingMode.FLOOR)));
    }

    private static Object number(Type column, BigDecimal value) {
        return switch (column.kind()) {
            case DECIMAL -> value;
            case INT, DATE -> value.intValueExact();
            default -> value.longValueExact();
        };
    }
}
