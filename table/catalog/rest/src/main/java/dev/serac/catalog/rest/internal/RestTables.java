package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.http.Request;
import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.wire.CreateTableRequest;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Loads, stages and registers a server's tables, and tells the storage how each one's files are reached. Thread-safe. */
final class RestTables {
    private static final int CACHED_TABLES = 32;
    private static final Set<Integer> WILL_NOT = Set.of(400, 405, 406, 422, 501);

    private record Loaded(TableMetadata table, Map<String, Access> access, String tag) {}

    private final RestServer server;
    private final StorageRouter storage;
    /** The server says whether one of these is still current, so that it need not be sent and parsed again. */
    private final Map<TableName, Loaded> lastRead = new ConcurrentHashMap<>();

    RestTables(RestServer server, StorageRouter storage) {
        this.server = server;
        this.storage = storage;
    }

    Optional<TableMetadata> find(TableName name) {
        if (!server.isAddressable(name)) {
            return Optional.empty();
        }
        Loaded known = lastRead.get(name);
        Request load = server.request(Endpoint.LOAD_TABLE, null, "", server.segments(name));
        RestResponse reply =
                server.caller().ask(known == null ? load : load.with(Map.of("If-None-Match", known.tag())));
        if (known != null && reply.status() == 304) {
            known.access().forEach(storage::attach);
            return Optional.of(known.table());
        }
        lastRead.remove(name);
        if (RestServer.isAbsent(reply, name.namespace().size())) {
            return Optional.empty();
        }
        Loaded loaded = read(name, reply, null);
        if (!loaded.tag().isEmpty()) {
            if (lastRead.size() >= CACHED_TABLES) {
                lastRead.clear();
            }
            lastRead.put(name, loaded);
        }
        return Optional.of(loaded.table());
    }

    TableMetadata stage(TableName name, TableMetadata wanted) {
        TableMetadata staged = stage(name, creationOf(name, wanted, true));
        if (staged.formatVersion() < wanted.formatVersion()) {
            throw new UnsupportedFeatureException(
                    "The catalog " + server.settings().catalog() + " makes a table of format version "
                            + staged.formatVersion() + " where version " + wanted.formatVersion() + " was asked for.");
        }
        return staged;
    }

    /** The server chooses it for a table that is then never created, and gives the access to it. */
    String newLocation(TableName name) {
        return stageAny(name, null).location();
    }

    void gainAccess(TableName name, String location) {
        if (find(name).isEmpty()) {
            stageAny(name, location);
        }
    }

    private TableMetadata stageAny(TableName name, @Nullable String location) {
        Schema any = Schema.of(Field.optional("unused", Types.INT).withId(1));
        return stage(
                name,
                new CreateTableRequest(
                        name.name(),
                        location,
                        any,
                        new PartitionSpec(0, List.of()),
                        SortOrder.UNSORTED,
                        Map.of(),
                        true));
    }

    /** Creates a table in one step, for a server that stages none. Glue, which is one, chooses no location either. */
    RestResponse create(TableName name, TableMetadata wanted, UUID id) {
        CreateTableRequest request = creationOf(name, wanted, false);
        if (request.location() == null && server.has(Endpoint.LOAD_NAMESPACE)) {
            RestResponse namespace = server.ask(Endpoint.LOAD_NAMESPACE, server.segment(name.namespace()));
            String folder = namespace.isSuccess()
                    ? namespace.json().stringMap("properties").get("location")
                    : null;
            request = folder == null
                    ? request
                    : at(request, Location.child(folder, TableLocations.folderName(name.name(), id)));
        }
        return server.change(Endpoint.CREATE_TABLE, request.write(), server.segment(name.namespace()));
    }

    TableMetadata register(TableName name, String metadataFile) {
        RestResponse reply = server.change(
                        Endpoint.REGISTER_TABLE,
                        Json.object("name", name.name(), "metadata-location", metadataFile),
                        server.segments(name)[0])
                .requireSuccess();
        try {
            return read(name, reply, null).table();
        } catch (RuntimeException e) {
            throw new CommitUnknownException("The catalog registered " + name + ", but: " + e.getMessage(), e);
        }
    }

    private TableMetadata stage(TableName name, CreateTableRequest request) {
        RestResponse reply = askToStage(name, request);
        if (WILL_NOT.contains(reply.status())) {
            throw new UnsupportedFeatureException(
                    reply.summary() + ". A table can be made together with its rows only where the"
                            + " catalog stages it first. Where it does not, run CREATE TABLE by itself, and then add the rows.");
        }
        return read(name, reply, request).table();
    }

    /** Staging makes nothing that anyone sees, so it may be repeated. */
    private RestResponse askToStage(TableName name, CreateTableRequest request) {
        return server.caller()
                .ask(server.request(Endpoint.CREATE_TABLE, request.write(), "", server.segments(name)[0]));
    }

    /** @param staging the request that staged it, if the table does not exist yet */
    private Loaded read(TableName name, RestResponse reply, @Nullable CreateTableRequest staging) {
        JsonObject json = reply.json();
        LoadResult<TableMetadata> result = LoadResult.readTable(json);
        TableMetadata table = result.metadata();
        if (server.settings()
                .between(Map.of(), result.config())
                .find("scan-planning-mode")
                .filter("server"::equalsIgnoreCase)
                .isPresent()) {
            throw new UnsupportedFeatureException(
                    "The catalog " + server.settings().catalog() + " demands that its server plan the scans of " + name
                            + " (scan-planning-mode=server), and Serac plans them itself.");
        }
        Map<String, Access> access = new TableAccess(server, name, json, () -> {
                    RestResponse again = server.ask(Endpoint.LOAD_TABLE, server.segments(name));
                    return again.isSuccess() || staging == null
                            ? again
                            : askToStage(name, at(staging, table.location()));
                })
                .byPrefix(table);
        access.forEach(storage::attach);
        return new Loaded(table, access, reply.header("ETag").orElse(""));
    }

    private static CreateTableRequest creationOf(TableName name, TableMetadata wanted, boolean staged) {
        Map<String, String> properties = new LinkedHashMap<>(wanted.properties());
        properties.put(TableProperties.FORMAT_VERSION.name(), String.valueOf(wanted.formatVersion()));
        return new CreateTableRequest(
                name.name(),
                wanted.location().equals(CatalogService.ANY_LOCATION) ? null : wanted.location(),
                wanted.schema(),
                wanted.spec(),
                wanted.sortOrder(),
                properties,
                staged);
    }

    private static CreateTableRequest at(CreateTableRequest request, String location) {
        return new CreateTableRequest(
                request.name(),
                location,
                request.schema(),
                request.spec(),
                request.order(),
                request.properties(),
                request.staged());
    }
}
