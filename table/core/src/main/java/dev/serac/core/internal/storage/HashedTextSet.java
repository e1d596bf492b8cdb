package dev.serac.core.internal.storage;

/**
 * A set of texts in 11 to 22 bytes each. About once in 2^64 pairs it takes one text for another, so it serves only where a
 * false "contains" leaves a file in place. Not thread-safe.
 */
public final class HashedTextSet {
    private long[] slots = new long[1024];
    private int size;

    /** Whether the text is new. */
    public boolean add(String text) {
        long print = printOf(text);
        int slot = slotOf(print);
        if (slots[slot] == print) {
            return false;
        }
        slots[slot] = print;
        if (++size > slots.length / 4 * 3) {
            grow();
        }
        return true;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public boolean contains(String text) {
        return slots[slotOf(printOf(text))] != 0;
    }

    private int slotOf(long print) {
        int slot = (int) print & (slots.length - 1);
        while (slots[slot] != 0 && slots[slot] != print) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long print : old) {
            if (print != 0) {
                slots[slotOf(print)] = print;
            }
        }
    }

    /** Never 0, which marks a free slot. */
    private static long printOf(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
        }
        return hash == 0 ? 1 : hash;
    }
}
