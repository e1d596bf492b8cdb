package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.http.RestSettings;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.ListedTables;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.remote.StorageRouter;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A catalog behind Iceberg's REST protocol. The server is first asked when the catalog is first used. */
public final class RestCatalog implements CatalogService {
    private record Connected(RestServer server, StorageRouter storage, RestTables tables) {}

    private final RestSettings settings;
    private final Function<Map<String, String>, StorageRouter> storageOf;
    private final Environment environment;
    private final TableDirectory directory = new ListedTables(this);
    private @Nullable Connected connected;

    /** @param storageOf makes the storage from the properties, once the server has added its own. The caller closes it. */
    public RestCatalog(
            String name,
            Map<String, String> properties,
            Function<Map<String, String>, StorageRouter> storageOf,
            Environment environment) {
        this.settings = new RestSettings(name, properties);
        this.storageOf = storageOf;
        this.environment = environment;
    }

    @Override
    public String name() {
        return settings.catalog();
    }

    @Override
    public StorageRouter storage() {
        return connect().storage();
    }

    @Override
    public TableDirectory directory() {
        return directory;
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        // A server without nested namespaces may pass over the parent, and list the top level again.
        return server().list(Endpoint.LIST_NAMESPACES, parent, RestCatalog::namespacesIn).stream()
                .filter(found -> found.size() > parent.size()
                        && found.subList(0, parent.size()).equals(parent))
                .map(found -> found.subList(0, parent.size() + 1))
                .distinct()
                .sorted(Comparator.comparing(found -> found.get(parent.size())))
                .toList();
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        if (!server().isAddressable(namespace)) {
            return false;
        }
        RestResponse reply = server().ask(Endpoint.LOAD_NAMESPACE, server().segment(namespace));
        return !RestServer.isAbsent(reply, namespace.size())
                && reply.requireSuccess().isSuccess();
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        server().segment(namespace);
        server().change(Endpoint.CREATE_NAMESPACE, Json.object("namespace", namespace, "properties", properties))
                .requireSuccess();
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return new TreeMap<>(server().ask(Endpoint.LOAD_NAMESPACE, server().segment(namespace))
                .json()
                .stringMap("properties"));
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        if (set.isEmpty() && unset.isEmpty()) {
            return;
        }
        server().change(
                        Endpoint.UPDATE_NAMESPACE,
                        Json.object("updates", set, "removals", unset),
                        server().segment(namespace))
                .requireSuccess();
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        RestResponse reply = server().change(Endpoint.DROP_NAMESPACE, null, server().segment(namespace));
        if (reply.status() == 409 && !reply.isInDoubt()) {
            throw new InvalidInputException(
                    ErrorCode.SCHEMA_NOT_EMPTY, reply.summary() + ". Drop what is in the namespace first.");
        }
        reply.requireSuccess();
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        return list(Endpoint.LIST_TABLES, namespace);
    }

    @Override
    public Optional<TableMetadata> findTable(TableName name) {
        return connect().tables().find(name);
    }

    /** Lets the storage reach the files of a table, also of one that is only being made. */
    public void gainAccess(TableName name, String location) {
        connect().tables().gainAccess(name, location);
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        return connect().tables().newLocation(name);
    }

    @Override
    public TableMetadata stage(TableName name, TableMetadata wanted) {
        return connect().tables().stage(name, wanted);
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        return new RestCommits(server(), connect().tables(), environment).commit(commits);
    }

    @Override
    public TableMetadata registerTable(TableName name, String metadataFile) {
        return connect().tables().register(name, metadataFile);
    }

    @Override
    public void dropTable(TableName name) {
        drop(name, false).requireSuccess();
    }

    @Override
    public boolean purge(TableName name) {
        RestResponse reply = drop(name, true);
        boolean declined = !reply.isInDoubt() && Set.of(400, 403, 405, 406).contains(reply.status());
        return !declined && reply.requireSuccess().isSuccess();
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        rename(Endpoint.RENAME_TABLE, from, to);
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return server().has(Endpoint.LIST_VIEWS) ? list(Endpoint.LIST_VIEWS, namespace) : List.of();
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return new RestViews(server(), environment).find(name);
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        new RestViews(server(), environment).save(name, definition, properties, replace);
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        new RestViews(server(), environment).updateProperties(name, set, unset);
    }

    @Override
    public void dropView(TableName name) {
        server().change(Endpoint.DROP_VIEW, null, server().segments(name)).requireSuccess();
    }

    @Override
    public void renameView(TableName from, TableName to) {
        rename(Endpoint.RENAME_VIEW, from, to);
    }

    /** The flag is always sent, since some servers purge when it is missing. */
    private RestResponse drop(TableName name, boolean purge) {
        return server().caller()
                .change(server().request(
                                Endpoint.DROP_TABLE, null, "?purgeRequested=" + purge, server().segments(name)));
    }

    private void rename(Endpoint endpoint, TableName from, TableName to) {
        server().segments(to);
        server().change(endpoint, Json.object("source", WireNames.write(from), "destination", WireNames.write(to)))
                .requireSuccess();
    }

    private List<TableName> list(Endpoint endpoint, List<String> namespace) {
        return server().list(endpoint, namespace, page -> page.optionalObjects("identifiers")).stream()
                .map(identifier -> identifier.string("name"))
                .distinct()
                .sorted()
                .map(name -> new TableName(namespace, name))
                .toList();
    }

    private static List<List<String>> namespacesIn(JsonObject page) {
        return page.raw("namespaces") instanceof List<?> all
                ? all.stream()
                        .map(levels -> JsonObject.of(Json.object("namespace", levels), "The list of namespaces")
                                .strings("namespace"))
                        .toList()
                : List.of();
    }

    private RestServer server() {
        return connect().server();
    }

    /** A failure is not kept: the next use tries again. */
    private synchronized Connected connect() {
        if (connected == null) {
            RestServer server = new RestServer(settings, environment);
            StorageRouter storage = storageOf.apply(server.settings().all());
            connected = new Connected(server, storage, new RestTables(server, storage));
        }
        return connected;
    }
}
