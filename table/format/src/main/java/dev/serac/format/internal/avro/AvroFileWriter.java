package dev.serac.format.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.schema.Murmur3;
import dev.serac.format.internal.value.ValueBytes;
import java.util.Map;
import java.util.UUID;

/** Builds a deflated Avro container file in memory. */
public final class AvroFileWriter {
    private static final int BLOCK_SIZE = 64 * 1024;

    private final AvroOutput file = new AvroOutput();
    private final AvroOutput block = new AvroOutput();
    private final byte[] sync;
    private int recordsInBlock;

    /** @param location seeds the marker between blocks, so that the same input gives the same file */
    public AvroFileWriter(String location, Object schemaJson, Map<String, String> metadata) {
        this.sync = ValueBytes.encode(new UUID(
                Murmur3.hash(location.getBytes(UTF_8)) * 0x9E3779B97F4A7C15L,
                location.hashCode() * 0xC2B2AE3D27D4EB4FL));
        file.writeFixed(AvroFile.MAGIC).writeLong(metadata.size() + 2L);
        metadata.forEach((key, value) -> file.writeString(key).writeString(value));
        file.writeString("avro.schema")
                .writeString(Json.write(schemaJson))
                .writeString("avro.codec")
                .writeString("deflate")
                .writeLong(0)
                .writeFixed(sync);
    }

    /** Where to encode the next record. */
    public AvroOutput nextRecord() {
        if (block.size() >= BLOCK_SIZE) {
            endBlock();
        }
        return nextRecordInBlock();
    }

    /** Like {@link #nextRecord}, but never starts a block. A file that is cut between blocks is still valid Avro. */
    public AvroOutput nextRecordInBlock() {
        recordsInBlock++;
        return block;
    }

    /** An estimate of the finished file's size. */
    public long size() {
        return file.size() + block.size() / 4L;
    }

    public byte[] finish() {
        if (recordsInBlock > 0) {
            endBlock();
        }
        return file.toArray();
    }

    private void endBlock() {
        file.writeLong(recordsInBlock).writeBytes(block.drainDeflated()).writeFixed(sync);
        recordsInBlock = 0;
    }
}
