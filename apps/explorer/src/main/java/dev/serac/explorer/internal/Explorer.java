package dev.serac.explorer.internal;

import dev.serac.explorer.internal.console.ConsoleLimits;
import dev.serac.explorer.internal.console.Sandbox;
import dev.serac.explorer.internal.console.Tasks;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.service.Services;

/** Adds the explorer to a server. */
public final class Explorer {
    static final String API = "/explorer/api";
    static final String TABLE = API + "/{catalog}/tables/{namespace}/{table}";

    private Explorer() {}

    public static void addTo(Routes routes, Services services) {
        Tasks tasks = new Tasks(ConsoleLimits.STANDARD, services.signIn()::refreshed);
        services.onStop().accept(tasks::close);
        Assets.addTo(routes);
        new CatalogRoutes(services).addTo(routes);
        new TableViewRoutes(services, new Sandbox(services, ConsoleLimits.STANDARD), tasks).addTo(routes);
        new TaskRoutes(services, new Sandbox(services, ConsoleLimits.STANDARD), tasks).addTo(routes);
    }
}
