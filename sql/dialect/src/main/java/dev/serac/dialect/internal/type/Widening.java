package dev.serac.dialect.internal.type;

import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import java.util.Optional;
import java.util.stream.IntStream;

/** Which casts may be made unasked, where a view or a file declares one type and its rows have another. */
public final class Widening {
    private Widening() {}

    /** Whether the cast changes no value. It may fail for one that does not fit. */
    public static boolean keepsValues(DataType from, DataType to) {
        if (from.equals(to) || from == VOID) {
            return true;
        } else if (from.isNested() || to.isNested()) {
            return from.isShapedLike(to)
                    && IntStream.range(0, from.parts().size())
                            .allMatch(i ->
                                    keepsValues(from.parts().get(i), to.parts().get(i)) && !hasMoved(from, to, i));
        } else if (from.isNumeric() && to.isNumeric()) {
            return to.isFloating()
                    ? from.isIntegral() || from == FLOAT
                    : !from.isFloating()
                            && CommonTypes.asDecimal(to).scale()
                                    >= CommonTypes.asDecimal(from).scale();
        }
        return to == STRING
                || (from.isTimestamp() && to.isTimestamp())
                || (from != STRING && CommonTypes.of(from, to).equals(Optional.of(to)));
    }

    /** A cast takes the members of a struct by position, so one that has moved would get another's name. */
    private static boolean hasMoved(DataType from, DataType to, int position) {
        return from instanceof DataType.Struct given
                && to instanceof DataType.Struct declared
                && !given.names().get(position).equals(declared.names().get(position))
                && declared.names().contains(given.names().get(position));
    }
}
