package dev.serac.format.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** Reads Avro's binary encoding from an array. Bad data raises {@link IndexOutOfBoundsException}. */
public final class AvroInput {
    private final byte[] data;
    private int position;

    public AvroInput(byte[] data) {
        this.data = data;
    }

    public boolean atEnd() {
        return position >= data.length;
    }

    public long readLong() {
        long bits = 0;
        for (int shift = 0; shift < 70; shift += 7) {
            byte next = data[position++];
            bits |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
        throw new IndexOutOfBoundsException("a number does not end");
    }

    public int readInt() {
        return (int) readLong();
    }

    public byte[] readFixed(int length) {
        skip(length);
        return Arrays.copyOfRange(data, position - length, position);
    }

    public byte[] readBytes() {
        return readFixed(readInt());
    }

    /** The next value as it is encoded. */
    public byte[] readEncoded(AvroType type) {
        int start = position;
        type.read(this);
        return Arrays.copyOfRange(data, start, position);
    }

    public String readString() {
        int length = readInt();
        skip(length);
        return new String(data, position - length, length, UTF_8);
    }

    public void skip(int length) {
        Objects.checkFromIndexSize(position, length, data.length);
        position += length;
    }

    /** The number of items in the next block of an array or map; 0 at its end. */
    public int readBlockCount() {
        int count = readInt();
        if (count < 0) {
            readLong();
        }
        // Every item of the arrays read here takes a byte or more.
        return Objects.checkIndex(Math.abs(count), data.length - position + 1);
    }
}
