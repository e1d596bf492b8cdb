package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Runs a few statements on a store of its own in memory, so that the launcher learns which of the SDK's classes belong in its class
 * archive. Loading them from their jars takes over half a second of every command.
 */
public final class S3Training {
    private static final String STATEMENTS =
            "CREATE TABLE t.a AS SELECT id FROM range(10); DELETE FROM t.a WHERE id = 3; FROM t.a; DROP TABLE t.a PURGE";
    private static final Map<String, byte[]> OBJECTS = new ConcurrentHashMap<>();

    private S3Training() {}

    public static void main(String[] arguments) throws IOException {
        HttpServer store = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        store.createContext("/", S3Training::answer);
        store.start();
        Main.main(Stream.concat(
                        Stream.of("sql", "-w", "s3", "-e", STATEMENTS),
                        Stream.of(
                                        "uri=jdbc:sqlite:s3.db",
                                        "warehouse=s3://bucket/w",
                                        "s3.endpoint=http://127.0.0.1:"
                                                + store.getAddress().getPort(),
                                        "s3.path-style-access=true",
                                        "s3.access-key-id=a",
                                        "s3.secret-access-key=b",
                                        "client.region=us-east-1")
                                .flatMap(setting -> Stream.of("--conf", setting)))
                .toArray(String[]::new));
    }

    /** Tells the launcher, where it has asked, that this process used S3. */
    static void leaveMark() {
        String mark = System.getProperty("serac.s3.mark", "");
        if (!mark.isEmpty()
                && S3Training.class.getClassLoader().getDefinedPackage("software.amazon.awssdk.services.s3") != null) {
            try {
                var unused = new File(mark).createNewFile();
            } catch (IOException e) {
                // Later commands only start more slowly.
            }
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String key = exchange.getRequestURI().getPath();
        String method = exchange.getRequestMethod();
        byte[] sent = exchange.getRequestBody().readAllBytes();
        byte[] reply = method.equals("GET") || method.equals("HEAD") ? OBJECTS.get(key) : new byte[0];
        int status = reply == null ? 404 : 200;
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (reply == null) {
            reply = "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8);
        } else if (range != null) {
            String[] ends = range.split("[=-]");
            int last = Math.min(reply.length - 1, Integer.parseInt(ends[2]));
            exchange.getResponseHeaders().set("Content-Range", "bytes " + ends[1] + "-" + last + "/" + reply.length);
            reply = Arrays.copyOfRange(reply, Integer.parseInt(ends[1]), last + 1);
            status = 206;
        } else if (method.equals("PUT")) {
            OBJECTS.put(key, sent);
        } else if (method.equals("POST")) {
            reply = "<DeleteResult/>".getBytes(UTF_8);
        }
        boolean empty = method.equals("HEAD") || reply.length == 0;
        exchange.getResponseHeaders().set("Content-Length", String.valueOf(reply.length));
        exchange.sendResponseHeaders(status, empty ? -1 : reply.length);
        try (exchange) {
            exchange.getResponseBody().write(empty ? new byte[0] : reply);
        }
    }
}
