package dev.serac.dialect.internal.type;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The type in which values of different types meet: in a comparison, a CASE, an array or a UNION. */
public final class CommonTypes {
    private static final List<DataType> BY_WIDTH =
            List.of(TINYINT, SMALLINT, INT, BIGINT, DATE, TIMESTAMP_NTZ, TIMESTAMP);

    private CommonTypes() {}

    public static Optional<DataType> of(List<DataType> types) {
        Optional<DataType> common = Optional.of(VOID);
        for (DataType type : types) {
            common = common.flatMap(before -> of(before, type));
        }
        return common;
    }

    public static Optional<DataType> of(DataType a, DataType b) {
        if (a.equals(b) || b == VOID) {
            return Optional.of(a);
        } else if (a == VOID) {
            return Optional.of(b);
        } else if (a.isNested() || b.isNested()) {
            return ofNested(a, b);
        } else if (a instanceof DataType.Extra || b instanceof DataType.Extra) {
            return ExtraTypes.common(a, b);
        } else if (a == STRING || b == STRING) {
            DataType other = a == STRING ? b : a;
            return other instanceof DataType.Interval || other == INTERVAL
                    ? Optional.empty()
                    : Optional.of(other.isIntegral() ? BIGINT : other.isNumeric() ? DOUBLE : other);
        } else if ((a.isIntegral() && b.isIntegral()) || (a.isDateOrTimestamp() && b.isDateOrTimestamp())) {
            return Optional.of(BY_WIDTH.indexOf(a) > BY_WIDTH.indexOf(b) ? a : b);
        } else if (a.isNumeric() && b.isNumeric()) {
            return Optional.of(a.isFloating() || b.isFloating() ? DOUBLE : wider(asDecimal(a), asDecimal(b)));
        } else if (a instanceof DataType.Interval x
                && b instanceof DataType.Interval y
                && x.countsMonths() == y.countsMonths()) {
            return Optional.of(new DataType.Interval(
                    Collections.min(List.of(x.first(), y.first())), Collections.max(List.of(x.last(), y.last()))));
        }
        return Optional.empty();
    }

    /** The decimal type that holds every value of an integral or decimal type. */
    public static DataType.Decimal asDecimal(DataType exact) {
        return exact instanceof DataType.Decimal decimal
                ? decimal
                : new DataType.Decimal(exact == TINYINT ? 3 : exact == SMALLINT ? 5 : exact == INT ? 10 : 20, 0);
    }

    /** Beyond 38 digits, the fraction gives way. */
    private static DataType wider(DataType.Decimal a, DataType.Decimal b) {
        int whole = Math.max(a.wholeDigits(), b.wholeDigits());
        int scale = Math.min(Math.max(a.scale(), b.scale()), DataType.Decimal.MOST_DIGITS - whole);
        return new DataType.Decimal(whole + scale, scale);
    }

    private static Optional<DataType> ofNested(DataType a, DataType b) {
        if (!a.isShapedLike(b)) {
            return Optional.empty();
        }
        List<DataType> parts = new ArrayList<>();
        for (int i = 0; i < a.parts().size(); i++) {
            Optional<DataType> part = of(a.parts().get(i), b.parts().get(i));
            if (part.isEmpty()
                    || (a instanceof DataType.Struct x
                            && !x.names()
                                    .get(i)
                                    .equalsIgnoreCase(
                                            ((DataType.Struct) b).names().get(i)))) {
                return Optional.empty();
            }
            parts.add(part.get());
        }
        return Optional.of(a.withParts(parts));
    }
}
