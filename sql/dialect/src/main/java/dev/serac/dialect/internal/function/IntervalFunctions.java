package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Interval.DAY_TO_SECOND;
import static dev.serac.dialect.internal.type.DataType.Interval.YEAR_TO_MONTH;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.value.TimeText.MICROS_A_DAY;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.dialect.internal.typed.Typed;
import java.math.BigDecimal;
import java.util.List;

/** Functions that make intervals. */
final class IntervalFunctions {
    static final String NAMES = "make_interval try_make_interval make_dt_interval make_ym_interval";

    private static final DataType SECONDS = new DataType.Decimal(18, 6);

    private IntervalFunctions() {}

    static Typed resolve(Call call) {
        Typed.Literal zero = Typed.Literal.of(0);
        Typed.Literal noSeconds = new Typed.Literal(SECONDS, BigDecimal.valueOf(0, 6));
        return switch (call.name()) {
            case "make_ym_interval" ->
                TimeCalls.either(
                        call.defaults(0, zero, zero).takes(INT, INT),
                        YEAR_TO_MONTH,
                        "CAST(CAST({0} AS BIGINT) * 12 + {1} AS INTEGER)",
                        a -> Math.toIntExact(a.whole(0) * 12 + a.whole(1)));
            case "make_dt_interval" ->
                TimeCalls.either(
                        call.defaults(0, zero, zero, zero, noSeconds).takes(INT, INT, INT, SECONDS),
                        DAY_TO_SECOND,
                        call.get(3).equals(noSeconds)
                                ? "{0} * " + MICROS_A_DAY + " + {1} * 3600000000 + CAST({2} AS BIGINT) * 60000000"
                                : null,
                        a -> Math.addExact(Math.multiplyExact(a.whole(0), MICROS_A_DAY), micros(a, 1)));
            case "make_interval", "try_make_interval" -> {
                boolean lenient = call.name().startsWith("try_");
                call.defaults(0, zero, zero, zero, zero, zero, zero, noSeconds)
                        .takes(INT, INT, INT, INT, INT, INT, SECONDS);
                yield TimeCalls.java(call, INTERVAL, a -> {
                    try {
                        return List.of(
                                (long) Math.addExact(Math.multiplyExact(a.integer(0), 12), a.integer(1)),
                                (long) Math.addExact(Math.multiplyExact(a.integer(2), 7), a.integer(3)),
                                micros(a, 4));
                    } catch (ArithmeticException e) {
                        if (lenient) {
                            return null;
                        }
                        throw e;
                    }
                });
            }
            default -> throw call.notOfFamily();
        };
    }

    /** Of the hours at this position, and the minutes and seconds after them. */
    private static long micros(Arguments a, int hours) {
        return Math.addExact(
                a.whole(hours) * IntervalUnit.HOUR.size() + a.whole(hours + 1) * IntervalUnit.MINUTE.size(),
                a.decimal(hours + 2).movePointRight(6).longValueExact());
    }
}
