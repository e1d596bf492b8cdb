package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.auth.SignIns;
import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.RetryingClient;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.RemoteSigner;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Has the catalog sign each of a table's requests to S3. */
final class CatalogSigner implements RemoteSigner {
    private static final String CONFIG = "remote-signing-config";

    private final RetryingClient withOwnSignIn;
    private final RetryingClient preferred;
    private final URI address;
    private final Map<String, String> properties;

    private CatalogSigner(RestServer server, TableName name, JsonObject reply, RestSettings settings) {
        Map<String, String> headers = settings.headers();
        if (reply.has(CONFIG) && reply.object(CONFIG).has("headers")) {
            listsOf(reply.object(CONFIG).object("headers"))
                    .forEach((header, values) -> headers.put(header, String.join(",", values)));
        }
        this.properties = reply.has(CONFIG) ? reply.object(CONFIG).stringMap("properties") : Map.of();
        this.address = addressOf(server, name, settings);
        this.withOwnSignIn = server.caller().to("uri", server.caller().signIn(), headers);
        String token = reply.stringMap("config").get("token");
        this.preferred = token == null ? withOwnSignIn : server.caller().to("uri", SignIns.bearer(token), headers);
    }

    /** @param reply to a load of the table */
    static Optional<RemoteSigner> of(RestServer server, TableName name, JsonObject reply) {
        RestSettings settings = server.settings().between(Map.of(), reply.stringMap("config"));
        String key = "s3.remote-signing-enabled";
        return (settings.find(key).isPresent() ? settings.flag(key) : reply.has(CONFIG))
                ? Optional.of(new CatalogSigner(server, name, reply, settings))
                : Optional.empty();
    }

    @Override
    public Signed sign(Request request) {
        var ask = dev.serac.catalog.rest.internal.http.Request.of(
                "POST",
                address,
                Json.object(
                        "region", request.region(),
                        "uri", request.uri().toString(),
                        "method", request.method(),
                        "headers", request.headers(),
                        "properties", properties.isEmpty() ? null : properties,
                        "body", request.body()));
        RestResponse reply = preferred.ask(ask);
        // A table's own token cannot be renewed.
        if (reply.status() == 401 && !preferred.equals(withOwnSignIn)) {
            reply = withOwnSignIn.ask(ask);
        }
        // Whatever the status, it says nothing of whether the file exists.
        if (!reply.isSuccess()) {
            throw new StorageException("Cannot have " + request + " signed. " + reply.summary() + ".", null);
        }
        JsonObject signed = reply.json();
        try {
            return new Signed(new URI(signed.string("uri")), listsOf(signed.object("headers")));
        } catch (URISyntaxException quotesTheSignature) {
            throw signed.damaged("uri", "is no address");
        }
    }

    /** The keys that start with "s3." are older, and came with another default path. */
    private static URI addressOf(RestServer server, TableName name, RestSettings settings) {
        String baseKey = Stream.of("signer.uri", "s3.signer.uri")
                .filter(key -> settings.find(key).isPresent())
                .findFirst()
                .orElse("uri");
        String path = settings.find("signer.endpoint")
                .or(() -> settings.find("s3.signer.endpoint"))
                .orElse(
                        baseKey.startsWith("s3.")
                                ? "v1/aws/s3/sign"
                                : server.path(Endpoint.LOAD_TABLE, server.segments(name)) + "/sign");
        return settings.resolve("signer.endpoint", settings.base(baseKey), path);
    }

    private static Map<String, List<String>> listsOf(JsonObject headers) {
        Map<String, List<String>> lists = new LinkedHashMap<>();
        headers.names().forEach(header -> lists.put(header, headers.strings(header)));
        return lists;
    }
}
