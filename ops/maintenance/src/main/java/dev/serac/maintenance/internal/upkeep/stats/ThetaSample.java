package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.tasks.internal.json.Portable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.HashIterator;

/**
 * What a compact Theta sketch holds, as a value that can travel between machines. DataSketches' own serialiser refuses to run on Java
 * releases after 21.
 */
final class ThetaSample implements Portable {
    private static final int MOST_HASHES = 4096;
    private static final byte SERIAL_VERSION = 3;
    private static final int READ_ONLY_COMPACT_ORDERED = 2 | 8 | 16;
    private static final int EMPTY = 4;
    private static final short DEFAULT_SEED_HASH = (short) 0x93CC;

    private long theta = Long.MAX_VALUE;

    /** All that lie below theta, ascending. */
    private long[] hashes = {};

    /** @param sketch made with the default seed */
    static ThetaSample of(CompactSketch sketch) {
        LongStream.Builder retained = LongStream.builder();
        for (HashIterator each = sketch.iterator(); each.next(); ) {
            retained.add(each.get());
        }
        ThetaSample sample = new ThetaSample();
        sample.add(sketch.getThetaLong(), retained.build());
        return sample;
    }

    void add(ThetaSample other) {
        add(other.theta, LongStream.of(other.hashes));
    }

    long estimate() {
        return (long) (hashes.length * ((double) Long.MAX_VALUE / theta));
    }

    byte[] serialise() {
        boolean sampled = theta < Long.MAX_VALUE;
        boolean empty = !sampled && hashes.length == 0;
        int preambleLongs = empty ? 1 : sampled ? 3 : 2;
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * (preambleLongs + hashes.length))
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) preambleLongs)
                .put(SERIAL_VERSION)
                .put((byte) Family.COMPACT.getID())
                .putShort((short) 0)
                .put((byte) (READ_ONLY_COMPACT_ORDERED | (empty ? EMPTY : 0)))
                .putShort(empty ? 0 : DEFAULT_SEED_HASH);
        if (!empty) {
            bytes.putInt(hashes.length).putFloat(1);
        }
        if (sampled) {
            bytes.putLong(theta);
        }
        LongStream.of(hashes).forEach(bytes::putLong);
        return bytes.array();
    }

    private void add(long otherTheta, LongStream others) {
        theta = Math.min(theta, otherTheta);
        hashes = LongStream.concat(LongStream.of(hashes), others)
                .filter(hash -> hash < theta)
                .sorted()
                .distinct()
                .toArray();
        if (hashes.length > MOST_HASHES) {
            theta = hashes[MOST_HASHES];
            hashes = Arrays.copyOf(hashes, MOST_HASHES);
        }
    }
}
