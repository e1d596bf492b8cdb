package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.auth.SignIns;
import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.http.RetryingClient;
import dev.serac.catalog.rest.internal.http.SignIn;
import dev.serac.catalog.rest.internal.http.Transport;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.JsonObject;
import java.net.URI;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A REST catalog's server, as its configuration describes it: where its routes are, and which it has. Thread-safe. */
final class RestServer {
    /** The first contact is a light request, and shows whether the address is right. */
    private static final int CONTACT_TIMEOUT_MS = 10_000;

    private static final int TIMEOUT_MS = 60_000;
    private static final int MOST_PAGES = 100_000;
    private static final Pattern UNSAFE_IN_PATH = Pattern.compile("[^\\w.~!$&'()*+,;=:@/%-]+|%(?!\\p{XDigit}{2})");

    private final RestSettings settings;
    private final String base;
    private final String prefix;
    private final String separator;
    private final Set<Endpoint> endpoints;
    private final RetryingClient caller;

    /** Asks the server for its configuration. */
    RestServer(RestSettings own, Environment environment) {
        String query = own.find("warehouse")
                .map(name -> "?" + Request.encode(Map.of("warehouse", name)))
                .orElse("");
        Request ask = Request.of("GET", URI.create(own.base() + Endpoint.CONFIG_PATH + query), null);
        Transport transport = new Transport(own);
        SignIn signIn =
                SignIns.of(own, RetryingClient.of(transport, SignIns.NONE, own, CONTACT_TIMEOUT_MS, null, environment));
        RestResponse reply = RetryingClient.of(transport, signIn, own, CONTACT_TIMEOUT_MS, null, environment)
                .ask(ask);
        if (reply.status() == 400 || reply.status() == 404) {
            throw new StorageException(reply.summary() + ". Check the catalog's 'uri' and 'warehouse'.", null);
        }
        JsonObject config = reply.json();
        this.settings = own.between(config.stringMap("defaults"), config.stringMap("overrides"));
        this.base = settings.base();
        if (own.base().startsWith("https:") && !base.startsWith("https:")) {
            throw own.wrong(
                    "uri",
                    "is overridden by its server with " + base + ", which has no TLS. Mend the server's address");
        }
        this.prefix = inPath(settings.find("prefix").orElse("").replaceAll("^/|/$", ""));
        this.separator = inPath(settings.find("namespace-separator").orElse(WireNames.SEPARATOR));
        this.endpoints = endpointsOf(config, settings);
        this.caller = RetryingClient.of(transport, signIn, settings, TIMEOUT_MS, keyLifetimeOf(config), environment);
    }

    /** The user's properties with the server's. */
    RestSettings settings() {
        return settings;
    }

    RetryingClient caller() {
        return caller;
    }

    boolean has(Endpoint endpoint) {
        return endpoints.contains(endpoint);
    }

    /** @param segments encoded */
    String path(Endpoint endpoint, String... segments) {
        return endpoint.path(prefix, segments);
    }

    /** @param query encoded, with its question mark; or empty */
    Request request(Endpoint endpoint, @Nullable Object body, String query, String... segments) {
        if (!has(endpoint)) {
            throw new UnsupportedFeatureException("The catalog " + settings.catalog() + " cannot " + purposeOf(endpoint)
                    + ": its server does not offer " + endpoint.advertised() + ".");
        }
        return Request.of(endpoint.method(), URI.create(base + path(endpoint, segments) + query), body);
    }

    RestResponse ask(Endpoint endpoint, String... segments) {
        return caller.ask(request(endpoint, null, "", segments));
    }

    RestResponse change(Endpoint endpoint, @Nullable Object body, String... segments) {
        return caller.change(request(endpoint, body, "", segments));
    }

