package dev.serac.server.internal;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.access.Principals;
import dev.serac.server.internal.access.ServerTables;
import dev.serac.server.internal.grant.Grant;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.service.Services;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** A server on a free loopback port, over a warehouse in a folder, with a client for it. */
public final class TestServer implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Answer(int status, HttpHeaders headers, String body) {
        public JsonObject json() {
            return JsonObject.of(Json.parse(body, body), body);
        }

        public String errorType() {
            return json().object("error").string("type");
        }

        public String errorMessage() {
            return json().object("error").string("message");
        }
    }

    public final List<String> auditLines = new CopyOnWriteArrayList<>();
    public final Warehouse warehouse;
    public final SeracServer server;
    public Services services;

    public TestServer(Path folder) {
        this(folder, new ServerSettings());
    }

    public TestServer(Path folder, ServerSettings settings) {
        this(folder, settings, (routes, services) -> {});
    }

    public TestServer(Path folder, ServerSettings settings, BiConsumer<Routes, Services> more) {
        this(new SeracBuilder(folder), settings, more);
    }

    public TestServer(SeracBuilder builder, ServerSettings settings) {
        this(builder, settings, (routes, services) -> {});
    }

    public TestServer(SeracBuilder builder, ServerSettings settings, BiConsumer<Routes, Services> more) {
        warehouse = builder.notices(notice -> {}).open();
        try {
            server = SeracServer.start(
                    warehouse, settings.audit(auditLines::add), more.andThen((routes, given) -> services = given));
        } catch (RuntimeException e) {
            warehouse.close();
            throw e;
        }
    }

    public Principals principals() {
        return new Principals(new ServerTables(warehouse.catalogs().defaultDatabase()));
    }

    /** Adds a principal, and gives the header that its requests carry. From then on, everyone must sign in. */
    public String[] signIn(String name, Grant... grants) {
        String secret = principals().add(name);
        List.of(grants).forEach(grant -> principals().grant(name, grant));
        return bearer(token(name, secret).json().string("access_token"));
    }

    public Answer token(String name, String secret) {
        return send(
                "POST",
                "/v1/oauth/tokens",
                "grant_type=client_credentials&client_id=" + name + "&client_secret=" + secret);
    }

    public static String[] bearer(String token) {
        return new String[] {"Authorization", "Bearer " + token};
    }

    public Answer get(String path, String... headers) {
        return send("GET", path, null, headers);
    }

    /**
     * @param body null, text, or a JSON tree
     * @param headers names and values in turn
     */
    public Answer send(String method, String path, Object body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.uri() + path))
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(
                                        body instanceof String text ? text : Json.write(body)));
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            HttpResponse<String> response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try (warehouse) {
            server.close();
        }
    }
}
