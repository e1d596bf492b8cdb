package dev.serac.server.internal;

import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.access.Authenticator;
import dev.serac.server.internal.access.Lifecycle;
import dev.serac.server.internal.access.OidcProvider;
import dev.serac.server.internal.access.ServerTables;
import dev.serac.server.internal.access.Tokens;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.credentials.Credentials;
import dev.serac.server.internal.http.Dispatcher;
import dev.serac.server.internal.http.Listener;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Route;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.http.ServedCatalogs;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.RestRoutes;
import dev.serac.server.internal.service.Services;
import dev.serac.server.internal.watch.AuditLog;
import dev.serac.server.internal.watch.ServerMetrics;
import dev.serac.storage.s3.internal.S3Sessions;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A running server of a warehouse's catalogs. Closing it leaves the warehouse open. */
public final class SeracServer implements AutoCloseable {
    private final Routes routes = new Routes();
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();
    private final Services services;
    private final Listener listener;
    private final URI uri;

    private SeracServer(Warehouse warehouse, ServerSettings settings, BiConsumer<Routes, Services> content) {
        InetSocketAddress address = new InetSocketAddress(settings.host, settings.port);
        if (address.isUnresolved()) {
            throw new InvalidInputException("No address is known for the host " + settings.host + ".");
        }
        if (settings.maintenancePause != null && warehouse.isReadOnly()) {
            throw new InvalidInputException(
                    "A read-only server cannot maintain tables. Leave out one of the two options.");
        }
        SSLContext tls = settings.tls == null ? null : settings.tls.load();
        services = assemble(warehouse, settings);
        checkExposure(address, settings);
        listener = new Listener(address, tls, settings.limits);
        String host = address.getAddress().isAnyLocalAddress() ? "localhost" : settings.host;
        uri = URI.create((tls == null ? "http://" : "https://")
                + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + listener.port());
        try {
            addOwnRoutes();
            content.accept(routes, services);
            listener.start(new Dispatcher(
                    routes,
                    services.signIn(),
                    services.catalogs(),
                    services.audit(),
                    services.metrics(),
                    settings.notices));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        if (settings.maintenancePause != null) {
            stops.add(BackgroundMaintenance.start(services, settings.maintenancePause, settings.notices)::stop);
        }
    }

    /** Returns once the server answers. */
    public static SeracServer start(Warehouse warehouse, ServerSettings settings) {
        return start(warehouse, settings, (routes, services) -> {});
    }

    /** @param more adds further routes, such as the explorer's */
    public static SeracServer start(Warehouse warehouse, ServerSettings settings, BiConsumer<Routes, Services> more) {
        return new SeracServer(warehouse, settings, more.andThen(RestRoutes::addTo));
    }

    /** With no slash at its end. */
    public URI uri() {
        return uri;
    }

    public boolean requiresSignIn() {
        return services.signIn().isRequired();
    }

    public List<Route> routes() {
        return routes.all();
    }

    /** Lets the requests under way finish. */
    @Override
    public void close() {
        try {
            listener.close();
        } finally {
            stops.forEach(Runnable::run);
            stops.clear();
        }
    }

    private Services assemble(Warehouse warehouse, ServerSettings settings) {
        ServedCatalogs catalogs = new ServedCatalogs(warehouse.catalogs());
        ServerTables tables = new ServerTables(warehouse.catalogs().defaultDatabase());
        Authenticator signIn = new Authenticator(
                tables,
                new Tokens(tables, settings.clock, settings.tokenLifetime, warehouse.isReadOnly()),
                settings.oidc == null ? null : new OidcProvider(settings.oidc, settings.clock, settings.notices),
                settings.anonymous);
        Lifecycle lifecycle = new Lifecycle(tables, signIn);
        List<String> ownFiles = Stream.concat(settings.ownFiles.stream(), warehouse.catalogs().ownFiles().stream())
                .map(Location::of)
                .toList();
        Confinement confinement = new Confinement(
                catalogs,
                tables,
                lifecycle,
                new Confinement.Bounds(List.copyOf(settings.allowedLocations), ownFiles),
                settings.clock);
        S3Sessions sessions = settings.stsRole == null
                ? null
                : new S3Sessions(
                        warehouse.catalogs().properties(catalogs.defaultName()),
                        settings.stsRole,
                        settings.stsEndpoint);
        Credentials credentials = new Credentials(sessions, confinement, warehouse.isReadOnly(), settings.clock);
        stops.add(credentials::close);
        return new Services(
                warehouse,
                catalogs,
                signIn,
                lifecycle,
                confinement,
                credentials,
                new AuditLog(settings.clock, settings.audit),
                new ServerMetrics(),
                settings.clock,
                stops::add);
    }

    private void checkExposure(InetSocketAddress address, ServerSettings settings) {
        if (address.getAddress().isLoopbackAddress()) {
            return;
        }
        if (!requiresSignIn() && !settings.anonymous) {
            throw new InvalidInputException("The catalog has no principals, so anyone who reaches " + settings.host
                    + " could read and drop every table. Add one with 'serac access add NAME' or, if something else"
                    + " keeps strangers out, pass --allow-anonymous.");
        }
        if (requiresSignIn() && settings.tls == null) {
            settings.notices.accept("warning: Secrets and tokens will cross the network in the clear, unless a proxy"
                    + " provides TLS. See --tls-cert.");
        }
    }

    private void addOwnRoutes() {
        routes.add("GET", Dispatcher.HEALTH, RequiredAccess.NOTHING, call -> Reply.json(Json.object("status", "up")));
        routes.add("GET", "/ready", RequiredAccess.NOTHING, call -> {
            services.signIn().reload();
            return Reply.json(Json.object("status", "ready"));
        });
        routes.add(
                "GET",
                "/metrics",
                RequiredAccess.SIGN_IN,
                call -> services.metrics().reply());
        services.signIn().addRouteTo(routes, services.clock());
        services.credentials().addRouteTo(routes);
    }
}
