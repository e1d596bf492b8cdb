package dev.serac.transfer.internal.file;

import dev.serac.core.internal.storage.Storage;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A file of an object store as a stream. Its requests start small and grow, so that a look at the head costs little. */
final class RangedStream extends InputStream {
    private static final int FIRST_REQUEST = 1 << 16;
    private static final int LARGEST_REQUEST = 16 << 20;

    private final Storage storage;
    private final String location;
    private final Runnable beforeRequest;
    private final long size;
    private ByteBuffer part = ByteBuffer.allocate(0);
    private long fetched;

    RangedStream(Storage storage, String location, Runnable beforeRequest) {
        this.storage = storage;
        this.location = location;
        this.beforeRequest = beforeRequest;
        this.size = storage.size(location);
    }

    @Override
    public int read() {
        return hasMore() ? Byte.toUnsignedInt(part.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, part.remaining());
        part.get(target, offset, count);
        return count;
    }

    /** Java's gzip reader asks this to learn whether another member follows, and would else end early. */
    @Override
    public int available() {
        return part.hasRemaining() ? part.remaining() : fetched < size ? 1 : 0;
    }

    private boolean hasMore() {
        if (!part.hasRemaining() && fetched < size) {
            beforeRequest.run();
            int length =
                    (int) Math.min(size - fetched, Math.max(FIRST_REQUEST, Math.min(4 * fetched, LARGEST_REQUEST)));
            part = ByteBuffer.wrap(storage.read(location, fetched, length));
            fetched += length;
        }
        return part.hasRemaining();
    }
}
