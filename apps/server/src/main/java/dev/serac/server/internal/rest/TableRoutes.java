package dev.serac.server.internal.rest;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.CreateTableRequest;
import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.catalog.rest.internal.wire.StorageCredential;
import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.evolve.Purge;
import dev.serac.core.internal.owner.PointerMoves;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.commit.TableCommits;
import dev.serac.server.internal.rest.commit.WriterTurns;
import dev.serac.server.internal.rest.store.IdempotencyRecord;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.rest.store.StoredTable;
import dev.serac.server.internal.service.Services;
import dev.serac.server.internal.watch.ClientReport;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** The routes that read or write a table's metadata. */
final class TableRoutes {
    private final Services services;
    private final TableCommits commits;
    private final WriterTurns turns = new WriterTurns();

    TableRoutes(Services services) {
        this.services = services;
        this.commits = new TableCommits(services.confinement());
    }

    Reply load(HttpCall call, Store store) {
        boolean allSnapshots = choice(call, "snapshots", "all", "refs");
        turns.beforeLoad(call.resource(), call.connection());
        TableName name = call.table();
        StoredTable table = store.table(name);
        List<StorageCredential> credentials = credentials(call, name, table.metadata());
        String etag = table.etag(allSnapshots);
        // A client that holds credentials loads again to renew them.
        if (credentials.isEmpty()
                && call.header("If-None-Match")
                        .filter(known -> known.contains(etag))
                        .isPresent()) {
            return Reply.empty(304).withHeader("ETag", etag);
        }
        return table.reply(allSnapshots, credentials);
    }

    Reply create(HttpCall call, Store store) {
        CreateTableRequest request = CreateTableRequest.read(call.json());
        TableName name = new TableName(call.namespace(), request.name());
        call.audit("table", name.toString());
        if (request.staged()) {
            call.audit("staged", true);
            TableMetadata staged = commits.preview(store, call.caller(), name, creation(store, name, request));
            byte[] json = MetadataWriter.toBytes(staged);
            return Reply.bytes(Reply.JSON, LoadResult.write(null, json, credentials(call, name, staged)));
        }
        return once(call, store, name, true, receipt -> {
            Commit commit = creation(store, name, request);
            return commits.commit(store, call.caller(), name, commit, receipt);
        });
    }

    Reply commit(HttpCall call, Store store) {
        TableName name = call.table();
        Commit commit = CommitJson.read(call.json());
        if (call.json().has("identifier")
                && !WireNames.read(call.json().object("identifier")).equals(name)) {
            throw HttpError.badRequest("The identifier in the body differs from the table in the path.");
        }
        boolean addsSnapshot =
                commit.updatesOf(Update.AddSnapshot.class).findAny().isPresent();
        return once(call, store, name, false, receipt -> {
            try {
                StoredTable table = commits.commit(store, call.caller(), name, commit, receipt);
                if (addsSnapshot) {
                    turns.landed(
                            call.resource(),
                            call.connection(),
                            !table.metadata().get(TableProperties.REBASE_APPENDS));
                }
                return table;
            } catch (HttpError refusal) {
                if (addsSnapshot && refusal.type().equals(ErrorBody.COMMIT_FAILED)) {
                    turns.conflicted(call.resource(), call.connection());
                }
                throw refusal;
            }
        });
    }

    Reply transaction(HttpCall call, Store store) {
        Map<TableName, Commit> changes = CommitJson.readTransaction(call.json());
        if (changes.isEmpty()) {
            throw HttpError.badRequest("A transaction needs at least one entry in table-changes.");
        }
        changes.keySet().forEach(name -> call.require(Level.WRITE, Resource.ofTable(call.catalogName(), name)));
        changes.keySet().forEach(Store::checkName);
        call.audit("tables", changes.keySet().stream().map(TableName::toString).toList());
        return store.keys().once(call, receipt -> commits.transaction(store, call.caller(), changes, receipt));
    }

