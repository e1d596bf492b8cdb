package dev.serac.format.internal.avro;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An Avro container file in memory. Its blocks are decompressed one at a time. */
public final class AvroFile {
    static final byte[] MAGIC = {'O', 'b', 'j', 1};

    private final String location;
    private final byte[] bytes;
    private final AvroInput in;
    private final Map<String, String> metadata = new HashMap<>();
    private final byte[] sync;
    private final AvroType schema;

    public AvroFile(byte[] bytes, String location) {
        this.location = location;
        this.bytes = bytes;
        this.in = new AvroInput(bytes);
        try {
            if (!Arrays.equals(in.readFixed(MAGIC.length), MAGIC)) {
                throw new DamagedFileException(location, "it is not an Avro file");
            }
            for (int count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                for (int i = 0; i < count; i++) {
                    metadata.put(in.readString(), in.readString());
                }
            }
            this.sync = in.readFixed(16);
            this.schema =
                    AvroType.parse(Json.parse(metadata.getOrDefault("avro.schema", ""), location), new HashMap<>());
        } catch (IndexOutOfBoundsException | IllegalArgumentException | ClassCastException | NullPointerException e) {
            throw new DamagedFileException(location, "its Avro header cannot be read", e);
        }
    }

    public Map<String, String> metadata() {
        return Collections.unmodifiableMap(metadata);
    }

    public AvroType schema() {
        return schema;
    }

    /** Decodes each record in turn with the given function, and gives the results that are not null. Call it once. */
    public <T> List<T> decode(Function<AvroInput, @Nullable T> decoder) {
        List<T> results = new ArrayList<>();
        try (BlockInflater inflater = new BlockInflater(bytes.length)) {
            while (!in.atEnd()) {
                long count = in.readLong();
                AvroInput block = nextBlock(inflater);
                if (!Arrays.equals(in.readFixed(16), sync)) {
                    throw new DamagedFileException(location, "a block does not end with the file's marker");
                }
                for (long i = 0; i < count; i++) {
                    T result = decoder.apply(block);
                    if (result != null) {
                        results.add(result);
                    }
                }
                if (!block.atEnd()) {
                    throw new DamagedFileException(location, "a block holds more than its records");
                }
            }
        } catch (IndexOutOfBoundsException | ClassCastException | IllegalArgumentException e) {
            throw new DamagedFileException(location, "its records are cut short or do not fit their schema", e);
        }
        return results;
    }

    private AvroInput nextBlock(BlockInflater inflater) {
        int length = in.readInt();
        int start = in.position();
        in.skip(length);
        String codec = metadata.getOrDefault("avro.codec", "null");
        AvroInput inflated = codec.equals("deflate") ? inflater.inflate(bytes, start, length) : null;
        if (inflated != null) {
            return inflated;
        }
        // Avro puts a checksum after Snappy data.
        int end = start + (codec.equals("snappy") ? Math.max(0, length - 4) : length);
        return new AvroInput(Compression.decompress(codec, Arrays.copyOfRange(bytes, start, end), location));
    }
}
