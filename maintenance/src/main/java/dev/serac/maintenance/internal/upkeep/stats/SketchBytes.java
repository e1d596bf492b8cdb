package dev.serac.maintenance.internal.upkeep.stats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.HashIterator;

/** The serial form of a compact Theta sketch. DataSketches' own serialiser refuses to run on Java releases after 21. */
final class SketchBytes {
    private static final byte SERIAL_VERSION = 3;
    private static final int READ_ONLY_COMPACT_ORDERED = 2 | 8 | 16;
    private static final int EMPTY = 4;
    private static final short DEFAULT_SEED_HASH = (short) 0x93CC;

    private SketchBytes() {}

    /** @param sketch ordered, and made with the default seed */
    static byte[] of(CompactSketch sketch) {
        int preambleLongs = sketch.isEmpty() ? 1 : sketch.isEstimationMode() ? 3 : 2;
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * (preambleLongs + sketch.getRetainedEntries()))
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) preambleLongs)
                .put(SERIAL_VERSION)
                .put((byte) sketch.getFamily().getID())
                .putShort((short) 0)
                .put((byte) (READ_ONLY_COMPACT_ORDERED | (sketch.isEmpty() ? EMPTY : 0)))
                .putShort(sketch.isEmpty() ? 0 : DEFAULT_SEED_HASH);
        if (preambleLongs > 1) {
            bytes.putInt(sketch.getRetainedEntries()).putFloat(1);
        }
        if (preambleLongs > 2) {
            bytes.putLong(sketch.getThetaLong());
        }
        for (HashIterator hashes = sketch.iterator(); hashes.next(); ) {
            bytes.putLong(hashes.get());
        }
        return bytes.array();
    }
}
