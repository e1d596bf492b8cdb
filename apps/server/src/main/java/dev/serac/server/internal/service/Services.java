package dev.serac.server.internal.service;

import dev.serac.internal.Warehouse;
import dev.serac.server.internal.access.Authenticator;
import dev.serac.server.internal.access.Lifecycle;
import dev.serac.server.internal.confine.Confinement;
import dev.serac.server.internal.credentials.Credentials;
import dev.serac.server.internal.http.ServedCatalogs;
import dev.serac.server.internal.watch.AuditLog;
import dev.serac.server.internal.watch.ServerMetrics;
import java.time.Clock;
import java.util.function.Consumer;

/**
 * What routes work with.
 *
 * @param onStop takes what ends a route's background work; it runs once the last request is answered
 */
public record Services(
        Warehouse warehouse,
        ServedCatalogs catalogs,
        Authenticator signIn,
        Lifecycle lifecycle,
        Confinement confinement,
        Credentials credentials,
        AuditLog audit,
        ServerMetrics metrics,
        Clock clock,
        Consumer<Runnable> onStop) {}
