package dev.serac.server.internal.rest;

import static dev.serac.server.internal.grant.Level.ADMIN;
import static dev.serac.server.internal.grant.Level.READ;
import static dev.serac.server.internal.grant.Level.WRITE;

import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.core.internal.Environment;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Route;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.http.ServedCatalogs;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.plan.PlanRoutes;
import dev.serac.server.internal.rest.store.RequestKeys;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.rest.store.Stores;
import dev.serac.server.internal.service.Services;
import java.util.Map;
import java.util.function.BiFunction;

/** The Iceberg REST catalog: each route, with the access that it needs. */
public final class RestRoutes {
    private final Routes routes;
    private final ServedCatalogs catalogs;
    private final Stores stores;

    private RestRoutes(Routes routes, Services services) {
        this.routes = routes;
        this.catalogs = services.catalogs();
        Environment system = services.warehouse().engine().environment();
        this.stores = new Stores(new Environment(
                services.clock(),
                system.ids(),
                system.sleeper(),
                system.executor(),
                system.parallelism(),
                system.notices()));
    }

    public static void addTo(Routes routes, Services services) {
        RestRoutes rest = new RestRoutes(routes, services);
        routes.add("GET", Endpoint.CONFIG_PATH, RequiredAccess.SIGN_IN, rest::config);

        NamespaceRoutes namespaces = new NamespaceRoutes(services);
        rest.add(Endpoint.LIST_NAMESPACES, RequiredAccess.SIGHT, namespaces::list);
        rest.add(Endpoint.CREATE_NAMESPACE, RequiredAccess.asked(ADMIN), namespaces::create);
        rest.add(Endpoint.LOAD_NAMESPACE, RequiredAccess.SIGHT, namespaces::load);
        rest.add(Endpoint.NAMESPACE_EXISTS, RequiredAccess.SIGHT, namespaces::exists);
        rest.add(Endpoint.UPDATE_NAMESPACE, RequiredAccess.onPath(ADMIN), namespaces::update);
        rest.add(Endpoint.DROP_NAMESPACE, RequiredAccess.onPath(ADMIN), namespaces::drop);

        MemberRoutes tableNames = new MemberRoutes(services, false);
        TableRoutes tables = new TableRoutes(services);
        rest.add(Endpoint.LIST_TABLES, RequiredAccess.SIGHT, tableNames::list);
        rest.add(Endpoint.TABLE_EXISTS, RequiredAccess.onPath(READ), tableNames::exists);
        rest.add(Endpoint.RENAME_TABLE, RequiredAccess.asked(ADMIN), tableNames::rename);
        rest.add(Endpoint.CREATE_TABLE, RequiredAccess.onPath(WRITE), tables::create);
        rest.add(Endpoint.REGISTER_TABLE, RequiredAccess.onPath(ADMIN), tables::register);
        rest.add(Endpoint.LOAD_TABLE, RequiredAccess.onPath(READ), tables::load);
        rest.add(Endpoint.COMMIT_TABLE, RequiredAccess.onPath(WRITE), tables::commit);
        rest.add(Endpoint.COMMIT_TRANSACTION, RequiredAccess.asked(WRITE), tables::transaction);
        rest.add(
                Endpoint.DROP_TABLE,
                RequiredAccess.onPath(ADMIN),
                (call, store) -> tables.purges(call) ? tables.purge(call, store) : tableNames.drop(call, store));
        rest.add(Endpoint.UNREGISTER_TABLE, RequiredAccess.onPath(ADMIN), tables::unregister);
        rest.add(Endpoint.REPORT_METRICS, RequiredAccess.onPath(READ), tables::report);

        PlanRoutes plans = new PlanRoutes(services);
        rest.add(Endpoint.PLAN_SCAN, RequiredAccess.onPath(READ), plans::plan);
        rest.add(Endpoint.FETCH_PLAN, RequiredAccess.onPath(READ), plans::fetch);
        rest.add(Endpoint.CANCEL_PLAN, RequiredAccess.onPath(READ), plans::cancel);
        rest.add(Endpoint.FETCH_TASKS, RequiredAccess.onPath(READ), plans::tasks);

        MemberRoutes viewNames = new MemberRoutes(services, true);
        ViewRoutes views = new ViewRoutes(services.confinement());
        rest.add(Endpoint.LIST_VIEWS, RequiredAccess.SIGHT, viewNames::list);
        rest.add(Endpoint.VIEW_EXISTS, RequiredAccess.onPath(READ), viewNames::exists);
        rest.add(Endpoint.RENAME_VIEW, RequiredAccess.asked(ADMIN), viewNames::rename);
        rest.add(Endpoint.DROP_VIEW, RequiredAccess.onPath(ADMIN), viewNames::drop);
        rest.add(Endpoint.CREATE_VIEW, RequiredAccess.onPath(WRITE), views::create);
        rest.add(Endpoint.REGISTER_VIEW, RequiredAccess.onPath(ADMIN), views::register);
        rest.add(Endpoint.LOAD_VIEW, RequiredAccess.onPath(READ), views::load);
        rest.add(Endpoint.COMMIT_VIEW, RequiredAccess.onPath(WRITE), views::commit);
    }

    private void add(Endpoint endpoint, RequiredAccess need, BiFunction<HttpCall, Store, Reply> handler) {
        routes.add(
                endpoint.method(),
                "/v1/{prefix}" + endpoint.template(),
                need,
                call -> handler.apply(call, stores.of(call)));
    }

    /** Clients often must give some warehouse, so with one catalog any name means that one. */
    private Reply config(HttpCall call) {
        String name = call.query("warehouse")
                .filter(asked -> !asked.isEmpty() && catalogs.names().size() > 1)
                .orElse(catalogs.defaultName());
        stores.of(catalogs.get(name));
        return Reply.json(Json.object(
                "defaults", Map.of(),
                "overrides", name.equals(catalogs.defaultName()) ? Map.of() : Map.of("prefix", WireNames.encode(name)),
                "endpoints",
                        routes.all().stream()
                                .map(Route::toString)
                                .filter(route -> Endpoint.named(route).isPresent())
                                .toList(),
                "idempotency-key-lifetime", RequestKeys.LIFETIME.toString()));
    }
}
