package dev.serac.server.internal.http;

import dev.serac.server.internal.reply.HttpError;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;

/** Gathers one request's body as it arrives, with no thread waiting. Its memory follows what came, not what was announced. */
final class BodyReader implements Runnable {
    private final Request request;
    private final int limit;
    private final BodyBudget.Lease lease;
    private final Duration patience;
    private final Executor workers;
    private final long start = System.nanoTime();
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private byte[] bytes = new byte[0];
    private int size;

    BodyReader(Request request, int limit, BodyBudget.Lease lease, Duration patience, Executor workers) {
        this.request = request;
        this.limit = limit;
        this.lease = lease;
        this.patience = patience;
        this.workers = workers;
    }

    /** Completes on this thread or on a worker. The lease then covers the body's parsed form too. */
    CompletableFuture<byte[]> read() {
        String encoding = request.getHeaders().get(HttpHeader.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            result.completeExceptionally(
                    new HttpError(415, "BadRequestException", "Send the request body without Content-Encoding."));
        } else if (request.getLength() > limit) {
            result.completeExceptionally(tooLarge());
        } else {
            run();
        }
        return result;
    }

    @Override
    public void run() {
        try {
            for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
                take(chunk);
                if (chunk.isLast()) {
                    bytes = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
                    lease.resize(RequestBody.chargeFor(bytes));
                    result.complete(bytes);
                    return;
                }
            }
            awaitMore();
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
    }

    /** Jetty's idle time-out starts afresh with each byte, so for each wait it is cut to the time that is left. */
    private void awaitMore() {
        long left = patience.toMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        if (left <= 0) {
            throw tooSlow();
        }
        EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
        long usual = socket.getIdleTimeout();
        socket.setIdleTimeout(Math.min(usual, left));
        request.demand(() -> {
            socket.setIdleTimeout(usual);
            workers.execute(this);
        });
    }

    private void take(Content.Chunk chunk) {
        if (Content.Chunk.isFailure(chunk)) {
            throw chunk.getFailure() instanceof TimeoutException
                    ? tooSlow()
                    : HttpError.badRequest("The request body did not arrive in full. Send the request again.");
        }
        try {
            int more = chunk.remaining();
            if (more > limit - size) {
                throw tooLarge();
            }
            if (size + more > bytes.length) {
                long most = request.getLength() < 0 ? limit : request.getLength();
                int room = (int) Math.max(size + more, Math.min(2L * bytes.length, most));
                lease.resize(room > HttpLimits.SMALL_BYTES ? room : 0);
                bytes = Arrays.copyOf(bytes, room);
            }
            size += chunk.get(bytes, size, more);
        } finally {
            chunk.release();
        }
    }

    private HttpError tooSlow() {
        return new HttpError(
                408,
                "RequestTimeoutException",
                "The request body did not arrive within " + patience.toSeconds()
                        + " seconds. Nothing was changed. Send the request again.");
    }

    private HttpError tooLarge() {
        return new HttpError(
                413, "BadRequestException", "The request body is larger than the limit of " + limit + " bytes.");
    }
}
