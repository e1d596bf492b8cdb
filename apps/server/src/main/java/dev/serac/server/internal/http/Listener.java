package dev.serac.server.internal.http;

import dev.serac.error.InvalidInputException;
import dev.serac.server.internal.reply.HttpError;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The socket, with Jetty's threads behind it. */
public final class Listener implements AutoCloseable {
    public static final int MAX_HEADER_BYTES = 32 << 10;

    /** For the sockets and for {@link Dispatcher#HEALTH}. */
    private static final int SPARE_THREADS = 32;

    private static final Duration SWEEP_PAUSE = Duration.ofMillis(500);
    private static final int BACKLOG = 1024;
    private static final Duration IDLE = Duration.ofSeconds(60);
    private static final Duration STOP_WAIT = Duration.ofSeconds(30);
    private static final Duration IDLE_WHILE_STOPPING = Duration.ofMillis(200);

    private final Server jetty;
    private final ServerConnector connector;
    private final HttpLimits limits;
    private final SlowClients clients;

    /** Takes the port. Connections wait until {@link #start}. */
    public Listener(InetSocketAddress address, @Nullable SSLContext tls, HttpLimits limits) {
        this.limits = limits;
        this.clients = new SlowClients(limits);
        QueuedThreadPool threads = new QueuedThreadPool(limits.workers() + SPARE_THREADS, 4);
        threads.setName("serac-http");
        threads.setDaemon(true);
        jetty = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        // Names may hold any character. Paths are matched as they were sent, and never lead to a file.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.setSendServerVersion(false);
        // Tokens differ by case alone.
        http.setHeaderCacheCaseSensitive(true);
        if (tls == null) {
            connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
        } else {
            // There is one certificate, and health probes reach it by address.
            http.addCustomizer(new SecureRequestCustomizer(false));
            SslContextFactory.Server secure = new SslContextFactory.Server();
            secure.setSslContext(tls);
            connector = new ServerConnector(jetty, secure, new HttpConnectionFactory(http));
        }
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(BACKLOG);
        connector.setIdleTimeout(IDLE.toMillis());
        connector.setShutdownIdleTimeout(IDLE_WHILE_STOPPING.toMillis());
        connector.addEventListener(clients);
        jetty.addConnector(connector);
        jetty.setErrorHandler(Listener::refuse);
        jetty.setStopTimeout(STOP_WAIT.toMillis());
        try {
            connector.open();
        } catch (IOException e) {
            throw new InvalidInputException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                            + (e.getCause() == null ? e : e.getCause()).getMessage()
                            + ". Choose another with --port or --host.",
                    e);
        }
    }

    public int port() {
        return connector.getLocalPort();
    }

    public void start(Dispatcher dispatcher) {
        jetty.setHandler(new GracefulHandler(new Exchange.Intake(
                dispatcher, limits, clients, new RequestThreadLimit(limits.workers(), jetty.getThreadPool()))));
        try {
            jetty.start();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not start", e);
        }
        sweep();
    }

    /** Goes on until the scheduler stops with the server. */
    private void sweep() {
        connector.getScheduler().schedule(this::sweep, SWEEP_PAUSE);
        clients.sweep();
    }

    /** Takes no new request, and waits for those under way. */
    @Override
    public void close() {
        try {
            jetty.stop();
        } catch (Exception e) {
            throw new InvalidInputException(
                    "Requests were still running after " + STOP_WAIT.toSeconds() + " seconds, and were cut off.", e);
        } finally {
            connector.close();
        }
    }

    /** What Jetty itself refuses gets the spec's error body too. */
    private static boolean refuse(Request request, Response response, Callback callback) {
        // Jetty answers a request line that it cannot read with 505, though the mistake is the client's.
        int status = response.getStatus() == 505 || response.getStatus() == 501 ? 400 : response.getStatus();
        HttpError error;
        if (status == 503) {
            error = HttpError.unavailable("The server is stopping.");
        } else if (status >= 500) {
            error = new HttpError(status, "InternalServerError", "The server could not finish the request.");
        } else if (status == 414 || status == 431) {
            error = new HttpError(
                    status, "BadRequestException", "The path and headers exceed " + MAX_HEADER_BYTES + " bytes.");
        } else {
            Object reason = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
            error = new HttpError(
                    status,
                    "BadRequestException",
                    "Malformed request: " + (reason == null ? HttpStatus.getMessage(status) : reason) + ".");
        }
        Exchange.write(error.reply(), response, callback);
        return true;
    }
}
