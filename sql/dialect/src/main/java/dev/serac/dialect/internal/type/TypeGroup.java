package dev.serac.dialect.internal.type;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Several types that a function takes alike. */
public enum TypeGroup implements Expected {
    ANY,
    NUMERIC,
    INTEGRAL,
    DECIMAL,
    ANY_TIMESTAMP,
    YEAR_MONTH_INTERVAL,
    DAY_TIME_INTERVAL,
    ARRAY,
    MAP,
    STRUCT;

    @Override
    public boolean accepts(DataType given) {
        return switch (this) {
            case ANY -> true;
            case NUMERIC -> given.isNumeric();
            case INTEGRAL -> given.isIntegral();
            case DECIMAL -> given instanceof DataType.Decimal;
            case ANY_TIMESTAMP -> given.isTimestamp();
            case YEAR_MONTH_INTERVAL -> given instanceof DataType.Interval interval && interval.countsMonths();
            case DAY_TIME_INTERVAL -> given instanceof DataType.Interval interval && !interval.countsMonths();
            case ARRAY -> given instanceof DataType.ArrayOf;
            case MAP -> given instanceof DataType.MapOf;
            case STRUCT -> given instanceof DataType.Struct;
        };
    }

    @Override
    public @Nullable DataType castTarget(DataType given) {
        boolean open = given == VOID || given == STRING;
        return switch (this) {
            case NUMERIC -> open ? DOUBLE : null;
            case DECIMAL -> open ? new DataType.Decimal(38, 18) : null;
            case ANY_TIMESTAMP -> open || given == DATE ? TIMESTAMP : null;
            case INTEGRAL -> given == VOID ? INT : null;
            case YEAR_MONTH_INTERVAL -> given == VOID ? DataType.Interval.YEAR_TO_MONTH : null;
            case DAY_TIME_INTERVAL -> given == VOID ? DataType.Interval.DAY_TO_SECOND : null;
            case ARRAY -> given == VOID ? new DataType.ArrayOf(VOID) : null;
            case MAP -> given == VOID ? new DataType.MapOf(VOID, VOID) : null;
            case ANY, STRUCT -> null;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
