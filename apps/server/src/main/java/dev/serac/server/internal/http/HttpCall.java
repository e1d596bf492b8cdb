package dev.serac.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** One request, as its route's handler sees it. It belongs to the handler's thread. */
public final class HttpCall {
    private final Request request;
    private final Routes.Match match;
    private final Caller caller;
    private final ServedCatalogs catalogs;
    private final Map<String, Object> audited = new LinkedHashMap<>();
    private byte[] body = {};
    private @Nullable JsonObject json;
    private @Nullable Map<String, String> query;
    private boolean asked;

    HttpCall(Request request, Routes.Match match, Caller caller, ServedCatalogs catalogs) {
        this.request = request;
        this.match = match;
        this.caller = caller;
        this.catalogs = catalogs;
    }

    /** Splits a decoded namespace at the unit separator. */
    public static List<String> namespaceOf(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split("\u001f", -1));
    }

    public Route route() {
        return match.route();
    }

    public Caller caller() {
        return caller;
    }

    /** Refuses the request unless the caller has the level on the resource. */
    public void require(Level level, Resource resource) {
        if (!caller.may(level, resource)) {
            audit("refused", resource.toString());
        }
        caller.require(level, resource);
        asked = true;
    }

    /** What tells this request's connection from the others. */
    public String connection() {
        return request.getConnectionMetaData().getId();
    }

    /** The path as it was sent, without the query. */
    public String rawPath() {
        return request.getHttpURI().getPath();
    }

    public String rawParameter(String name) {
        return requireNonNull(match.parameters().get(name), name);
    }

    public String parameter(String name) {
        return UrlText.decode(rawParameter(name));
    }

    /** The path's {@code {prefix}} or {@code {catalog}}, or else the default catalog's name. */
    public String catalogName() {
        return has("prefix") ? parameter("prefix") : has("catalog") ? parameter("catalog") : catalogs.defaultName();
    }

    public Catalog catalog() {
        return catalogs.get(catalogName());
    }

    /** The path's {@code {namespace}}; empty when it has none. */
    public List<String> namespace() {
        return has("namespace") ? namespaceOf(parameter("namespace")) : List.of();
    }

    /** The path's {@code {table}} or {@code {view}}, in its namespace. */
    public TableName table() {
        return new TableName(namespace(), parameter(has("view") ? "view" : "table"));
    }

    /** The innermost thing that the path names. */
    public Resource resource() {
        return has("table") || has("view")
                ? Resource.ofTable(catalogName(), table())
                : Resource.ofNamespace(catalogName(), namespace());
    }

    public Optional<String> query(String name) {
        if (query == null) {
            query = UrlText.fields(request.getHttpURI().getQuery());
        }
        return Optional.ofNullable(query.get(name));
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(request.getHeaders().get(name));
    }

    /** The caller must not change the array. */
    public byte[] body() {
        return body;
    }

    /** A field that is missing from it, or has the wrong type, gives a 400 that names the field. */
    public JsonObject json() {
        if (json == null) {
            json = RequestBody.parse(body());
        }
        return json;
    }

    public Map<String, String> form() {
        return UrlText.fields(new String(body(), UTF_8));
    }

    /**
     * Adds a field to this request's audit line. A route that needs write or admin has such a line anyway, and any other
     * gets one by this call.
     *
     * @param value a JSON tree, with no secret in it
     */
    public void audit(String name, Object value) {
        audited.put(name, value);
    }

    Map<String, Object> audited() {
        return audited;
    }

    void received(byte[] bytes) {
        body = bytes;
    }

    boolean hasAsked() {
        return asked;
    }

    private boolean has(String name) {
        return match.parameters().containsKey(name);
    }
}
