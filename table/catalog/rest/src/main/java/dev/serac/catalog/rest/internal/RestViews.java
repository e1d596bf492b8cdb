package dev.serac.catalog.rest.internal;

import dev.serac.catalog.rest.internal.http.RestResponse;
import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.CreateViewRequest;
import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.ViewCommit;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.metadata.ViewVersion;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The views of a server. One without routes for views has none. */
record RestViews(RestServer server, Environment environment) {
    Optional<ViewMetadata> find(TableName name) {
        if (!server.has(Endpoint.LOAD_VIEW) || !server.isAddressable(name)) {
            return Optional.empty();
        }
        RestResponse reply = server.ask(Endpoint.LOAD_VIEW, server.segments(name));
        // Each new table's name is first tried as a view's, also by someone who may see no views.
        return RestServer.isAbsent(reply, name.namespace().size()) || reply.status() == 403
                ? Optional.empty()
                : Optional.of(LoadResult.readView(reply.json()).metadata());
    }

    void save(TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        ViewMetadata old = replace ? find(name).orElse(null) : null;
        if (old != null) {
            commit(name, ViewCommit.replacement(old, definition, properties, environment.nowMs()));
            return;
        }
        String location = properties.get("location");
        CreateViewRequest request = new CreateViewRequest(
                name.name(),
                location == null ? null : Location.fromUser(location),
                definition.schema(),
                ViewVersion.of(definition, 1, environment.nowMs()),
                properties);
        server.change(Endpoint.CREATE_VIEW, request.write(), server.segments(name)[0])
                .requireSuccess();
    }

    void updateProperties(TableName name, Map<String, String> set, Set<String> unset) {
        ViewMetadata old = find(name)
                .orElseThrow(() -> new NotFoundException(ErrorCode.VIEW_NOT_FOUND, "Unknown view '" + name + "'."));
        commit(name, ViewCommit.properties(old, set, unset));
    }

    private void commit(TableName name, ViewCommit commit) {
        server.change(Endpoint.COMMIT_VIEW, CommitJson.write(name, commit), server.segments(name))
                .requireSuccess();
    }
}
