package dev.serac.catalog.rest.internal.http;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.error.InvalidInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A REST catalog's properties, under Iceberg's names. No error quotes a value. */
public final class RestSettings {
    /** One that ends in a dot stands for all that start so. */
    public static final List<String> KEYS = List.of(
            "prefix",
            "header.",
            "namespace-separator",
            "view-endpoints-supported",
            "scan-planning-mode",
            "rest-page-size",
            "rest.client.connection-timeout-ms",
            "rest.client.socket-timeout-ms",
            "rest.client.max-retries",
            "rest.auth.type",
            "rest.auth.basic.username",
            "rest.auth.basic.password",
            "token",
            "credential",
            "oauth2-server-uri",
            "scope",
            "audience",
            "resource",
            "rest.sigv4-enabled",
            "rest.auth.sigv4.delegate-auth-type",
            "rest.signing-region",
            "rest.signing-name",
            "rest.access-key-id",
            "rest.secret-access-key",
            "rest.session-token",
            "gcp.auth.credentials-path",
            "gcp.auth.credentials-json",
            "gcp.auth.scopes",
            "signer.uri",
            "signer.endpoint",
            // These tune other engines' clients, and change nothing here.
            "token-refresh-enabled",
            "token-exchange-enabled",
            "token-expires-in-ms",
            "snapshot-loading-mode",
            "rest-metrics-reporting-enabled",
            "rest-table-cache.");

    private static final String HEADER = "header.";

    private final String catalog;
    private final Map<String, String> properties;

    public RestSettings(String catalog, Map<String, String> properties) {
        this.catalog = catalog;
        this.properties = Map.copyOf(properties);
    }

    /** With a server's properties below and above these. */
    public RestSettings between(Map<String, String> defaults, Map<String, String> overrides) {
        Map<String, String> merged = new LinkedHashMap<>(defaults);
        merged.putAll(properties);
        merged.putAll(overrides);
        return new RestSettings(catalog, merged);
    }

    public String catalog() {
        return catalog;
    }

    public Map<String, String> all() {
        return properties;
    }

    /** An empty value counts as none. */
    public Optional<String> find(String key) {
        return Optional.ofNullable(properties.get(key)).filter(value -> !value.isEmpty());
    }

    public String require(String key) {
        return find(key).orElseThrow(() -> wrong(key, "is missing"));
    }

    public boolean flag(String key) {
        String value = find(key).orElse("false");
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw wrong(key, "must be true or false");
        }
        return Boolean.parseBoolean(value);
    }

    public int number(String key, int least, int standard) {
        String value = find(key).orElse(String.valueOf(standard));
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
            throw wrong(key, "must be a whole number from " + least);
        }
        return Integer.parseInt(value);
    }

    /** The catalog's address, to which {@code /v1} is added. */
    public String base() {
        return base("uri");
    }

    public String base(String key) {
        URI uri = address(key, require(key));
        if (uri.getRawQuery() != null) {
            throw wrong(key, "cannot have a query. Give the catalog's name as 'warehouse'");
        }
        return Location.withoutTrailingSlash(uri.toString());
    }

    /** @param path an address of its own, or a path from the base */
    public URI resolve(String key, String base, String path) {
        return address(key, path.contains("://") ? path : Location.child(base, path.replaceFirst("^/", "")));
    }

    public Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach((key, value) -> {
            if (key.startsWith(HEADER) && !value.isEmpty()) {
                headers.put(key.substring(HEADER.length()), value);
            }
        });
        return headers;
    }

    /** What must not be repeated if a server quotes it. */
    Stream<String> secrets() {
        return properties.entrySet().stream()
                .filter(entry -> StorageProperties.isSecret(entry.getKey())
                        || entry.getKey().matches("(?i)token|credential|.*(password|secret-access-key|session-token)")
                        || entry.getKey().matches("(?i)header\\..*(auth|token|key|secret|cookie).*"))
                .map(Map.Entry::getValue)
                .flatMap(value -> Stream.of(value, value.substring(value.indexOf(':') + 1)));
    }

    public InvalidInputException wrong(String key, String problem) {
        return new InvalidInputException("The property '" + key + "' of the catalog " + catalog + " " + problem + ".");
    }

    private URI address(String key, String text) {
        try {
            // Nessie's addresses have a bar before the warehouse.
            URI uri = new URI(text.replace("|", "%7C"));
            if (uri.getRawUserInfo() != null) {
                throw wrong(key, "cannot hold a user or password. Set 'credential', 'token' or 'rest.auth.type'");
            }
            if (("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= 65535
                    && uri.getRawFragment() == null) {
                return uri;
            }
        } catch (URISyntaxException quotesTheText) { // Refused below.
        }
        throw wrong(key, "must have the form https://HOST:PORT/PATH, with no underscore in the host");
    }
}
