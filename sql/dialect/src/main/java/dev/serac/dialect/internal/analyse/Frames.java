package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.WindowSpec;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.TimeText;
import dev.serac.error.ErrorCode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The frame of a window. DuckDB takes no negative offset, so such a bound changes its side. */
final class Frames {
    private final Analyser analyser;
    private final Position at;
    private final WindowSpec.Frame frame;
    /** The type in which offsets are measured. */
    private final DataType key;

    private final List<Typed> offsets = new ArrayList<>();

    private record Bound(WindowSpec.Side side, String sql, String text) {}

    Frames(Analyser analyser, Position at, WindowSpec.Frame frame, List<Typed.SortKey> order) {
        this.analyser = analyser;
        this.at = at;
        this.frame = frame;
        this.key = frame.rows() ? INT : order.size() == 1 ? order.get(0).value().type() : VOID;
    }

    /** Its value is the template of {@link Typed.Window#frame}. */
    Argument analyse() {
        Bound start = bound(frame.start());
        Bound end = bound(frame.end());
        if (start.side.compareTo(end.side) > 0
                || start.sql.equals("UNBOUNDED FOLLOWING")
                || end.sql.equals("UNBOUNDED PRECEDING")) {
            throw at.error(ErrorCode.DATATYPE_MISMATCH, "The frame of this window ends before it starts.");
        }
        String unit = frame.rows() ? "ROWS BETWEEN " : "RANGE BETWEEN ";
        return new Argument(
                Typed.sql(VOID, unit + start.sql + " AND " + end.sql, offsets), unit + start.text + " AND " + end.text);
    }

    private Bound bound(WindowSpec.Bound bound) {
        WindowSpec.Side side = bound.side();
        if (bound.offset() == null) {
            String words = side == WindowSpec.Side.CURRENT ? "CURRENT ROW" : "UNBOUNDED " + side;
            return new Bound(side, words, words);
        }
        Typed.Literal given = analyser.expressions.constant(bound.offset(), "A window's frame");
        Typed.Literal offset = converted(given);
        String written =
                analyser.expressions.analyse(bound.offset(), Scope.EMPTY).text();
        String text = side == WindowSpec.Side.PRECEDING && !offset.type().equals(given.type())
                ? "(- " + written + ") FOLLOWING"
                : written + " " + side;
        if (!(offset.value() instanceof Number number) || Double.isNaN(number.doubleValue())) {
            throw at.unsupported("NULL or NaN as the offset of a window's frame");
        } else if (number.doubleValue() == 0) {
            return new Bound(WindowSpec.Side.CURRENT, "CURRENT ROW", text);
        } else if (number.doubleValue() < 0) {
            side = side == WindowSpec.Side.PRECEDING ? WindowSpec.Side.FOLLOWING : WindowSpec.Side.PRECEDING;
            offset = new Typed.Literal(
                    offset.type(),
                    number instanceof BigDecimal decimal
                            ? decimal.negate()
                            : number instanceof Long whole ? (Object) (-whole) : (Object) (-number.doubleValue()));
        }
        offsets.add(key.isDateOrTimestamp() ? duration(offset) : offset);
        return new Bound(side, "{" + (offsets.size() - 1) + "} " + side, text);
    }

    private Typed.Literal converted(Typed.Literal offset) {
        DataType type = offset.type();
        if (frame.rows() ? type.isIntegral() : key.isNumeric() && (type.isNumeric() || type == STRING)) {
            Typed cast = analyser.cast(offset, key);
            return cast instanceof Typed.Literal literal ? literal : analyser.context.evaluate(cast);
        } else if (type instanceof DataType.Interval interval
                ? key.isTimestamp()
                        || (key == DATE
                                && (interval.countsMonths()
                                        || interval.equals(new DataType.Interval(IntervalUnit.DAY, IntervalUnit.DAY))))
                        || (key instanceof DataType.Interval other && other.countsMonths() == interval.countsMonths())
                : key == DATE && type == INT) {
            return offset;
        }
        throw at.error(
                ErrorCode.DATATYPE_MISMATCH,
                frame.rows()
                        ? "ROWS takes a whole number."
                        : "RANGE with an offset needs one ORDER BY key, of a type that goes with the offset.");
    }

    /** Whole days are those of the calendar, also where the clocks change. */
    private static Typed duration(Typed.Literal offset) {
        if (!(offset.type() instanceof DataType.Interval interval)) {
            return Typed.sql(VOID, "to_days({0})", offset);
        }
        return Typed.sql(
                VOID,
                interval.countsMonths()
                        ? "to_months({0})"
                        : "to_days(CAST({0} // " + TimeText.MICROS_A_DAY + " AS INTEGER)) + to_microseconds({0} % "
                                + TimeText.MICROS_A_DAY + ")",
                offset);
    }
}
