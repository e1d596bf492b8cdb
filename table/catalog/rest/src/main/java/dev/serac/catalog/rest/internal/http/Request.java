package dev.serac.catalog.rest.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.format.internal.json.Json;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** @param body empty for none */
public record Request(String method, URI uri, Map<String, String> headers, String body) {
    /** @param json null for no body */
    public static Request of(String method, URI uri, @Nullable Object json) {
        return json == null
                ? new Request(method, uri, Map.of(), "")
                : new Request(method, uri, Map.of("Content-Type", "application/json"), Json.write(json));
    }

    public static Request form(URI uri, Map<String, String> fields) {
        return new Request("POST", uri, Map.of("Content-Type", "application/x-www-form-urlencoded"), encode(fields));
    }

    /** As a query or a form. */
    public static String encode(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + WireNames.encode(field.getValue()))
                .collect(Collectors.joining("&"));
    }

    /** With these headers over its own. */
    public Request with(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        all.putAll(more);
        return new Request(method, uri, all, body);
    }

    /** With these headers where it has none of its own. */
    public Request over(Map<String, String> defaults) {
        return new Request(method, uri, defaults, body).with(headers);
    }

    public byte[] bytes() {
        return body.getBytes(UTF_8);
    }

    /** Leaves out all that may be secret. */
    @Override
    public String toString() {
        return method + " " + uri.getRawPath();
    }
}
