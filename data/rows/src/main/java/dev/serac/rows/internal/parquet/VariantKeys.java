package dev.serac.rows.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.variant.ImmutableMetadata;

/**
 * A stored variant's dictionary, which can take more keys. Parquet's reader asks for the key of every shredded field, while
 * writers list only those that the row has.
 */
final class VariantKeys extends ImmutableMetadata {
    private static final int VERSION = 1;
    private static final int OFFSET_WIDTH_SHIFT = 6;

    private final ByteBuffer stored;
    private final List<byte[]> keys = new ArrayList<>();
    private final Map<String, Integer> ids = new HashMap<>();
    private boolean grown;

    VariantKeys(ByteBuffer stored) {
        super(stored.slice());
        this.stored = stored.slice();
        int header = this.stored.get(0) & 0xff;
        if ((header & 0xf) != VERSION) {
            throw new UnsupportedFeatureException(
                    "Serac does not support version " + (header & 0xf) + " of the variant encoding.");
        }
        int width = (header >> OFFSET_WIDTH_SHIFT) + 1;
        int count = number(0, width);
        for (int id = 0; id < count; id++) {
            int start = number(id + 1, width);
            ByteBuffer text = this.stored.slice(1 + (count + 2) * width + start, number(id + 2, width) - start);
            byte[] key = new byte[text.remaining()];
            text.get(key);
            keys.add(key);
            ids.putIfAbsent(new String(key, UTF_8), id);
        }
    }

    @Override
    public int getOrInsert(String key) {
        return ids.computeIfAbsent(key, absent -> {
            grown = true;
            keys.add(key.getBytes(UTF_8));
            return keys.size() - 1;
        });
    }

    @Override
    public ByteBuffer getEncodedBuffer() {
        if (!grown) {
            return stored.duplicate();
        }
        ByteBuffer encoded = ByteBuffer.allocate(1
                        + (keys.size() + 2) * Integer.BYTES
                        + keys.stream().mapToInt(key -> key.length).sum())
                .order(ByteOrder.LITTLE_ENDIAN);
        encoded.put((byte) (VERSION | ((Integer.BYTES - 1) << OFFSET_WIDTH_SHIFT)))
                .putInt(keys.size())
                .putInt(0);
        int end = 0;
        for (byte[] key : keys) {
            end += key.length;
            encoded.putInt(end);
        }
        keys.forEach(encoded::put);
        return encoded.flip();
    }

    /** The header is followed by the count of keys, and then by their offsets. */
    private int number(int position, int width) {
        int number = 0;
        for (int i = 0; i < width; i++) {
            number |= (stored.get(1 + position * width + i) & 0xff) << (Byte.SIZE * i);
        }
        return number;
    }
}
