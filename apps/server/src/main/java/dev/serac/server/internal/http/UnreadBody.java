package dev.serac.server.internal.http;

import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Callback;

/**
 * Discards the body of a request that was answered without it, with no thread waiting. A connection that is closed while bytes
 * still arrive is reset, and the client loses the answer.
 */
final class UnreadBody implements Runnable {
    static final int MOST_BYTES = 4 * RequestBody.MAX_BYTES;

    private final Request request;
    private final Callback done;
    private long discarded;

    UnreadBody(Request request, Callback done) {
        this.request = request;
        this.done = done;
    }

    static boolean isAnnounced(Request request) {
        return request.getLength() > 0 || request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
    }

    @Override
    public void run() {
        for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
            discarded += chunk.remaining();
            chunk.release();
            if (chunk.isLast() || Content.Chunk.isFailure(chunk) || discarded > MOST_BYTES) {
                done.succeeded();
                return;
            }
        }
        request.demand(this);
    }
}
