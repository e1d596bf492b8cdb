package dev.serac.rows.internal.parquet;

import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.Values;
import dev.serac.rows.internal.file.Projection;
import dev.serac.rows.internal.file.StoredFields;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Turns one Parquet column's values into internal ones. */
final class ParquetLeaf extends PrimitiveConverter {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;

    private final Type type;
    private final Consumer<Object> target;
    private final boolean binary;
    private final boolean unsigned;
    private final long ticksPerSecond;
    private Object[] dictionary = {};

    ParquetLeaf(PrimitiveType column, Type type, Consumer<Object> target) {
        this.type = type;
        this.target = target;
        LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
        binary = column.getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
        unsigned = annotation instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer && !integer.isSigned();
        LogicalTypeAnnotation.TimeUnit unit = annotation
                        instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp
                ? stamp.getUnit()
                : annotation instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time ? time.getUnit() : null;
        ticksPerSecond = unit == null
                ? 0
                : switch (unit) {
                    case MILLIS -> 1000;
                    case MICROS -> 1_000_000;
                    case NANOS -> 1_000_000_000;
                };
    }

    @Override
    public boolean hasDictionarySupport() {
        return binary;
    }

    @Override
    public void setDictionary(Dictionary values) {
        dictionary = new Object[values.getMaxId() + 1];
        Arrays.setAll(dictionary, id -> decode(values.decodeToBinary(id)));
    }

    @Override
    public void addValueFromDictionary(int id) {
        target.accept(dictionary[id]);
    }

    @Override
    public void addBoolean(boolean value) {
        target.accept(value);
    }

    @Override
    public void addFloat(float value) {
        target.accept(value);
    }

    @Override
    public void addDouble(double value) {
        target.accept(value);
    }

    @Override
    public void addInt(int value) {
        if (type.kind() == Type.Kind.INT || type.kind() == Type.Kind.DATE) {
            target.accept(value);
        } else {
            addLong(unsigned ? Integer.toUnsignedLong(value) : value);
        }
    }

    @Override
    public void addLong(long value) {
        if (type instanceof Type.Decimal decimal) {
            target.accept(
                    unsigned
                            ? new BigDecimal(Long.toUnsignedString(value))
                            : BigDecimal.valueOf(value, decimal.scale()));
        } else {
            target.accept(ticksPerSecond == 0 ? value : StoredFields.inUnitOf(type, value, ticksPerSecond));
        }
    }

    @Override
    public void addBinary(Binary value) {
        target.accept(decode(value));
    }

    private Object decode(Binary value) {
        return switch (type.kind()) {
            case STRING -> RawText.of(value.getBytes());
            case FLOAT -> half(value.get2BytesLittleEndian());
            case UUID -> Projection.uuid(value.getBytes());
            case DECIMAL -> new BigDecimal(new BigInteger(value.getBytes()), ((Type.Decimal) type).scale());
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> {
                ByteBuffer int96 = ByteBuffer.wrap(value.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
                long nanosOfDay = int96.getLong();
                long seconds = (int96.getInt() - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY;
                // Spark's own sum overflows in the last years that it can count, and overflowing again undoes that.
                yield Values.isNanos(type) || seconds >= 0
                        ? StoredFields.timestamp(type, seconds, nanosOfDay)
                        : seconds * 1_000_000 + Math.floorDiv(nanosOfDay, 1000);
            }
            default -> Bytes.wrap(value.getBytes());
        };
    }

    /** IEEE's 16 bits: a sign, five of exponent and ten of fraction. */
    private static float half(short bits) {
        int exponent = (bits >> 10) & 0x1F;
        int fraction = bits & 0x3FF;
        float size = exponent == 0x1F
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
        return bits < 0 ? -size : size;
    }
}
