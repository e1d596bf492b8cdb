package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.TypeGroup.ANY_TIMESTAMP;
import static dev.serac.dialect.internal.value.TimeText.MICROS_A_DAY;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.dialect.internal.typed.DateRanges;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.DatePattern;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The functions that take one field out of a date, a time, a timestamp or an interval. */
final class DateFields {
    static final String NAMES = "year quarter month day dayofmonth dayofweek weekday dayofyear weekofyear hour minute"
            + " second dayname monthname extract date_part datepart";

    private static final DataType SECONDS = new DataType.Decimal(8, 6);

    private enum Field {
        YEAR("year({0})", ChronoField.YEAR, "Y YEARS YR YRS"),
        YEAROFWEEK("isoyear({0})", IsoFields.WEEK_BASED_YEAR, ""),
        QUARTER("quarter({0})", IsoFields.QUARTER_OF_YEAR, "QTR"),
        MONTH("month({0})", ChronoField.MONTH_OF_YEAR, "MON MONS MONTHS"),
        WEEK("week({0})", IsoFields.WEEK_OF_WEEK_BASED_YEAR, "W WEEKS"),
        DAY("day({0})", ChronoField.DAY_OF_MONTH, "D DAYS"),
        DAYOFWEEK("dayofweek({0}) + 1", WeekFields.SUNDAY_START.dayOfWeek(), "DOW"),
        DAYOFWEEK_ISO("isodow({0})", ChronoField.DAY_OF_WEEK, "DOW_ISO"),
        DOY("dayofyear({0})", ChronoField.DAY_OF_YEAR, ""),
        HOUR("hour({0})", ChronoField.HOUR_OF_DAY, "H HOURS HR HRS"),
        MINUTE("minute({0})", ChronoField.MINUTE_OF_HOUR, "M MIN MINS MINUTES"),
        SECOND("second({0})", ChronoField.SECOND_OF_MINUTE, "S SEC SECONDS SECS");

        private final String sql;

        @SuppressWarnings("ImmutableEnumChecker") // The JDK's fields do not change.
        private final TemporalField field;

        private final String otherNames;

        Field(String sql, TemporalField field, String otherNames) {
            this.sql = sql;
            this.field = field;
            this.otherNames = otherNames;
        }

        boolean isNamed(String word) {
            return Stream.of((name() + " " + otherNames).split(" ")).anyMatch(word::equalsIgnoreCase);
        }
    }

    private DateFields() {}

    static Typed resolve(Call call) {
        String name = call.name();
        return switch (name) {
            case "extract", "date_part", "datepart" -> extract(call.count(2, 2));
            case "dayname", "monthname" -> {
                boolean day = name.equals("dayname");
                DatePattern pattern = DatePattern.forFormatting(day ? "EEE" : "MMM");
                yield TimeCalls.either(
                        call.takes(DATE), STRING, "left(" + name + "({0}), 3)", a -> pattern.formatDate(a.whole(0)));
            }
            case "weekday" ->
                TimeCalls.either(
                        call.takes(DATE),
                        INT,
                        "CAST(isodow({0}) - 1 AS INTEGER)",
                        a -> Math.floorMod(a.whole(0) + 3, 7));
            case "dayofmonth" -> field(call.count(1, 1), 0, Field.DAY);
            case "dayofyear" -> field(call.count(1, 1), 0, Field.DOY);
            case "weekofyear" -> field(call.count(1, 1), 0, Field.WEEK);
            default -> field(call.count(1, 1), 0, Field.valueOf(name.toUpperCase(Locale.ROOT)));
        };
    }

    private static Typed extract(Call call) {
        if (!call.name().equals("date_part")) {
            call.shown(call.name() + "({0} FROM {1})");
        }
        String word = (String) call.expect(0, STRING).constant(0);
        if (word == null) {
            return Typed.Literal.nullOf(DOUBLE);
        }
        DataType type = call.type(1);
        Field field = Stream.of(Field.values())
                .filter(known -> known.isNamed(word) && has(type, known))
                .findFirst()
                .orElseThrow(() -> call.error(
                        ErrorCode.INVALID_EXTRACT_FIELD,
                        "A value of the type " + type.sql() + " has no field '" + word + "'. It has "
                                + Stream.of(Field.values())
                                        .filter(known -> has(type, known))
                                        .toList() + "."));
        if (type == INTERVAL || type instanceof DataType.Interval) {
            return ofInterval(call.get(1), field);
        } else if (field != Field.SECOND) {
            return field(call, 1, field);
        }
        return TimeCalls.either(
                call,
                "seconds",
                List.of(clockOf(call, 1)),
                SECONDS,
                seconds("microsecond({0})"),
                a -> BigDecimal.valueOf(Math.floorMod(a.whole(0), 60_000_000L), 6));
    }

    private static boolean has(DataType type, Field field) {
        if (type == INTERVAL || type instanceof DataType.Interval) {
            return IntervalUnit.named(field.name())
                    .filter(unit -> !(type instanceof DataType.Interval interval)
                            || (unit.compareTo(interval.first()) >= 0 && unit.compareTo(interval.last()) <= 0))
                    .isPresent();
        }
        return type != TIME || field.field.isTimeBased();
    }

    private static Typed field(Call call, int index, Field field) {
        boolean ofClock = field.field.isTimeBased();
        Typed value = ofClock
                ? clockOf(call, index)
                : call.type(index).isTimestamp() && call.clock().isUtcFor(call.type(index))
                        ? TimeCalls.local(call, call.get(index))
                        : call.expect(index, DATE).get(index);
        return TimeCalls.either(
                call,
                field,
                List.of(value),
                INT,
                field == Field.YEAR ? DateRanges.YEAR : "CAST(" + field.sql + " AS INTEGER)",
                a -> (value.type() == DATE
                                ? LocalDate.ofEpochDay(a.whole(0)).atStartOfDay()
                                : TimeText.local(a.whole(0), ZoneOffset.UTC))
                        .get(field.field));
    }

    /** A time, or a timestamp without a zone. */
    private static Typed clockOf(Call call, int index) {
        Typed value = call.expect(index, ANY_TIMESTAMP.or(TIME)).get(index);
        return value.type() == TIME ? value : TimeCalls.local(call, value);
    }

    private static Typed ofInterval(Typed interval, Field field) {
        boolean mixed = interval.type() == INTERVAL;
        String months = mixed ? "struct_extract({0}, 'months')" : "{0}";
        String micros = mixed ? "struct_extract({0}, 'micros')" : "{0}";
        String amount = switch (field) {
            case YEAR -> months + " // 12";
            case MONTH -> months + " % 12";
            case DAY -> micros + " // " + MICROS_A_DAY + (mixed ? " + struct_extract({0}, 'days')" : "");
            case HOUR -> micros + " // 3600000000 % 24";
            case MINUTE -> micros + " // 60000000 % 60";
            default -> micros + " % 60000000";
        };
        return field == Field.SECOND
                ? Typed.sql(SECONDS, seconds(amount), interval)
                : Typed.sql(
                        field == Field.YEAR || field == Field.DAY ? INT : TINYINT,
                        "CAST(" + amount + " AS {type})",
                        interval);
    }

    private static String seconds(String micros) {
        return "CAST(CAST(" + micros + " AS DECIMAL(8, 0)) * 0.000001 AS {type})";
    }
}
