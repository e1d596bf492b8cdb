package dev.serac.dialect.internal.typed;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.value.TimeText.MICROS_A_DAY;

import dev.serac.dialect.internal.value.TimeText;
import dev.serac.dialect.internal.value.Timestamps;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Turns a comparison such as {@code year(day) = 2026} into a range of the column itself, which prunes files and needs no calendar for each
 * row. It knows the templates below, whose results never fall as their last argument rises. Each is used only for values that show as in UTC.
 */
public final class DateRanges {
    public static final String YEAR = "CAST(year({0}) AS INTEGER)";
    /** Of the name of a unit, and a date or a timestamp without a zone. */
    public static final String TRUNCATED = "date_trunc({0}, {1})";

    public static final String WITH_ZONE = "make_timestamptz(epoch_us({0}))";
    public static final String WITHOUT_ZONE = "make_timestamp(epoch_us({0}))";
    public static final String CAST = "CAST({0} AS {type})";

    private static final Set<String> RISING = Set.of(YEAR, TRUNCATED, WITH_ZONE, WITHOUT_ZONE, CAST);
    private static final List<String> COMPARISONS =
            List.of("{0} < {1}", "{0} <= {1}", "{0} = {1}", "{0} >= {1}", "{0} > {1}");
    private static final int MOST_RANGES = 32;
    /** Well within the timestamps that DuckDB has. */
    private static final long MOST_DAYS = 100_000_000;

    private DateRanges() {}

    /** The same condition with ranges, or else the template itself. It is for printing, since GROUP BY must still find its keys. */
    public static Typed.Template simplified(Typed.Template template) {
        List<Typed> sides = template.children();
        int comparison = COMPARISONS.indexOf(template.sql());
        try {
            if (comparison >= 0 && rises(sides.get(0)) && isKnown(sides.get(1))) {
                return range(sides.get(0), comparison, sides.get(1));
            } else if (comparison >= 0 && rises(sides.get(1)) && isKnown(sides.get(0))) {
                return range(sides.get(1), COMPARISONS.size() - 1 - comparison, sides.get(0));
            } else if (template.sql().equals("{0} IN {1}") && rises(sides.get(0))) {
                List<Typed> choices = sides.get(1).children();
                if (choices.size() <= MOST_RANGES && choices.stream().allMatch(DateRanges::isKnown)) {
                    return choices.stream()
                            .map(choice -> range(sides.get(0), COMPARISONS.indexOf("{0} = {1}"), choice))
                            .reduce((a, b) -> condition("{0} OR {1}", a, b))
                            .orElse(template);
                }
            }
            return template;
        } catch (ArithmeticException | DateTimeException beyondTheCalendar) {
            return template;
        }
    }

    private static Typed.Template range(Typed value, int comparison, Typed literal) {
        long bound = (Long) Objects.requireNonNull(((Typed.Literal) literal).value());
        long next = Math.addExact(bound, 1);
        return switch (COMPARISONS.get(comparison)) {
            case "{0} < {1}" -> bounded(value, "{0} < {1}", bound);
            case "{0} <= {1}" -> bounded(value, "{0} < {1}", next);
            case "{0} >= {1}" -> bounded(value, "{0} >= {1}", bound);
            case "{0} > {1}" -> bounded(value, "{0} >= {1}", next);
            default -> condition("{0} AND {1}", bounded(value, "{0} >= {1}", bound), bounded(value, "{0} < {1}", next));
        };
    }

    /** Goes inwards, each time to the least argument whose result reaches the bound. */
    private static Typed.Template bounded(Typed value, String comparison, long bound) {
        if (!rises(value)) {
            if (Math.abs(value.type() == DATE ? bound : bound / MICROS_A_DAY) > MOST_DAYS) {
                throw new ArithmeticException();
            }
            return condition(comparison, value, new Typed.Literal(value.type(), bound));
        }
        Typed.Template function = (Typed.Template) value;
        long micros = switch (function.sql()) {
            case YEAR ->
                Math.multiplyExact(LocalDate.of(Math.toIntExact(bound), 1, 1).toEpochDay(), MICROS_A_DAY);
            case TRUNCATED ->
                roundedUp(
                        bound,
                        String.valueOf(((Typed.Literal) function.children().get(0)).value()));
            default -> value.type() == DATE ? Math.multiplyExact(bound, MICROS_A_DAY) : bound;
        };
        Typed argument = argument(function);
        return bounded(
                argument,
                comparison,
                argument.type() == DATE ? -Math.floorDiv(Math.negateExact(micros), MICROS_A_DAY) : micros);
    }

    private static long roundedUp(long micros, String unitName) {
        TemporalUnit unit = Objects.requireNonNull(Timestamps.unit(unitName));
        long start = Timestamps.truncated(micros, unit, ZoneOffset.UTC);
        return start == micros
                ? micros
                : TimeText.micros(TimeText.local(start, ZoneOffset.UTC).plus(1, unit), ZoneOffset.UTC);
    }

    private static boolean rises(Typed value) {
        return value instanceof Typed.Template function
                && RISING.contains(function.sql())
                && (value.type().isDateOrTimestamp() || function.sql().equals(YEAR))
                && argument(function).type().isDateOrTimestamp()
                && (argument(function) instanceof Typed.Column || rises(argument(function)));
    }

    private static Typed argument(Typed.Template function) {
        return function.children().get(function.sql().equals(TRUNCATED) ? 1 : 0);
    }

    private static boolean isKnown(Typed value) {
        return value instanceof Typed.Literal literal && literal.value() instanceof Long;
    }

    private static Typed.Template condition(String sql, Typed left, Typed right) {
        return new Typed.Template(BOOLEAN, sql, List.of(left, right), true);
    }
}
