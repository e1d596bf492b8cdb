package dev.serac.dialect.internal.type;

import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;

import dev.serac.format.internal.value.Values;
import dev.serac.schema.Types;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells the types that Spark lacks apart, and says where they meet others. */
public final class ExtraTypes {
    private ExtraTypes() {}

    public static boolean isUuid(DataType type) {
        return type instanceof DataType.Extra extra && extra.iceberg().equals(Types.UUID);
    }

    public static boolean isNanos(DataType type) {
        return type instanceof DataType.Extra extra && Values.isNanos(extra.iceberg());
    }

    public static boolean isShape(DataType type) {
        return type instanceof DataType.Extra extra && Values.isShape(extra.iceberg());
    }

    /** Whether it is a date, or a timestamp of any precision. */
    public static boolean isPointInTime(DataType type) {
        return type.isDateOrTimestamp() || isNanos(type);
    }

    /** The timestamp of microseconds for one of nanoseconds. Any other type stays. */
    public static DataType inMicros(DataType type) {
        return type instanceof DataType.Extra extra && isNanos(type)
                ? Values.isZoned(extra.iceberg()) ? TIMESTAMP : TIMESTAMP_NTZ
                : type;
    }

    /** The timestamp of nanoseconds for one of microseconds. */
    public static DataType inNanos(DataType timestamp) {
        return new DataType.Extra(timestamp == TIMESTAMP ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMP_NS);
    }

    /** The type with text in the place of the parts, at any depth, that pass a test. */
    public static DataType asText(DataType type, Predicate<DataType> test) {
        return test.test(type)
                ? STRING
                : type.withParts(
                        type.parts().stream().map(part -> asText(part, test)).toList());
    }

    /** Of two different types, one of which is extra. Spark reads a UUID as text, so those two meet in text. */
    static Optional<DataType> common(DataType a, DataType b) {
        if (a == STRING || b == STRING) {
            return Optional.of(isUuid(a) || isUuid(b) ? STRING : a == STRING ? b : a);
        } else if (isPointInTime(a) && isPointInTime(b)) {
            return Optional.of(inNanos(inMicros(inMicros(a) == TIMESTAMP ? a : b)));
        }
        return givesWay(a, b) ? Optional.of(b) : givesWay(b, a) ? Optional.of(a) : Optional.empty();
    }

    /** A shape from text or bytes has the default system of coordinates, since none was said. */
    private static boolean givesWay(DataType shape, DataType other) {
        return shape instanceof DataType.Extra plain
                && other instanceof DataType.Extra given
                && (plain.iceberg().equals(Types.GEOMETRY) || plain.iceberg().equals(Types.GEOGRAPHY))
                && plain.iceberg().kind() == given.iceberg().kind();
    }
}