    /** Every page of a listing. What is in a namespace that does not exist is nothing. */
    <T> List<T> list(Endpoint endpoint, List<String> namespace, Function<JsonObject, List<T>> items) {
        List<T> all = new ArrayList<>();
        boolean inPath = endpoint != Endpoint.LIST_NAMESPACES;
        if (!isAddressable(namespace) && (inPath || !namespace.isEmpty())) {
            return all;
        }
        String[] segments = inPath ? new String[] {segment(namespace)} : new String[0];
        String query = "?" + (inPath || namespace.isEmpty() ? "" : "parent=" + segment(namespace) + "&")
                + (settings.find("rest-page-size").isPresent()
                        ? "pageSize=" + settings.number("rest-page-size", 1, 1) + "&"
                        : "")
                + "pageToken=";
        Set<String> seen = new HashSet<>();
        for (String token = ""; seen.add(token) && seen.size() <= MOST_PAGES; ) {
            RestResponse reply = caller.ask(request(endpoint, null, query + WireNames.encode(token), segments));
            if (token.isEmpty() && !namespace.isEmpty() && isAbsent(reply, namespace.size() + (inPath ? 0 : 1))) {
                return all;
            }
            JsonObject page = reply.json();
            all.addAll(items.apply(page));
            token = page.optionalString("next-page-token");
            if (token == null || token.isEmpty()) {
                return all;
            }
        }
        throw new StorageException(
                "The catalog " + settings.catalog() + " gives the pages of " + path(endpoint, segments)
                        + " without end.",
                null);
    }

    /**
     * Whether a look-up found nothing. A catalog without nested namespaces calls such a name a bad request, and each name of a
     * metadata table is first tried as one.
     *
     * @param levels of the namespace that was asked about
     */
    static boolean isAbsent(RestResponse reply, int levels) {
        return reply.status() == 404 || (levels > 1 && (reply.status() == 400 || reply.status() == 406));
    }

    /** Other names would spell another path, or another namespace. */
    boolean isAddressable(List<String> namespace) {
        String between = WireNames.decode(separator);
        return !namespace.isEmpty()
                && namespace.stream()
                        .noneMatch(level -> level.isEmpty() || level.contains(between) || level.contains("\u001f"));
    }

    boolean isAddressable(TableName name) {
        return isAddressable(name.namespace()) && !name.name().isEmpty();
    }

    String segment(List<String> namespace) {
        if (!isAddressable(namespace)) {
            throw new InvalidInputException("The catalog " + settings.catalog()
                    + " needs a namespace whose parts are not empty and do not hold its separator, not " + namespace
                    + ".");
        }
        return WireNames.encode(namespace, separator);
    }

    String[] segments(TableName name) {
        if (name.name().isEmpty()) {
            throw new InvalidInputException("A table or view needs a name.");
        }
        return new String[] {segment(name.namespace()), WireNames.encode(name.name())};
    }

    /** Servers send these encoded already, and users may not. */
    private static String inPath(String text) {
        return UNSAFE_IN_PATH.matcher(text).replaceAll(found -> WireNames.encode(found.group()));
    }

    private static String purposeOf(Endpoint endpoint) {
        return switch (endpoint) {
            case COMMIT_TRANSACTION -> "change several tables in one transaction";
            case CREATE_VIEW -> "hold views";
            case RENAME_TABLE, RENAME_VIEW -> "rename";
            case REGISTER_TABLE -> "register tables";
            default -> "do this";
        };
    }

    private static Set<Endpoint> endpointsOf(JsonObject config, RestSettings settings) {
        Set<Endpoint> found = EnumSet.noneOf(Endpoint.class);
        if (config.has("endpoints") && !config.strings("endpoints").isEmpty()) {
            // Some servers leave the prefix out of their list.
            config.strings("endpoints")
                    .forEach(listed -> Endpoint.named(listed.replaceFirst(" /?v1/(\\{prefix}/)?", " /v1/{prefix}/"))
                            .ifPresent(found::add));
            return found;
        }
        found.addAll(Endpoint.assumed());
        if (settings.flag("view-endpoints-supported")) {
            found.addAll(EnumSet.range(Endpoint.LIST_VIEWS, Endpoint.RENAME_VIEW));
        }
        return found;
    }

    private static @Nullable Duration keyLifetimeOf(JsonObject config) {
        try {
            return config.has("idempotency-key-lifetime")
                    ? Duration.parse(config.string("idempotency-key-lifetime"))
                    : null;
        } catch (DateTimeParseException noPromise) {
            return null;
        }
    }
}
