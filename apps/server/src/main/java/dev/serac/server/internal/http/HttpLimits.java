package dev.serac.server.internal.http;

import java.time.Duration;

/**
 * What clients together may take of the server.
 *
 * @param patience how long a client has to send a body, and at least to take a reply
 * @param bodyBytes the heap for large bodies, from their first byte until they are answered
 * @param replyBytes the heap for large replies that their clients have not taken yet
 * @param workers how many requests are worked on at once
 */
public record HttpLimits(Duration patience, long bodyBytes, long replyBytes, int connections, int workers) {
    /** A body or reply up to this size is part of its connection's cost, so large ones never crowd it out. */
    static final int SMALL_BYTES = 64 << 10;

    private static final int CONNECTION_BYTES = 2 * SMALL_BYTES;
    private static final int MOST_CONNECTIONS = 10_000;
    private static final int WORKERS = 200;

    public static HttpLimits forHeap(long heap) {
        return new HttpLimits(
                Duration.ofSeconds(30),
                heap / 4,
                heap / 8,
                (int) Math.min(MOST_CONNECTIONS, heap / 4 / CONNECTION_BYTES),
                WORKERS);
    }
}
