package dev.serac.dialect.internal.function.text;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spark's hashes of values. The hash of each part is the seed of the next, and NULL changes nothing. */
public enum ValueHash {
    /** It differs from the usual Murmur3, and so from Iceberg's, in that each of the last bytes is a word of its own. */
    MURMUR3 {
        @Override
        long ofBytes(ByteBuffer in, long seed) {
            int hash = (int) seed;
            while (in.hasRemaining()) {
                int word = in.remaining() >= 4 ? in.getInt() : in.get();
                hash = Integer.rotateLeft(hash ^ (Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5
                        + 0xe6546b64;
            }
            hash ^= in.limit();
            hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
            hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
            return hash ^ (hash >>> 16);
        }
    },
    XXHASH64 {
        @Override
        long ofBytes(ByteBuffer in, long seed) {
            long hash = (in.remaining() >= 32 ? stripes(in, seed) : seed + PRIME5) + in.limit();
            while (in.remaining() >= 8) {
                hash = Long.rotateLeft(hash ^ round(0, in.getLong()), 27) * PRIME1 + PRIME4;
            }
            if (in.remaining() >= 4) {
                hash = Long.rotateLeft(hash ^ (Integer.toUnsignedLong(in.getInt()) * PRIME1), 23) * PRIME2 + PRIME3;
            }
            while (in.hasRemaining()) {
                hash = Long.rotateLeft(hash ^ (Byte.toUnsignedLong(in.get()) * PRIME5), 11) * PRIME1;
            }
            hash = (hash ^ (hash >>> 33)) * PRIME2;
            hash = (hash ^ (hash >>> 29)) * PRIME3;
            return hash ^ (hash >>> 32);
        }
    };

    private static final long PRIME1 = 0x9E3779B185EBCA87L;
    private static final long PRIME2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME3 = 0x165667B19E3779F9L;
    private static final long PRIME4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME5 = 0x27D4EB2F165667C5L;

    abstract long ofBytes(ByteBuffer in, long seed);

    public long of(DataType type, @Nullable Object value, long seed) {
        if (value instanceof List<?> items) {
            List<DataType> parts = type.parts();
            long hash = seed;
            for (int i = 0; i < items.size(); i++) {
                hash = of(parts.get(type instanceof DataType.Struct ? i : 0), items.get(i), hash);
            }
            return hash;
        } else if (value instanceof Long whole) {
            boolean narrow = (type.isIntegral() && type != BIGINT)
                    || type == DATE
                    || (type instanceof DataType.Interval interval && interval.countsMonths());
            return narrow ? ofInt(whole, seed) : ofLong(type == TIME ? whole * 1000 : whole, seed);
        } else if (value instanceof Double number) {
            // Adding zero takes the sign from a negative zero.
            return type == FLOAT
                    ? ofInt(Float.floatToIntBits(number.floatValue() + 0f), seed)
                    : ofLong(Double.doubleToLongBits(number + 0d), seed);
        } else if (value instanceof BigDecimal number && type instanceof DataType.Decimal decimal) {
            BigInteger digits = number.setScale(decimal.scale()).unscaledValue();
            return decimal.precision() <= 18 ? ofLong(digits.longValue(), seed) : ofArray(digits.toByteArray(), seed);
        } else if (value instanceof Boolean truth) {
            return ofInt(truth ? 1 : 0, seed);
        }
        return value == null
                ? seed
                : ofArray(value instanceof Bytes bytes ? bytes.array() : ((String) value).getBytes(UTF_8), seed);
    }

    private long ofInt(long value, long seed) {
        return ofBytes(ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(0, (int) value), seed);
    }

    private long ofLong(long value, long seed) {
        return ofBytes(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(0, value), seed);
    }

    private long ofArray(byte[] bytes, long seed) {
        return ofBytes(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN), seed);
    }

    private static long stripes(ByteBuffer in, long seed) {
        long[] lanes = {seed + PRIME1 + PRIME2, seed + PRIME2, seed, seed - PRIME1};
        while (in.remaining() >= 32) {
            for (int i = 0; i < lanes.length; i++) {
                lanes[i] = round(lanes[i], in.getLong());
            }
        }
        long hash = Long.rotateLeft(lanes[0], 1)
                + Long.rotateLeft(lanes[1], 7)
                + Long.rotateLeft(lanes[2], 12)
                + Long.rotateLeft(lanes[3], 18);
        for (long lane : lanes) {
            hash = (hash ^ round(0, lane)) * PRIME1 + PRIME4;
        }
        return hash;
    }

    private static long round(long lane, long word) {
        return Long.rotateLeft(lane + word * PRIME2, 31) * PRIME1;
    }
}
