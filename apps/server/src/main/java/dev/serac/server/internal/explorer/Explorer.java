package dev.serac.server.internal.explorer;

import dev.serac.server.internal.Services;
import dev.serac.server.internal.explorer.console.Limits;
import dev.serac.server.internal.explorer.console.Sandbox;
import dev.serac.server.internal.explorer.console.Tasks;
import dev.serac.server.internal.http.Routes;

/** Adds the explorer to a server. */
public final class Explorer {
    static final String API = "/explorer/api";
    static final String TABLE = API + "/{catalog}/tables/{namespace}/{table}";

    private Explorer() {}

    public static void addTo(Routes routes, Services services) {
        Tasks tasks = new Tasks(Limits.STANDARD, services.signIn()::refreshed);
        services.onStop().accept(tasks::close);
        Assets.addTo(routes);
        new CatalogRoutes(services).addTo(routes);
        new TableRoutes(services, new Sandbox(services, Limits.STANDARD), tasks).addTo(routes);
        new TaskRoutes(services, new Sandbox(services, Limits.STANDARD), tasks).addTo(routes);
    }
}
