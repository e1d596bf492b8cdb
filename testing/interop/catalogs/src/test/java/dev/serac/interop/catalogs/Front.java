package dev.serac.interop.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Stands before a REST server, and adds what that one lacks: sign-in, prefixes, vended credentials, another vendor's habits. */
final class Front implements AutoCloseable {
    /** @param target the path and query, as sent */
    record Call(String method, String target, Headers headers, String body) {
        boolean is(String wantedMethod, String pattern) {
            return method.equals(wantedMethod) && target.matches(pattern);
        }

        String header(String name) {
            return String.valueOf(headers.getFirst(name));
        }

        JsonObject json() {
            return JsonObject.of(Json.parse(body, target), target);
        }

        Call with(String otherTarget, String otherBody) {
            return new Call(method, otherTarget, headers, otherBody);
        }
    }

    record Answer(int status, String body) {
        static Answer json(Object... namesAndValues) {
            return new Answer(200, Json.write(Json.object(namesAndValues)));
        }

        static Answer error(int status, String type, String message) {
            return new Answer(
                    status, Json.write(Map.of("error", Map.of("code", status, "type", type, "message", message))));
        }

        /** Changes a success. */
        Answer edit(Consumer<Map<String, Object>> change) {
            return status == 200 ? new Answer(status, edited(body, change)) : this;
        }
    }

    interface Next {
        Answer pass(Call call) throws Exception;
    }

    interface Rule {
        Answer answer(Call call, Next next) throws Exception;
    }

    static final String CONFIG = "/v1/config.*";
    static final String TABLES = ".*/tables";
    static final String TABLE = ".*/tables/[^/]+";

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final List<Call> calls = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Next behind;
    private volatile Next chain;

    Front(URI address) throws IOException {
        behind = call -> {
            HttpResponse<String> reply = CLIENT.send(
                    HttpRequest.newBuilder(URI.create(address + call.target()))
                            .method(call.method(), HttpRequest.BodyPublishers.ofString(call.body()))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return new Answer(reply.statusCode(), reply.body());
        };
        chain = behind;
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    @SuppressWarnings("unchecked")
    static String edited(String json, Consumer<Map<String, Object>> change) {
        Map<String, Object> tree = (Map<String, Object>) Json.parse(json, "JSON");
        change.accept(tree);
        return Json.write(tree);
    }

    /** A later rule stands before the earlier ones. */
    void on(Predicate<Call> matches, Rule rule) {
        Next earlier = chain;
        chain = call -> matches.test(call) ? rule.answer(call, earlier) : earlier.pass(call);
    }

    void on(String method, String pattern, Rule rule) {
        on(call -> call.is(method, pattern), rule);
    }

    /** Passes every rule by. */
    Answer toServer(Call call) throws Exception {
        return behind.pass(call);
    }

    void configure(Consumer<Map<String, Object>> change) {
        on("GET", CONFIG, (call, next) -> next.pass(call).edit(change));
    }

    List<Call> calls(String method, String pattern) {
        return calls.stream().filter(call -> call.is(method, pattern)).toList();
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Call call = new Call(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            calls.add(call);
            Answer answer;
            try {
                answer = chain.pass(call);
            } catch (Exception e) {
                answer = Answer.error(418, "FaultOfTheTest", e.toString());
            }
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            // Without this, each reply's body waits for the acknowledgement of its head.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
