package dev.serac.server.internal.rest;

import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.store.RestErrors;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.service.Services;
import java.util.List;
import java.util.stream.Stream;

/** The routes that tables and views have alike, since they touch only names. */
final class MemberRoutes {
    private final Services services;
    private final boolean views;

    MemberRoutes(Services services, boolean views) {
        this.services = services;
        this.views = views;
    }

    Reply list(HttpCall call, Store store) {
        store.requireNamespace(call.namespace());
        List<TableName> all = views
                ? store.catalog().listViews(call.namespace())
                : store.catalog().listTables(call.namespace());
        Stream<TableName> seen =
                all.stream().filter(name -> call.caller().sees(Resource.ofTable(call.catalogName(), name)));
        return Pages.reply(call, "identifiers", seen, TableName::name, WireNames::write);
    }

    Reply exists(HttpCall call, Store store) {
        require(store, call.table());
        return Reply.empty(204);
    }

    /** It reads no file, so a table whose files are lost can be dropped too. */
    Reply drop(HttpCall call, Store store) {
        TableName name = call.table();
        return store.keys()
                .once(
                        call,
                        receipt -> services.lifecycle()
                                .drop(
                                        call.resource(),
                                        () -> store.database().transaction(() -> {
                                            require(store, name);
                                            if (views) {
                                                store.catalog().dropView(name);
                                            } else {
                                                store.catalog().dropTable(name);
                                            }
                                            receipt.write("");
                                        })));
    }

    Reply rename(HttpCall call, Store store) {
        TableName from = WireNames.read(call.json().object("source"));
        TableName to = WireNames.read(call.json().object("destination"));
        Resource source = Resource.ofTable(call.catalogName(), from);
        call.require(Level.ADMIN, source);
        call.require(Level.WRITE, Resource.ofNamespace(call.catalogName(), to.namespace()));
        call.audit("from", from.toString());
        call.audit("to", to.toString());
        Store.checkName(from);
        Store.checkName(to);
        return store.keys()
                .once(
                        call,
                        receipt -> services.lifecycle()
                                .rename(
                                        source,
                                        () -> store.database().transaction(() -> {
                                            rename(store, from, to);
                                            receipt.write("");
                                        })));
    }

    private void rename(Store store, TableName from, TableName to) {
        require(store, from);
        store.requireNamespace(to.namespace());
        if (store.hasTable(to) || store.hasView(to)) {
            throw RestErrors.exists("Cannot rename " + from + " to " + to + ". "
                    + (store.hasTable(to) ? "Table" : "View") + " already exists");
        }
        if (views) {
            store.catalog().renameView(from, to);
        } else {
            store.catalog().renameTable(from, to);
        }
    }

    private void require(Store store, TableName name) {
        if (!(views ? store.hasView(name) : store.hasTable(name))) {
            throw views ? RestErrors.noView(name) : RestErrors.noTable(name);
        }
    }
}
