package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.function.Function;

/** The functions that make a date, a time or a timestamp of its fields. */
final class DateConstructors {
    static final String NAMES = "make_date make_time make_timestamp make_timestamp_ltz make_timestamp_ntz"
            + " try_make_timestamp try_make_timestamp_ltz try_make_timestamp_ntz";

    private static final DataType SECONDS = new DataType.Decimal(16, 6);

    private DateConstructors() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "make_date" ->
                TimeCalls.either(call.takes(INT, INT, INT), DATE, "make_date({*})", a -> TimeCalls.days(dateOf(a)));
            case "make_time" ->
                TimeCalls.java(
                        call.takes(INT, INT, SECONDS),
                        TIME,
                        a -> timeOf(a.integer(0), a.integer(1), micros(a.decimal(2)))
                                        .toNanoOfDay()
                                / 1000);
            default -> timestamp(call);
        };
    }

    private static Typed timestamp(Call call) {
        String name = call.name();
        boolean local = name.endsWith("_ntz");
        boolean lenient = name.startsWith("try_");
        int fields = call.size() > 3 ? 6 : 2;
        call.count(call.size() > 3 ? 6 : 1, local ? fields : fields + 1);
        if (fields == 6) {
            call.takesUpTo(6, INT, INT, INT, INT, INT, SECONDS, STRING);
            if (name.equals("try_make_timestamp")) {
                call.shown(name + "({0}, {1}, {2}, {3}, {4}, {5})");
            }
        } else {
            call.takesUpTo(1, DATE, TIME, STRING);
            if (name.endsWith("_ltz")) {
                call.shownAs("make_timestamp");
            } else if (local && lenient) {
                call.shownExactly(name + "(make_timestamp_ntz(" + call.texts(0, ", ") + "))");
            }
        }
        ZoneId usual = local ? ZoneOffset.UTC : call.clock().zone();
        Function<String, ZoneId> zones = TimeCalls.zones();
        JavaCalls.Body body = a -> {
            ZoneId zone = a.size() > fields ? zones.apply(a.text(fields)) : usual;
            return TimeText.micros(
                    fields == 6
                            ? ofSixFields(a)
                            : LocalDate.ofEpochDay(a.whole(0))
                                    .atTime(LocalTime.ofNanoOfDay(a.size() > 1 ? a.whole(1) * 1000 : 0)),
                    zone);
        };
        return TimeCalls.java(
                call,
                local ? TIMESTAMP_NTZ : TIMESTAMP,
                lenient ? TimeCalls.orNull(body, ErrorCode.INVALID_FRACTION_OF_SECOND) : body);
    }

    /** A leap second is the start of the next minute. */
    private static LocalDateTime ofSixFields(Arguments a) {
        long given = micros(a.decimal(5));
        // Spark keeps the low 32 bits of the whole seconds.
        long micros = (int) Math.floorDiv(given, 1_000_000) * 1_000_000L + Math.floorMod(given, 1_000_000);
        boolean leap = micros == 60_000_000;
        if (!leap && micros / 1_000_000 == 60) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_FRACTION_OF_SECOND,
                    "The seconds must be from 0 to 60, and are " + a.decimal(5) + ".");
        }
        return dateOf(a)
                .atTime(timeOf(a.integer(3), a.integer(4), leap ? 0 : micros))
                .plusMinutes(leap ? 1 : 0);
    }

    private static LocalDate dateOf(Arguments a) {
        return LocalDate.of(a.integer(0), a.integer(1), a.integer(2));
    }

    private static LocalTime timeOf(int hour, int minute, long micros) {
        return LocalTime.of(
                hour,
                minute,
                ChronoField.SECOND_OF_MINUTE.checkValidIntValue(Math.floorDiv(micros, 1_000_000)),
                Math.floorMod(micros, 1_000_000) * 1000);
    }

    private static long micros(BigDecimal seconds) {
        return seconds.movePointRight(6).longValueExact();
    }
}
