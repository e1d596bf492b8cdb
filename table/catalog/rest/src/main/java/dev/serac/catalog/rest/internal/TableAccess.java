package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.StorageCredential;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.RemoteSigner;
import dev.serac.core.internal.storage.StorageProperties;
import dev.serac.core.internal.storage.StoreKind;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.core.internal.storage.VendedCredentials;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a server said with a table about reaching its files: settings, credentials that must be renewed, or a signer. */
final class TableAccess {
    private static final List<String> RENEWAL_ADDRESSES = List.of(
            "client.refresh-credentials-endpoint",
            "adls.refresh-credentials-endpoint",
            "gcs.oauth2.refresh-credentials-endpoint");

    private final RestServer server;
    private final TableName name;
    private final Map<String, String> config;
    private final List<StorageCredential> credentials;
    private final @Nullable RemoteSigner signer;
    private final Supplier<RestResponse> reload;

    /** @param reload asks for the table again */
    TableAccess(RestServer server, TableName name, JsonObject reply, Supplier<RestResponse> reload) {
        this.server = server;
        this.name = name;
        this.config = reply.stringMap("config");
        this.credentials = StorageCredential.readAll(reply);
        this.signer = CatalogSigner.of(server, name, reply).orElse(null);
        this.reload = reload;
    }

    /**
     * Servers hand out one table's credentials under a prefix as wide as "s3". So they are bound to the table's own folders, and
     * never take the place of the user's for a whole kind of storage.
     */
    Map<String, Access> byPrefix(TableMetadata table) {
        TableLocations locations = new TableLocations(table);
        Map<String, Access> access = new LinkedHashMap<>();
        Stream.of(
                        Stream.of(table.location()),
                        Stream.of(locations.dataFolder(), locations.metadataFolder())
                                .filter(folder -> !Location.parse(folder).isUnder(Location.parse(table.location()))),
                        credentials.stream().map(StorageCredential::prefix))
                .flatMap(prefixes -> prefixes)
                .filter(prefix -> !Location.parse(prefix).authority().isEmpty())
                .forEach(prefix -> access.computeIfAbsent(Location.withoutTrailingSlash(prefix), this::accessTo));
        return access;
    }

    private Access accessTo(String prefix) {
        Map<String, String> given = merged(prefix, config, credentials);
        return new Access(
                config,
                new VendedCredentials(
                        given,
                        () -> renewed(prefix, given),
                        server.caller().environment().clock()),
                signer);
    }

    private Map<String, String> renewed(String prefix, Map<String, String> first) {
        return renewalRequest(first)
                .map(server.caller()::ask)
                .filter(RestResponse::isSuccess)
                .flatMap(reply -> credentialsIn(reply, prefix))
                .or(() -> credentialsIn(reload.get(), prefix))
                .orElseThrow(() -> new StorageException(
                        "The catalog " + server.settings().catalog() + " no longer gives credentials for " + prefix
                                + ", where " + name + " has its files.",
                        null));
    }

    private Optional<Request> renewalRequest(Map<String, String> given) {
        RestSettings settings = server.settings();
        return RENEWAL_ADDRESSES.stream()
                .filter(given::containsKey)
                .findFirst()
                .map(key ->
                        Request.of("GET", settings.resolve(key, settings.base(), given.getOrDefault(key, "")), null))
                .or(() -> server.has(Endpoint.LOAD_CREDENTIALS)
                        ? Optional.of(server.request(Endpoint.LOAD_CREDENTIALS, null, "", server.segments(name)))
                        : Optional.empty());
    }

    private static Optional<Map<String, String>> credentialsIn(RestResponse reply, String prefix) {
        JsonObject json = reply.json();
        return Optional.of(merged(prefix, json.stringMap("config"), StorageCredential.readAll(json)))
                .filter(properties -> properties.keySet().stream().anyMatch(StorageProperties::isCredential));
    }

    /** The credential with the longest prefix wins over those in the configuration. */
    private static Map<String, String> merged(
            String location, Map<String, String> config, List<StorageCredential> all) {
        Map<String, String> properties = new LinkedHashMap<>(config);
        all.stream()
                .filter(credential ->
                        comparable(Location.child(location, "")).startsWith(comparable(credential.prefix())))
                .max(Comparator.comparingInt(
                        credential -> comparable(credential.prefix()).length()))
                .ifPresent(best -> {
                    properties
                            .keySet()
                            .removeIf(key -> StorageProperties.isCredential(key) || StorageProperties.isExpiry(key));
                    properties.putAll(best.config());
                });
        return properties;
    }

    /** With one scheme for each kind of store. */
    private static String comparable(String prefix) {
        String scheme = prefix.replaceFirst("(?s):.*", "");
        return StoreKind.of(scheme).map(StoreKind::scheme).orElse(scheme) + prefix.substring(scheme.length());
    }
}
