package dev.serac.server.internal.credentials;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.rest.internal.wire.StorageCredential;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.confine.CanonicalPath;
import dev.serac.server.internal.confine.ClaimedFolders;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.http.UrlText;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.storage.s3.internal.S3Sessions;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands out short-lived S3 credentials that reach one table, as far as the caller's grant does. Thread-safe. */
public final class Credentials implements AutoCloseable {
    /** The most that STS gives to a server which runs under a role itself. */
    private static final Duration LIFETIME = Duration.ofHours(1);
    /** Clients renew five minutes before the end, and must not be given the same again. */
    private static final Duration LEAST_LEFT = Duration.ofMinutes(15);

    private static final int CACHED = 10_000;

    private record Key(String principal, String policy) {}

    private final @Nullable S3Sessions sessions;
    private final Confinement confinement;
    private final boolean readOnly;
    private final Clock clock;
    private final Cache<Key, S3Sessions.Session> issued =
            Caffeine.newBuilder().maximumSize(CACHED).expireAfterWrite(LIFETIME).build();

    /** @param sessions null for a server that hands out none */
    public Credentials(@Nullable S3Sessions sessions, Confinement confinement, boolean readOnly, Clock clock) {
        this.sessions = sessions;
        this.confinement = confinement;
        this.readOnly = readOnly;
        this.clock = clock;
    }

    public void addRouteTo(Routes routes) {
        routes.add(
                "GET",
                "/v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials",
                RequiredAccess.onPath(Level.READ),
                call -> {
                    TableName name = call.table();
                    TableMetadata table = call.catalog().findTable(name).orElseThrow(() -> RestErrors.noTable(name));
                    return Reply.json(Json.object(
                            "storage-credentials",
                            StorageCredential.writeAll(vend(call, call.catalog(), name, table))));
                });
    }

    /** Empty when there are none to give for this table, or the client did not ask for any. */
    public List<StorageCredential> of(HttpCall call, Catalog catalog, TableName name, TableMetadata table) {
        return call.header("X-Iceberg-Access-Delegation").orElse("").contains("vended-credentials")
                ? vend(call, catalog, name, table)
                : List.of();
    }

    @Override
    public void close() {
        if (sessions != null) {
            sessions.close();
        }
    }

    /** One credential for all the table's folders, since Apache Iceberg's Java client renews no more than one. */
    private List<StorageCredential> vend(HttpCall call, Catalog catalog, TableName name, TableMetadata table) {
        if (sessions == null) {
            return List.of();
        }
        Resource resource = Resource.ofTable(catalog.name(), name);
        call.caller().require(Level.READ, resource);
        ClaimedFolders claimedFolders = confinement.claimedFoldersOf(catalog, table);
        List<CanonicalPath> folders = inS3(claimedFolders.folders());
        if (folders.isEmpty()) {
            return List.of();
        }
        boolean writable = !readOnly && call.caller().may(Level.WRITE, resource);
        String policy = new SessionPolicy(sessions.partition(), sessions.isAmazon())
                .text(folders, inS3(claimedFolders.enclaves()), writable);
        if (policy.length() > SessionPolicy.LONGEST) {
            throw new UnsupportedFeatureException(
                    "The folders of " + name + " do not fit into the " + SessionPolicy.LONGEST
                            + " characters of an STS policy. Use credentials of your own, or gather the table in one folder with copy_table.");
        }
        S3Sessions.Session session = sessionFor(sessions, new Key(call.caller().name(), policy), call, writable);
        Map<String, String> config = new LinkedHashMap<>(session.properties());
        if (table.fileLocation() != null) {
            config.put(
                    "client.refresh-credentials-endpoint",
                    "v1/" + UrlText.encode(catalog.name()) + "/namespaces/"
                            + UrlText.encode(String.join("\u001f", name.namespace())) + "/tables/"
                            + UrlText.encode(name.name()) + "/credentials");
        }
        return List.of(new StorageCredential(prefixOf(table, folders), config));
    }

    private S3Sessions.Session sessionFor(S3Sessions from, Key key, HttpCall call, boolean writable) {
        S3Sessions.Session known = issued.getIfPresent(key);
        if (known != null && clock.instant().plus(LEAST_LEFT).isBefore(known.expiry())) {
            return known;
        }
        S3Sessions.Session session = from.start(key.principal, key.policy, LIFETIME);
        issued.put(key, session);
        call.audit("credentials", writable ? "write" : "read");
        return session;
    }

    private static List<CanonicalPath> inS3(List<CanonicalPath> folders) {
        return folders.stream()
                .filter(folder -> folder.store().startsWith("s3://"))
                .toList();
    }

    /** Clients match it against locations as plain text. */
    private static String prefixOf(TableMetadata table, List<CanonicalPath> folders) {
        CanonicalPath first = folders.get(0);
        return folders.stream().allMatch(first::covers)
                        && Location.withoutTrailingSlash(table.location()).equals(first.toString())
                ? first.toString()
                : "s3";
    }
}
