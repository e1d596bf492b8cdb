package dev.serac.engine.internal.arrow;

import dev.serac.format.internal.json.Json;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.validate.ValidateUtil;
import org.apache.arrow.vector.validate.ValidateVectorDataVisitor;
import org.jspecify.annotations.Nullable;

/** Arrow's check of values, and of the times and JSON that it leaves out. It is slow, so plainly valid vectors are spared it. */
final class ValueValidation extends ValidateVectorDataVisitor {
    @Override
    public @Nullable Void visit(BaseFixedWidthVector vector, Void unused) {
        if (vector.getField().getType() instanceof ArrowType.Time time) {
            long day = switch (time.getUnit()) {
                case SECOND -> 86_400L;
                case MILLISECOND -> 86_400_000L;
                default -> 86_400_000_000L;
            };
            for (int i = 0; i < vector.getValueCount(); i++) {
                long at = (long) i * vector.getTypeWidth();
                long ticks = time.getBitWidth() == Long.SIZE
                        ? vector.getDataBuffer().getLong(at)
                        : vector.getDataBuffer().getInt(at);
                ValidateUtil.validateOrThrow(
                        (ticks >= 0 && ticks < day) || vector.isNull(i), "A time is not within a day.");
            }
        }
        return vector instanceof DecimalVector decimals ? checkDigits(decimals) : super.visit(vector, null);
    }

    @Override
    public @Nullable Void visit(BaseVariableWidthVector vector, Void unused) {
        if (!isAscii(vector)) {
            super.visit(vector, null);
        }
        return checkJson(vector);
    }

    @Override
    public @Nullable Void visit(BaseLargeVariableWidthVector vector, Void unused) {
        super.visit(vector, null);
        return checkJson(vector);
    }

    /** Arrow's own check asks these for offsets, which they do not have. */
    @Override
    public @Nullable Void visit(FixedSizeListVector vector, Void unused) {
        return vector.getDataVector().accept(this, null);
    }

    private static @Nullable Void checkJson(FieldVector vector) {
        if (ArrowFields.JSON.equals(vector.getField().getMetadata().get(ArrowFields.EXTENSION))) {
            for (int i = 0; i < vector.getValueCount(); i++) {
                ValidateUtil.validateOrThrow(
                        vector.isNull(i) || Json.isValid(vector.getObject(i).toString()), "A value is not JSON.");
            }
        }
        return null;
    }

    /** Arrow's own check refuses a value that uses all of its digits. */
    private static @Nullable Void checkDigits(DecimalVector vector) {
        long limit = BigInteger.TEN.pow(Math.min(18, vector.getPrecision())).longValueExact();
        LongBuffer halves = view(vector.getDataBuffer(), (long) vector.getValueCount() * DecimalVector.TYPE_WIDTH)
                .asLongBuffer();
        for (int i = 0; i < halves.limit(); i += 2) {
            long low = halves.get(i);
            if (halves.get(i + 1) != low >> 63 || low >= limit || low <= -limit) {
                ValidateUtil.validateOrThrow(
                        vector.isNull(i / 2) || vector.getObject(i / 2).precision() <= vector.getPrecision(),
                        "A number has more than %s digits.",
                        vector.getPrecision());
            }
        }
        return null;
    }

    private static boolean isAscii(BaseVariableWidthVector vector) {
        if (vector.getValueCount() == 0) {
            return true;
        }
        IntBuffer offsets = view(vector.getOffsetBuffer(), (vector.getValueCount() + 1L) * Integer.BYTES)
                .asIntBuffer();
        int end = 0;
        for (int i = 0; i < offsets.limit(); i++) {
            if (offsets.get(i) < end) {
                return false;
            }
            end = offsets.get(i);
        }
        ByteBuffer bytes = view(vector.getDataBuffer(), end);
        int all = 0;
        for (int i = 0; i < end; i++) {
            all |= bytes.get(i);
        }
        return all >= 0;
    }

    private static ByteBuffer view(ArrowBuf buffer, long bytes) {
        Objects.checkFromIndexSize(0, bytes, buffer.capacity());
        return buffer.nioBuffer(0, Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());
    }
}
