package dev.serac.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;

/**
 * The few calls of Google Cloud Storage's JSON API that Serac makes, since Google has no emulator. It takes the SDK through
 * its HTTP path. It is written from the API's documentation, and proves nothing about the service itself.
 */
public final class GcsStandIn implements AutoCloseable {
    public static final String BUCKET = "bucket";
    public static final String TOKEN = "the-right-token";
    private static final Gson JSON = new Gson();

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Stored(Map<String, Object> resource, byte[] bytes) {}

    private record Session(String resource, boolean ifFree, ByteArrayOutputStream bytes) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Reply(int status, byte[] body) {
        static Reply json(int status, Object body) {
            return new Reply(status, JSON.toJson(body).getBytes(UTF_8));
        }

        static Reply error(int status, String message) {
            return json(status, Map.of("error", Map.of("code", status, "message", message)));
        }
    }

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final List<Session> sessions = new ArrayList<>();
    private final HttpServer server;

    public GcsStandIn() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "application/json; charset=UTF-8");
            boolean zipped = "gzip".equals(header(exchange, "Content-Encoding"));
            Reply reply = answer(
                    exchange,
                    (zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody())
                            .readAllBytes());
            exchange.sendResponseHeaders(reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
            exchange.getResponseBody().write(reply.body());
            exchange.close();
        });
        server.start();
    }

    public URI endpoint() {
        return Service.endpoint(server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private Reply answer(HttpExchange exchange, byte[] body) {
        Map<String, String> query = new HashMap<>();
        for (String pair :
                String.valueOf(exchange.getRequestURI().getRawQuery()).split("&")) {
            String[] parts = (pair + "=").split("=", -1);
            query.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        if (query.containsKey("upload_id")) {
            return resume(exchange, sessions.get(Integer.parseInt(query.get("upload_id"))), body);
        }
        if (!("Bearer " + TOKEN).equals(header(exchange, "Authorization"))) {
            return Reply.error(401, "Invalid Credentials");
        }
        String[] path = exchange.getRequestURI().getPath().split("/v1/b/", 2)[1].split("/", 3);
        if (!path[0].equals(BUCKET)) {
            return Reply.error(404, "The specified bucket does not exist.");
        }
        if (exchange.getRequestMethod().equals("POST")) {
            return upload(exchange, query, body);
        }
        if (path.length < 3) {
            return list(
                    query.getOrDefault("prefix", ""),
                    query.getOrDefault("pageToken", ""),
                    query.containsKey("delimiter"));
        }
        Stored object = objects.get(path[2]);
        if (object == null) {
            return Reply.error(404, "No such object: " + BUCKET + "/" + path[2]);
        }
        if (exchange.getRequestMethod().equals("DELETE")) {
            objects.remove(path[2]);
            return new Reply(204, new byte[0]);
        }
        return "media".equals(query.get("alt"))
                ? download(exchange, object.bytes())
                : Reply.json(200, object.resource());
    }

    private static Reply download(HttpExchange exchange, byte[] bytes) {
        exchange.getResponseHeaders().set("x-goog-generation", "1");
        String range = header(exchange, "Range");
        if (range.isEmpty()) {
            return new Reply(200, bytes);
        }
        String[] ends = range.substring("bytes=".length()).split("-");
        int start = Integer.parseInt(ends[0]);
        int end = ends.length < 2 ? bytes.length : Math.min(bytes.length, Integer.parseInt(ends[1]) + 1);
        if (start >= bytes.length) {
            return Reply.error(416, "The requested range cannot be satisfied.");
        }
        exchange.getResponseHeaders().set("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length);
        return new Reply(206, Arrays.copyOfRange(bytes, start, end));
    }

    private Reply list(String prefix, String after, boolean oneLevel) {
        List<Map.Entry<String, Stored>> found = objects.tailMap(after, false).entrySet().stream()
                .filter(object -> object.getKey().startsWith(prefix))
                .limit(1000)
                .toList();
        Map<String, Object> page = new HashMap<>();
        Function<String, String> folderOf =
                key -> oneLevel ? key.substring(0, key.indexOf('/', prefix.length()) + 1) : "";
        page.put(
                "items",
                found.stream()
                        .filter(object -> folderOf.apply(object.getKey()).isEmpty())
                        .map(object -> object.getValue().resource())
                        .toList());
        page.put(
                "prefixes",
                found.stream()
                        .map(Map.Entry::getKey)
                        .map(folderOf)
                        .filter(folder -> !folder.isEmpty())
                        .distinct()
                        .toList());
        if (found.size() == 1000) {
            page.put("nextPageToken", found.get(999).getKey());
        }
        return Reply.json(200, page);
    }

    private Reply upload(HttpExchange exchange, Map<String, String> query, byte[] body) {
        boolean ifFree = "0".equals(query.get("ifGenerationMatch"));
        if ("resumable".equals(query.get("uploadType"))) {
            sessions.add(new Session(new String(body, UTF_8), ifFree, new ByteArrayOutputStream()));
            exchange.getResponseHeaders()
                    .set("Location", "http://" + header(exchange, "Host") + "/up?upload_id=" + (sessions.size() - 1));
            return new Reply(200, new byte[0]);
        }
        String boundary = header(exchange, "Content-Type").split("boundary=")[1];
        List<byte[]> parts = Arrays.stream(("\r\n" + new String(body, ISO_8859_1)).split("\r\n--" + boundary))
                .filter(part -> part.contains("\r\n\r\n"))
                .map(part -> part.substring(part.indexOf("\r\n\r\n") + 4).getBytes(ISO_8859_1))
                .toList();
        return store(new String(parts.get(0), UTF_8), ifFree, parts.get(1));
    }

    private Reply resume(HttpExchange exchange, Session session, byte[] chunk) {
        session.bytes().writeBytes(chunk);
        if (header(exchange, "Content-Range").endsWith("/*")) {
            exchange.getResponseHeaders()
                    .set("Range", "bytes=0-" + (session.bytes().size() - 1));
            return new Reply(308, new byte[0]);
        }
        return store(session.resource(), session.ifFree(), session.bytes().toByteArray());
    }

    private Reply store(String given, boolean ifFree, byte[] bytes) {
        Map<String, Object> resource = new HashMap<>();
        Map<?, ?> fields = JSON.fromJson(given, Map.class);
        fields.forEach((name, value) -> resource.put((String) name, value));
        resource.putAll(Map.of(
                "bucket",
                BUCKET,
                "generation",
                "1",
                "size",
                String.valueOf(bytes.length),
                "updated",
                Instant.now().toString()));
        if (ifFree && objects.containsKey(resource.get("name"))) {
            return Reply.error(412, "At least one of the pre-conditions you specified did not hold.");
        }
        objects.put((String) resource.get("name"), new Stored(resource, bytes));
        return Reply.json(200, resource);
    }

    /** Empty where there is none. */
    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }
}
