package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;

import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Bytes;
import java.util.Arrays;
import java.util.List;

/** The aggregates that give a bitmap of 32,768 bits. */
final class BitmapAggregates {
    private static final int BYTES = 4096;

    private BitmapAggregates() {}

    static Typed resolve(Call call) {
        boolean positions = call.name().equals("bitmap_construct_agg");
        boolean and = call.name().equals("bitmap_and_agg");
        Typed values = AggregateFunctions.collected(
                call.takes(positions ? BIGINT : BINARY).get(0), call.options().withDistinct(true));
        return JavaCalls.of(
                call.name(),
                BINARY,
                List.of(values),
                given -> positions ? constructed(given.list(0)) : merged(given.list(0), and));
    }

    private static byte[] constructed(List<?> positions) {
        byte[] bitmap = new byte[BYTES];
        for (Object given : positions) {
            long position = (Long) given;
            if (position < 0 || position >= BYTES * Byte.SIZE) {
                throw new InvalidInputException(
                        ErrorCode.INVALID_BITMAP_POSITION,
                        "A bitmap has the positions 0 to 32767, and not " + position + ". Use bitmap_bit_position.");
            }
            bitmap[(int) position / Byte.SIZE] |= (byte) (1 << (position % Byte.SIZE));
        }
        return bitmap;
    }

    private static byte[] merged(List<?> bitmaps, boolean and) {
        byte[] merged = new byte[BYTES];
        Arrays.fill(merged, (byte) (and ? -1 : 0));
        for (Object given : bitmaps) {
            byte[] bitmap = Arrays.copyOf(((Bytes) given).array(), BYTES);
            for (int i = 0; i < BYTES; i++) {
                merged[i] = (byte) (and ? merged[i] & bitmap[i] : merged[i] | bitmap[i]);
            }
        }
        return merged;
    }
}
