package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.TypeGroup.ANY_TIMESTAMP;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.DatePattern;
import dev.serac.error.ErrorCode;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Dates and timestamps as text in a pattern, and back. */
final class DatePatternFunctions {
    static final String NAMES = "date_format from_unixtime unix_timestamp to_unix_timestamp to_date try_to_date"
            + " to_timestamp try_to_timestamp to_timestamp_ltz to_timestamp_ntz to_time try_to_time";

    private static final Typed.Literal USUAL = Typed.Literal.of("yyyy-MM-dd HH:mm:ss");
    private static final Expected TEXT_OR_MOMENT = STRING.or(DATE).or(ANY_TIMESTAMP);

    private DatePatternFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "date_format" -> formatted(call.count(2, 2).expect(1, STRING));
            case "from_unixtime" -> {
                call.defaults(1, USUAL).takes(BIGINT, STRING);
                yield formatted(call.set(
                        0,
                        NumberCalls.mostly(
                                call.name(),
                                TIMESTAMP,
                                List.of(call.get(0)),
                                "CASE WHEN {0} BETWEEN -9000000000000 AND 9000000000000 THEN make_timestamptz({0} * 1000000) END",
                                // Spark keeps the low 64 bits.
                                a -> a.whole(0) * 1_000_000)));
            }
            case "unix_timestamp", "to_unix_timestamp" -> unixSeconds(call);
            case "to_date", "try_to_date" -> converted(call, DATE);
            case "to_timestamp", "try_to_timestamp", "to_timestamp_ltz" -> converted(call, TIMESTAMP);
            case "to_timestamp_ntz" -> converted(call, TIMESTAMP_NTZ);
            case "to_time", "try_to_time" -> time(call.takesUpTo(1, STRING, STRING));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed formatted(Call call) {
        Function<String, DatePattern> patterns = TimeCalls.remembering(DatePattern::forFormatting);
        String pattern = TimeCalls.constantText(call, 1);
        Typed inUtc = TimeCalls.localInUtc(call, 0);
        ZoneId zone = call.clock().zone();
        UnaryOperator<Typed> inJava = value -> TimeCalls.either(
                call,
                "date_format",
                List.of(value, call.get(1)),
                STRING,
                null,
                a -> patterns.apply(a.text(1)).formatTimestamp(a.whole(0), zone));
        String format = pattern == null ? null : DuckDbDateFormats.forFormatting(pattern);
        if (format == null || inUtc == null) {
            return inJava.apply(call.get(0));
        }
        // Other years have a sign, which DuckDB writes differently.
        return Lambdas.let(
                inUtc,
                local -> Typed.sql(
                        STRING,
                        "CASE WHEN {0} >= TIMESTAMP '0001-01-01' AND {0} < TIMESTAMP '10000-01-01' THEN strftime({0}, {1}) ELSE {2} END",
                        local,
                        Typed.Literal.of(format),
                        inJava.apply(local)));
    }

    private static Typed unixSeconds(Call call) {
        Typed timestamp;
        if (call.size() == 0 && call.name().equals("unix_timestamp")) {
            timestamp = call.shownExactly("unix_timestamp(current_timestamp(), " + USUAL.value() + ")")
                    .other("now");
        } else {
            timestamp = byPattern(call.defaults(1, USUAL).takes(TEXT_OR_MOMENT, STRING), TIMESTAMP);
        }
        return TimeCalls.either(
                call,
                "unix_timestamp",
                List.of(timestamp),
                BIGINT,
                "epoch_us({0}) // 1000000",
                a -> a.whole(0) / 1_000_000);
    }

    private static Typed converted(Call call, DataType type) {
        call.takesUpTo(1, type == TIMESTAMP && call.size() == 1 ? TEXT_OR_MOMENT.or(NUMERIC) : TEXT_OR_MOMENT, STRING);
        if (call.size() == 2) {
            return call.cast(byPattern(call, type == DATE ? TIMESTAMP : type), type);
        }
        if (isLenient(call) && call.type(0).isNumeric()) {
            // Only NaN and the infinities give NULL.
            return call.type(0).isFloating()
                    ? call.other("timestamp_seconds", call.get(0))
                    : call.cast(call.get(0), type);
        }
        return isLenient(call) ? Casts.tryCast(call.get(0), type, call.clock()) : call.cast(call.get(0), type);
    }

    private static Typed time(Call call) {
        if (isLenient(call)) {
            call.shownExactly("try_to_time(to_time(" + call.texts(0, ", ") + "))");
        }
        if (call.size() == 1) {
            return converted(call, TIME);
        }
        Function<String, DatePattern> patterns = TimeCalls.remembering(DatePattern::forParsing);
        JavaCalls.Body body = a -> patterns.apply(a.text(1)).parseTime(a.text(0));
        return TimeCalls.java(call, TIME, isLenient(call) ? TimeCalls.orNull(body, ErrorCode.CANNOT_PARSE_TIME) : body);
    }

    /** Only text needs the pattern. Spark takes the microseconds of any other timestamp as they are, whatever its type. */
    private static Typed byPattern(Call call, DataType type) {
        if (call.type(0) != STRING) {
            return TimeCalls.sameMicros(call.type(0) == DATE ? call.cast(call.get(0), TIMESTAMP) : call.get(0), type);
        }
        String pattern = TimeCalls.constantText(call, 1);
        Function<String, DatePattern> patterns = TimeCalls.remembering(DatePattern::forParsing);
        ZoneId zone = type == TIMESTAMP ? call.clock().zone() : null;
        JavaCalls.Body strict = a -> patterns.apply(a.text(1)).parseTimestamp(a.text(0), zone);
        JavaCalls.Body body = isLenient(call) ? TimeCalls.orNull(strict, ErrorCode.CANNOT_PARSE_TIMESTAMP) : strict;
        UnaryOperator<Typed> inJava =
                text -> TimeCalls.either(call, call.name(), List.of(text, call.get(1)), type, null, body);
        DuckDbDateFormats.Reading reading = pattern == null ? null : DuckDbDateFormats.forParsing(pattern);
        if (reading == null
                || call.get(0) instanceof Typed.Literal
                || !call.clock().isUtcFor(type)) {
            return inJava.apply(call.get(0));
        }
        return Lambdas.let(
                call.get(0),
                text -> Typed.sql(
                        type,
                        "coalesce(CASE WHEN regexp_full_match({0}, {1}) THEN "
                                + TimeCalls.fromMicros(type, "epoch_us(try_strptime({0}, {2}))") + " END, {3})",
                        text,
                        Typed.Literal.of(reading.shape()),
                        Typed.Literal.of(reading.format()),
                        inJava.apply(text)));
    }

    private static boolean isLenient(Call call) {
        return call.name().startsWith("try_");
    }
}
