package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.DAY_TIME_INTERVAL;
import static dev.serac.dialect.internal.type.TypeGroup.YEAR_MONTH_INTERVAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The function {@code sequence}, on integers, dates and timestamps. */
final class Sequences {
    private static final String WRONG_STEP = "The step of a sequence must lead from its start to its end.";
    private static final int MOST_TIMES = 10_000_000;

    private record Step(long months, long days, long micros) {
        static Step of(Object value, DataType type) {
            if (value instanceof List<?> parts) {
                return new Step((Long) parts.get(0), (Long) parts.get(1), (Long) parts.get(2));
            }
            long amount = (Long) value;
            return YEAR_MONTH_INTERVAL.accepts(type)
                    ? new Step(amount, 0, 0)
                    : new Step(0, amount / TimeText.MICROS_A_DAY, amount % TimeText.MICROS_A_DAY);
        }

        /** In microseconds, with the shortest month. */
        double length() {
            return (months * 28.0 + days) * TimeText.MICROS_A_DAY + (double) micros;
        }
    }

    private Sequences() {}

    static Typed of(Call call) {
        DataType type = call.unify(0, 1);
        if (type.isIntegral() || type == VOID) {
            return integers(call);
        } else if (!type.isDateOrTimestamp()) {
            throw call.mismatch("it takes integers, dates or timestamps, and not " + type);
        }
        DataType stepType = call.expectFrom(
                        2, DAY_TIME_INTERVAL.or(YEAR_MONTH_INTERVAL).or(INTERVAL))
                .type(call.size() - 1);
        ZoneId zone = type == TIMESTAMP_NTZ ? ZoneOffset.UTC : call.clock().zone();
        return call.java(new DataType.ArrayOf(type), values -> {
            long start = values.whole(0);
            long end = values.whole(1);
            Step step = values.size() == 3 ? Step.of(values.value(2), stepType) : new Step(0, start <= end ? 1 : -1, 0);
            return type == DATE ? dates(start, end, step, zone) : timestamps(start, end, step, zone);
        });
    }

    private static Typed integers(Call call) {
        if (!call.unify().isIntegral()) {
            throw call.mismatch("it takes integers, dates or timestamps, and not " + call.type(0));
        }
        return call.sql(
                new DataType.ArrayOf(call.type(0)),
                call.size() == 2
                        ? "CAST(generate_series({0}, {1}, CASE WHEN {0} <= {1} THEN 1 ELSE -1 END) AS {type})"
                        : "CASE WHEN {0} = {1} AND {2} = 0 THEN [{0}] WHEN ({0} < {1} AND {2} <= 0) OR ({0} > {1} AND {2} >= 0) THEN "
                                + Failures.template(ErrorCode.INVALID_PARAMETER_VALUE, WRONG_STEP)
                                + " ELSE CAST(generate_series({0}, {1}, {2}) AS {type}) END");
    }

    private static List<Long> dates(long start, long end, Step step, ZoneId sessionZone) {
        if (step.months == 0 && step.days == 0) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_PARAMETER_VALUE, "The step of a sequence of dates must be a day or more.");
        }
        ZoneId zone = step.months == 0 && step.micros == 0 ? ZoneOffset.UTC : sessionZone;
        LongUnaryOperator midnight =
                day -> TimeText.micros(LocalDate.ofEpochDay(day).atStartOfDay(), zone);
        return timestamps(midnight.applyAsLong(start), midnight.applyAsLong(end), step, zone).stream()
                .map(micros -> TimeText.local(micros, zone).toLocalDate().toEpochDay())
                .toList();
    }

    /** Each is counted from the start, so that a short month does not move the later ones. */
    private static List<Long> timestamps(long start, long end, Step step, ZoneId zone) {
        int direction = (int) Math.signum(step.length());
        if (start == end) {
            return List.of(start);
        } else if (direction != Long.compare(end, start)) {
            throw new InvalidInputException(ErrorCode.INVALID_PARAMETER_VALUE, WRONG_STEP);
        } else if (((double) end - start) / step.length() > MOST_TIMES) {
            throw new InvalidInputException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "Serac does not support a sequence of more than ten million dates or timestamps.");
        }
        ZonedDateTime first = TimeText.instant(start).atZone(zone);
        return LongStream.iterate(0, i -> i + 1)
                .mapToObj(i -> first.plusMonths(i * step.months)
                        .plusDays(i * step.days)
                        .plus(i * step.micros, ChronoUnit.MICROS)
                        .toInstant())
                .takeWhile(instant -> Integer.signum(instant.compareTo(TimeText.instant(end))) != direction)
                .map(TimeText::micros)
                .toList();
    }
}
