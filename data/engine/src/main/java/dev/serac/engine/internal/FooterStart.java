package dev.serac.engine.internal;

import dev.serac.format.internal.parquet.ParquetFooter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes with which a Parquet footer starts, up to its row count. Files of one writer and schema share them, and comparing is
 * far quicker than parsing, above all in a process that has just started.
 */
final class FooterStart {
    private static final int MAGIC = 0x31524150;
    private static final int TAIL = 8;
    /** Thrift's mark for the next field, a long. */
    private static final byte ROW_COUNT = 0x16;

    private static final int LONGEST_COUNT = 9;

    private final byte[] bytes;
    private final Footers.Shape shape;

    private FooterStart(byte[] bytes, Footers.Shape shape) {
        this.bytes = bytes;
        this.shape = shape;
    }

    /**
     * Null for a footer whose fields come in another order.
     *
     * @param parsed how many of its bytes gave the shape
     */
    static @Nullable FooterStart of(ParquetFooter.RangeReader file, long size, int parsed, Footers.Shape shape) {
        byte[] head = read(file, size, parsed);
        // The count has a sign bit, and seven bits in a byte.
        int start = parsed - (Long.SIZE - Long.numberOfLeadingZeros(2 * shape.recordCount() + 1) + 6) / 7;
        return start > 0
                        && head.length == parsed
                        && head[start - 1] == ROW_COUNT
                        && countAt(head, start) == shape.recordCount()
                ? new FooterStart(Arrays.copyOf(head, start), shape)
                : null;
    }

    /** Null when the file's footer starts otherwise, or is damaged. */
    Footers.@Nullable Shape shapeOf(ParquetFooter.RangeReader file, long size) {
        byte[] head = read(file, size, bytes.length + LONGEST_COUNT);
        long rows = Arrays.mismatch(head, bytes) == bytes.length ? countAt(head, bytes.length) : -1;
        return rows < 0 ? null : shape.withCount(rows);
    }

    /** Empty when the file has no footer of so many bytes. */
    private static byte[] read(ParquetFooter.RangeReader file, long size, int count) {
        if (size < TAIL) {
            return new byte[0];
        }
        ByteBuffer tail = ByteBuffer.wrap(file.read(size - TAIL, TAIL)).order(ByteOrder.LITTLE_ENDIAN);
        int length = tail.getInt();
        return tail.getInt() == MAGIC && length >= count && length <= size - TAIL - Integer.BYTES
                ? file.read(size - TAIL - length, count)
                : new byte[0];
    }

    /** Negative for what is no count. */
    private static long countAt(byte[] head, int start) {
        long zigzag = 0;
        for (int at = start; at < head.length; at++) {
            zigzag |= (head[at] & 0x7FL) << (7 * (at - start));
            if (head[at] >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        return -1;
    }
}
