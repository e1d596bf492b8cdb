package dev.serac.format.internal.schema;

/** The 32-bit x86 Murmur3 hash with seed 0, which the spec fixes for buckets. */
public final class Murmur3 {
    private Murmur3() {}

    public static int hash(long value) {
        return finish(mix(mix(0, (int) value), (int) (value >>> 32)), 8);
    }

    public static int hash(byte[] bytes) {
        int hash = 0;
        int whole = bytes.length & ~3;
        for (int i = 0; i < whole; i += 4) {
            hash = mix(hash, littleEndian(bytes, i, i + 4));
        }
        return finish(hash ^ scramble(littleEndian(bytes, whole, bytes.length)), bytes.length);
    }

    private static int littleEndian(byte[] bytes, int from, int to) {
        int word = 0;
        for (int i = to - 1; i >= from; i--) {
            word = (word << 8) | (bytes[i] & 0xFF);
        }
        return word;
    }

    private static int scramble(int word) {
        return Integer.rotateLeft(word * 0xcc9e2d51, 15) * 0x1b873593;
    }

    private static int mix(int hash, int word) {
        return Integer.rotateLeft(hash ^ scramble(word), 13) * 5 + 0xe6546b64;
    }

    private static int finish(int mixed, int length) {
        int hash = mixed ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }
}
