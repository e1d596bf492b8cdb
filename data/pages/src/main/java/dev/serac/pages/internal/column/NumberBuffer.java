package dev.serac.pages.internal.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Booleans, integers, and the bits of floats and doubles. Values of four bytes are sign-extended. */
public final class NumberBuffer extends ValueBuffer {
    private final int width;
    private long[] items;

    /** @param width 4 or 8, or 0 for booleans */
    public NumberBuffer(int width, int capacity) {
        this.width = width;
        this.items = new long[capacity];
    }

    /** The array itself, which may be longer than the list. */
    public long[] items() {
        return items;
    }

    public void add(long value) {
        reserve(1);
        items[size++] = value;
    }

    public void addSequence(long first, int step, int count) {
        reserve(count);
        long[] to = items;
        int at = size;
        for (int i = 0; i < count; i++) {
            to[at + i] = first + (long) i * step;
        }
        size += count;
    }

    @Override
    public int plainBytes() {
        return width == 0 ? (size + 7) / 8 : size * width;
    }

    @Override
    public void writePlain(ByteBuffer out) {
        int start = out.position();
        if (width == Long.BYTES) {
            out.asLongBuffer().put(items, 0, size);
        } else if (width == Integer.BYTES) {
            out.asIntBuffer().put(narrowed());
        } else {
            out.put(bits());
        }
        out.position(start + plainBytes());
    }

    @Override
    public void readPlain(ByteBuffer in, int count) {
        size = 0;
        reserve(count);
        size = count;
        if (width == Long.BYTES) {
            in.asLongBuffer().get(items, 0, count);
        } else if (width == Integer.BYTES) {
            int[] narrow = new int[count];
            in.asIntBuffer().get(narrow);
            readWidened(narrow, count);
        } else {
            byte[] bits = new byte[plainBytes()];
            in.get(bits);
            readBits(bits);
        }
    }

    /** Takes these values in the place of those that it has. */
    public void readWidened(int[] narrow, int count) {
        size = 0;
        reserve(count);
        size = count;
        long[] wide = items;
        for (int i = 0; i < count; i++) {
            wide[i] = narrow[i];
        }
    }

    @Override
    public byte[] bytesOf(int index) {
        return Arrays.copyOf(
                ByteBuffer.allocate(Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(items[index])
                        .array(),
                Math.max(1, width));
    }

    @Override
    int longest() {
        return Long.BYTES;
    }

    @Override
    void add(ValueBuffer from, int index) {
        add(((NumberBuffer) from).items[index]);
    }

    @Override
    void addAll(ValueBuffer from, int[] indexes, int count) {
        reserve(count);
        gather(((NumberBuffer) from).items, indexes, count, items, size);
        size += count;
    }

    @Override
    int hashOf(int index) {
        return (int) ((items[index] * 0x9E3779B97F4A7C15L) >>> 32);
    }

    @Override
    boolean isSame(int index, ValueBuffer other, int otherIndex) {
        return items[index] == ((NumberBuffer) other).items[otherIndex];
    }

    private static void gather(long[] from, int[] indexes, int count, long[] to, int at) {
        for (int i = 0; i < count; i++) {
            to[at + i] = from[indexes[i]];
        }
    }

    private int[] narrowed() {
        int[] narrow = new int[size];
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = (int) items[i];
        }
        return narrow;
    }

    private byte[] bits() {
        byte[] bits = new byte[plainBytes()];
        for (int i = 0; i < size; i++) {
            bits[i >> 3] |= (byte) (items[i] << (i & 7));
        }
        return bits;
    }

    private void readBits(byte[] bits) {
        for (int i = 0; i < size; i++) {
            items[i] = bits[i >> 3] >> (i & 7) & 1;
        }
    }

    @Override
    void reserve(int values, long bytes) {
        reserve(values);
    }

    private void reserve(int more) {
        if (more > items.length - size) {
            items = Arrays.copyOf(items, grown(items.length, (long) size + more));
        }
    }
}
