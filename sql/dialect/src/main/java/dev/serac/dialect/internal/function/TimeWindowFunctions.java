package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.TypeGroup.ANY_TIMESTAMP;
import static dev.serac.dialect.internal.type.TypeGroup.DAY_TIME_INTERVAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.IntervalText;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import java.util.List;

/** Spans of time to group by. {@code window} and {@code session_window} give an array of those that one row is in, which the analyser spreads out. */
final class TimeWindowFunctions {
    static final String NAMES = "window session_window window_time";

    private static final List<String> ENDS = List.of("start", "end");
    private static final int MOST_OVERLAPPING = 100_000;

    private TimeWindowFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "window" -> regular(call.count(2, 4));
            case "session_window" -> session(call.count(2, 2));
            case "window_time" -> {
                if (!isSpan(call.count(1, 1).type(0))) {
                    throw call.mismatch("it takes what window or session_window gives, and not " + call.type(0));
                }
                yield time(call);
            }
            default -> throw call.notOfFamily();
        };
    }

    /** Windows count from the start of 1970 in UTC, whatever the session's zone. */
    private static Typed regular(Call call) {
        Typed time = time(call);
        long length = micros(call, 1);
        long step = call.size() > 2 ? micros(call, 2) : length;
        long offset = call.size() > 3 ? micros(call, 3) : 0;
        if (step <= 0 || step > length || offset <= -step || offset >= step) {
            throw call.mismatch(
                    "its slide must be positive and no longer than the window, and its start shorter than the slide");
        } else if (length / step > MOST_OVERLAPPING) {
            throw call.unsupported("more than 100,000 windows that overlap");
        }
        Typed starts = Typed.sql(
                new DataType.ArrayOf(BIGINT),
                "range({0} - (({0} - {3}) % {2} + {2}) % {2}, {0} - {1}, -{2})",
                CarriedValues.packed(time),
                new Typed.Literal(BIGINT, length),
                new Typed.Literal(BIGINT, step),
                new Typed.Literal(BIGINT, offset));
        return Lambdas.transform(
                starts,
                start -> Structs.of(
                        ENDS,
                        List.of(
                                CarriedValues.unpacked(time.type(), start),
                                CarriedValues.unpacked(
                                        time.type(), call.other("+", start, new Typed.Literal(BIGINT, length))))));
    }

    /** The span in which a later row would join this one's session. */
    private static Typed session(Call call) {
        Typed gap = call.expect(1, STRING.or(DAY_TIME_INTERVAL).or(INTERVAL)).get(1);
        return NumberCalls.bound(List.of(time(call), gap.type() == STRING ? call.cast(gap, INTERVAL) : gap), values -> {
            Typed end = call.other("+", values.get(0), values.get(1));
            Typed span = Structs.of(ENDS, List.of(values.get(0), end));
            return Typed.sql(
                    new DataType.ArrayOf(span.type()), "CASE WHEN {0} < {1} THEN [{2}] END", values.get(0), end, span);
        });
    }

    /** The first argument. A window stands for its last microsecond. */
    private static Typed time(Call call) {
        if (!isSpan(call.type(0))) {
            return call.expect(0, ANY_TIMESTAMP).get(0);
        }
        Typed end = Structs.member(call.get(0), 1);
        return Typed.sql(end.type(), TimeCalls.fromMicros(end.type(), "epoch_us({0}) - 1"), end);
    }

    private static boolean isSpan(DataType type) {
        return type instanceof DataType.Struct struct
                && struct.names().equals(ENDS)
                && struct.parts().stream().allMatch(DataType::isTimestamp);
    }

    private static long micros(Call call, int index) {
        Object given = call.constant(index);
        if (given instanceof Long micros
                && (DAY_TIME_INTERVAL.accepts(call.type(index))
                        || call.type(index).isIntegral())) {
            return micros;
        }
        List<Long> parts = given instanceof String text ? IntervalText.parseMixed(text) : null;
        if (parts == null
                || parts.get(0) != 0
                || Math.abs(parts.get(1) + parts.get(2) / TimeText.MICROS_A_DAY) > 100_000_000) {
            throw call.error(
                    ErrorCode.INVALID_INTERVAL_FORMAT,
                    "window takes lengths of time such as '10 minutes' or '7 days', with no months, and not "
                            + call.argument(index).text() + ".");
        }
        return parts.get(1) * TimeText.MICROS_A_DAY + parts.get(2);
    }
}
