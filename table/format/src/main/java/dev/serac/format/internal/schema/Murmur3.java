package dev.serac.format.internal.schema;

import org.apache.commons.codec.digest.MurmurHash3;

/** The 32-bit x86 Murmur3 hash with seed 0, which the spec fixes for buckets. */
public final class Murmur3 {
    private Murmur3() {}

    /** The spec hashes the little-endian bytes, and the library the big-endian ones. */
    public static int hash(long value) {
        return MurmurHash3.hash32(Long.reverseBytes(value), 0);
    }

    public static int hash(byte[] bytes) {
        return MurmurHash3.hash32x86(bytes);
    }
}
