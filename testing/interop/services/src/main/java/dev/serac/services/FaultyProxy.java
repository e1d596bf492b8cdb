package dev.serac.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Stands in front of an HTTP server on loopback, counts what passes, and injects faults by rule. It forwards the
 * {@code Host} header as it is, so signatures stay valid. An exchange is counted before the client gets its reply.
 */
public final class FaultyProxy implements AutoCloseable {
    /**
     * @param path decoded
     * @param query as sent, or empty
     * @param headers by lower-case name
     */
    public record Request(String method, String path, String query, Map<String, String> headers) {
        public boolean is(String method, String partOfPath) {
            return this.method.equals(method) && path.contains(partOfPath);
        }
    }

    /**
     * @param status the server's, or 0 if the request was not forwarded
     * @param bytesUp of the request's body
     * @param bytesDown of the body of the server's reply
     */
    public record Exchange(Request request, int status, long bytesUp, long bytesDown, boolean faulted) {}

    private record Rule(Predicate<Request> matches, AtomicInteger left, Fault fault) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Reply(HttpHead head, byte[] body) {}

    private interface Transfer {
        void run() throws IOException;
    }

    private final int serverPort;
    private final ServerSocket listener;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Exchange> exchanges = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "faulty-proxy");
        thread.setDaemon(true);
        return thread;
    });

    private FaultyProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        threads.execute(this::accept);
    }

    public static FaultyProxy before(URI server) {
        try {
            if (!List.of("127.0.0.1", "localhost").contains(server.getHost())) {
                throw new IllegalArgumentException(server + " is not on loopback.");
            }
            return new FaultyProxy(server.getPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With no path. */
    public URI endpoint() {
        return Service.endpoint(listener.getLocalPort());
    }

    /** Applies a fault to the next requests that match. The earliest rule wins; rules are asked one at a time. */
    public synchronized void inject(Fault fault, int times, Predicate<Request> matches) {
        rules.add(new Rule(matches, new AtomicInteger(times), fault));
    }

    public void inject(Fault fault, Predicate<Request> matches) {
        inject(fault, Integer.MAX_VALUE, matches);
    }

    public synchronized void clearFaults() {
        rules.clear();
    }

    public synchronized void clearCounts() {
        exchanges.clear();
    }

    public synchronized List<Exchange> exchanges() {
        return List.copyOf(exchanges);
    }

    public List<Exchange> exchanges(Predicate<Request> matches) {
        return exchanges().stream().filter(each -> matches.test(each.request())).toList();
    }

    /** The bytes that the server sent for each path that was asked for. */
    public Map<String, Long> bytesByPath(Predicate<Request> matches) {
        Map<String, Long> bytes = new TreeMap<>();
        exchanges(matches).forEach(each -> bytes.merge(each.request().path(), each.bytesDown(), Long::sum));
        return bytes;
    }

    public long bytes(Predicate<Request> matches) {
        return exchanges(matches).stream().mapToLong(Exchange::bytesDown).sum();
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            threads.shutdownNow();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                threads.execute(() -> serve(client));
            }
        } catch (IOException | RejectedExecutionException closed) {
            // The proxy was closed.
        }
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            HttpHead head = HttpHead.read(in);
            if (head.headers().containsKey("expect")) {
                client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
            }
            byte[] body = head.readBody(in);
            URI target = URI.create(head.word(1));
            String query = target.getRawQuery();
            Request request = new Request(head.word(0), target.getPath(), query == null ? "" : query, head.headers());
            Fault fault = faultFor(request);
            Thread.sleep(fault.delay().toMillis());
            Reply reply = fault.forwarded() ? forward(head, body) : madeUp(0, "");
            count(new Exchange(
                    request,
                    Integer.parseInt(reply.head().word(1)),
                    body.length,
                    reply.body().length,
                    fault.reply() != Fault.Reply.WHOLE));
            switch (fault.reply()) {
                case WHOLE -> send(client, reply, 1);
                case HALF -> send(client, reply, 2);
                case STATUS -> send(client, madeUp(fault.status(), fault.body()), 1);
                case RESET -> client.setSoLinger(true, 0);
            }
        } catch (IOException | InterruptedException gone) {
            // One side hung up, and so the other's connection closes.
        }
    }

    private Reply forward(HttpHead head, byte[] body) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            server.setTcpNoDelay(true);
            untilReset(() -> {
                server.getOutputStream().write(head.toBytes());
                server.getOutputStream().write(body);
            });
            InputStream in = new BufferedInputStream(server.getInputStream());
            HttpHead replyHead = HttpHead.read(in);
            ByteArrayOutputStream replyBody = new ByteArrayOutputStream();
            untilReset(() -> in.transferTo(replyBody));
            return new Reply(replyHead, replyBody.toByteArray());
        }
    }

    private static void untilReset(Transfer transfer) throws IOException {
        try {
            transfer.run();
        } catch (SocketException reset) {
            // A server that refuses a request without reading its body replies, and then resets the connection.
        }
    }

    private static Reply madeUp(int status, String text) {
        byte[] body = text.getBytes(UTF_8);
        return new Reply(
                new HttpHead("HTTP/1.1 " + status + " Injected", List.of("Content-Length: " + body.length)), body);
    }

    private static void send(Socket client, Reply reply, int divisor) throws IOException {
        client.getOutputStream().write(reply.head().toBytes());
        client.getOutputStream().write(reply.body(), 0, reply.body().length / divisor);
    }

    private synchronized Fault faultFor(Request request) {
        for (Rule rule : rules) {
            if (rule.left().get() > 0 && rule.matches().test(request)) {
                rule.left().decrementAndGet();
                return rule.fault();
            }
        }
        return Fault.NONE;
    }

    private synchronized void count(Exchange exchange) {
        exchanges.add(exchange);
    }
}
