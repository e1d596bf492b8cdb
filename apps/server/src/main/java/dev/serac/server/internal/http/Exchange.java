package dev.serac.server.internal.http;

import dev.serac.server.internal.reply.Reply;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Moves the bytes of one request and its reply, within the server's limits. No thread ever waits for the client. */
final class Exchange {
    /** The JDK copies all that it is given to write into a buffer outside the heap, and keeps that for the thread. */
    private static final int WRITE_BYTES = 256 << 10;

    /** Makes an exchange of each request. */
    static final class Intake extends Handler.Abstract {
        private final Dispatcher dispatcher;
        private final HttpLimits limits;
        private final SlowClients clients;
        private final RequestThreadLimit workers;
        private final BodyBudget budget;

        Intake(Dispatcher dispatcher, HttpLimits limits, SlowClients clients, RequestThreadLimit workers) {
            this.dispatcher = dispatcher;
            this.limits = limits;
            this.clients = clients;
            this.workers = workers;
            this.budget = new BodyBudget(limits.bodyBytes());
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            Exchange exchange = new Exchange(this, request, response, callback);
            clients.working(exchange.connection);
            if (Dispatcher.HEALTH.equals(request.getHttpURI().getPath())) {
                dispatcher.dispatch(exchange);
            } else {
                workers.execute(() -> dispatcher.dispatch(exchange));
            }
            return true;
        }
    }

    private final Intake intake;
    private final Request request;
    private final Response response;
    private final Callback callback;
    private final Connection connection;
    private BodyBudget.@Nullable Lease lease;
    private boolean bodyIsRead;

    private Exchange(Intake intake, Request request, Response response, Callback callback) {
        this.intake = intake;
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.connection = request.getConnectionMetaData().getConnection();
    }

    Request request() {
        return request;
    }

    /** Completes on a thread that may block. The body counts against the caller's share until {@link #send}. */
    CompletableFuture<byte[]> readBody(String caller, int limit) {
        if (!UnreadBody.isAnnounced(request)) {
            return CompletableFuture.completedFuture(new byte[0]);
        }
        lease = intake.budget.new Lease(caller);
        intake.clients.receiving(connection);
        return new BodyReader(request, limit, lease, intake.limits.patience(), intake.workers)
                .read()
                .thenApply(body -> {
                    intake.clients.working(connection);
                    bodyIsRead = true;
                    return body;
                });
    }

    void send(Reply reply) {
        release();
        Callback done = Callback.from(() -> intake.clients.receiving(connection), callback);
        intake.clients.sending(connection, reply.content());
        if (UnreadBody.isAnnounced(request) && !bodyIsRead) {
            // The body may be too long to discard, and the client must not send its next request behind it.
            write(
                    reply.withHeader("Connection", "close"),
                    response,
                    Callback.from(new UnreadBody(request, done), done::failed));
        } else {
            write(reply, response, done);
        }
    }

    /** Leaves the answer to Jetty. */
    void fail(Throwable failure) {
        release();
        intake.clients.receiving(connection);
        callback.failed(failure);
    }

    static void write(Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        HttpFields.Mutable headers = response.getHeaders();
        headers.put("X-Content-Type-Options", "nosniff");
        headers.put(HttpHeader.CACHE_CONTROL, "no-store");
        reply.headers().forEach(headers::put);
        byte[] content = reply.content();
        if (content.length <= WRITE_BYTES) {
            response.write(true, ByteBuffer.wrap(content), callback);
            return;
        }
        headers.put(HttpHeader.CONTENT_LENGTH, content.length);
        ByteBuffer[] pieces = IntStream.iterate(0, at -> at < content.length, at -> at + WRITE_BYTES)
                .mapToObj(at -> ByteBuffer.wrap(content, at, Math.min(WRITE_BYTES, content.length - at)))
                .toArray(ByteBuffer[]::new);
        Content.copy(Content.Source.from(pieces), response, callback);
    }

    private void release() {
        if (lease != null) {
            lease.resize(0);
        }
    }
}
