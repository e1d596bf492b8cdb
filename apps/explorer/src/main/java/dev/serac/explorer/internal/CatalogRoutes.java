package dev.serac.explorer.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.explorer.internal.console.VisibleCatalog;
import dev.serac.explorer.internal.view.ListPage;
import dev.serac.explorer.internal.view.TableJson;
import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.name.NameResolver;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who the caller is, and the namespaces, tables and views that the caller sees. */
record CatalogRoutes(Services services) {
    private static final int PAGE = 25;
    private static final int NAMESPACE_PAGE = 50;

    private record Member(TableName name, boolean isView) {}

    void addTo(Routes routes) {
        routes.add("GET", Explorer.API + "/session", RequiredAccess.SIGN_IN, this::session);
        routes.add("GET", Explorer.API + "/{catalog}/members", RequiredAccess.SIGHT, this::members);
        routes.add(
                "GET",
                Explorer.API + "/{catalog}/views/{namespace}/{view}",
                RequiredAccess.onPath(Level.READ),
                call -> Reply.json(TableJson.view(call.catalog()
                        .findView(call.table())
                        .orElseThrow(() -> new NotFoundException(
                                ErrorCode.VIEW_NOT_FOUND, "There is no view " + call.table() + ".")))));
    }

    private Reply session(HttpCall call) {
        return Reply.json(Json.object(
                "name", services.signIn().isRequired() ? call.caller().name() : null,
                "defaultCatalog", services.catalogs().defaultName(),
                "catalogs",
                        services.catalogs().names().stream()
                                .filter(name -> call.caller().sees(Resource.ofCatalog(name)))
                                .toList()));
    }

    private Reply members(HttpCall call) {
        Parameters parameters = new Parameters(call);
        Catalog catalog = new VisibleCatalog(call.catalog(), call.caller());
        List<List<String>> namespaces =
                NameResolver.namespacesUnder(catalog, List.of()).toList();
        Resource scope = Resource.ofNamespace(
                catalog.name(),
                HttpCall.namespaceOf(parameters.text("namespace").orElse("")));
        String search = parameters.text("search").orElse("").strip().toLowerCase(Locale.ROOT);
        List<Member> members = namespaces.stream()
                .filter(namespace -> scope.contains(Resource.ofNamespace(catalog.name(), namespace)))
                .flatMap(namespace -> Stream.concat(
                        catalog.listTables(namespace).stream().map(name -> new Member(name, false)),
                        catalog.listViews(namespace).stream().map(name -> new Member(name, true))))
                .filter(member ->
                        member.name.toString().toLowerCase(Locale.ROOT).contains(search))
                .sorted(Comparator.comparing(member -> member.name.toString()))
                .toList();
        ListPage window = parameters.window("offset", PAGE);
        List<Map<String, @Nullable Object>> lines = services.warehouse()
                .engine()
                .environment()
                .map(members.stream().skip(window.offset()).limit(PAGE).toList(), member -> line(catalog, member))
                .toList();
        return Reply.json(Json.object(
                "namespaces", parameters.window("namespaces", NAMESPACE_PAGE).of(namespaces.size(), namespaces::get),
                "members", window.page(members.size(), lines)));
    }

    /** One damaged table must not hide the others. */
    private static Map<String, @Nullable Object> line(Catalog catalog, Member member) {
        Map<String, @Nullable Object> line =
                Json.object("namespace", member.name.namespace(), "name", member.name.name(), "view", member.isView);
        try {
            if (!member.isView) {
                catalog.findTable(member.name).map(TableJson::summary).ifPresent(line::putAll);
            }
        } catch (SeracException e) {
            line.put("failure", e.getMessage());
        }
        return line;
    }
}