    Reply register(HttpCall call, Store store) {
        TableName name = new TableName(call.namespace(), call.json().string("name"));
        String file = call.json().string("metadata-location");
        boolean overwrite = call.json().has("overwrite") && call.json().bool("overwrite");
        call.audit("table", name.toString());
        Store.checkName(name);
        return once(
                call,
                store,
                name,
                true,
                receipt -> store.untilSwapped(() -> {
                    String replaced = overwrite
                            ? store.catalog().tablePointers().find(name).orElse(null)
                            : null;
                    if (replaced == null) {
                        store.requireFree(name, false);
                    }
                    services.confinement().checkRegister(call.caller(), store.catalog(), name, file);
                    StoredTable table = RegisteredMetadata.read(store, file, () -> store.readTable(file));
                    Runnable point = () -> store.database().transaction(() -> {
                        store.requireNamespace(name.namespace());
                        store.catalog().tablePointers().swap(name, replaced, file);
                        receipt.write(file);
                    });
                    new PointerMoves(store.catalog().directory(), store.environment())
                            .register(name, table.metadata(), store.catalog().storage(), point);
                    store.remember(table);
                    return table;
                }));
    }

    Reply unregister(HttpCall call, Store store) {
        return once(
                call,
                store,
                call.table(),
                false,
                receipt -> store.untilSwapped(() -> {
                    StoredTable table = store.table(call.table());
                    remove(call, store, table, receipt);
                    return table;
                }));
    }

    boolean purges(HttpCall call) {
        return !choice(call, "purgeRequested", "false", "true");
    }

    Reply purge(HttpCall call, Store store) {
        call.audit("purge", true);
        return store.keys()
                .once(
                        call,
                        receipt -> store.untilSwapped(() -> {
                            StoredTable table = store.table(call.table());
                            Purge.dropWithFiles(
                                    services.confinement().catalogOf(store.catalog(), table.metadata()),
                                    call.table(),
                                    table.metadata(),
                                    store.environment(),
                                    () -> remove(call, store, table, receipt));
                            return table;
                        }));
    }

    Reply report(HttpCall call, Store store) {
        if (!store.hasTable(call.table())) {
            throw RestErrors.noTable(call.table());
        }
        services.metrics().clientReport(ClientReport.read(call.json()));
        return Reply.empty(204);
    }

    /** Removes the name, if it still stands for this version. */
    private void remove(HttpCall call, Store store, StoredTable table, IdempotencyRecord receipt) {
        services.lifecycle()
                .drop(
                        call.resource(),
                        () -> store.database().transaction(() -> {
                            store.catalog().tablePointers().remove(call.table(), table.location());
                            receipt.write(table.location());
                        }));
        store.forget(table);
    }

    private Reply once(
            HttpCall call,
            Store store,
            TableName name,
            boolean withCredentials,
            Function<IdempotencyRecord, StoredTable> change) {
        return store.keys()
                .once(
                        call,
                        receipt -> {
                            StoredTable table = change.apply(receipt);
                            call.audit("metadata", table.location());
                            return table.reply(
                                    true, withCredentials ? credentials(call, name, table.metadata()) : List.of());
                        },
                        file -> {
                            // Credentials are only for the table that has the name now.
                            StoredTable current =
                                    withCredentials ? store.findTable(name).orElse(null) : null;
                            if (current != null) {
                                return current.reply(true, credentials(call, name, current.metadata()));
                            }
                            try {
                                return store.tableAt(file).reply();
                            } catch (NotFoundException deletedByLaterCommits) {
                                return store.table(name).reply();
                            }
                        });
    }

    private static Commit creation(Store store, TableName name, CreateTableRequest request) {
        store.requireFree(name, false);
        UUID uuid = store.environment().newId();
        String location = request.location() == null
                ? store.catalog().newLocation(name, uuid)
                : Location.withoutTrailingSlash(request.location());
        return CreateTableCommit.commitOf(request, uuid, location);
    }

    private List<StorageCredential> credentials(HttpCall call, TableName name, TableMetadata table) {
        return services.credentials().of(call, call.catalog(), name, table);
    }

    /** Whether a query parameter has its default, which is the first of its two values. */
    private static boolean choice(HttpCall call, String parameter, String usual, String other) {
        String value = call.query(parameter).orElse(usual);
        if (!value.equalsIgnoreCase(usual) && !value.equalsIgnoreCase(other)) {
            throw HttpError.badRequest(parameter + " must be " + usual + " or " + other + ".");
        }
        return value.equalsIgnoreCase(usual);
    }
}
