package dev.serac.interop.catalogs;

import dev.serac.contract.CatalogContract;
import dev.serac.contract.Client;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import java.nio.file.Path;
import java.util.Map;

class SeracServerContractTest extends CatalogContract {
    private Client served;
    private SeracServer server;

    @Override
    protected Map<String, String> start(Path folder) {
        served = new Client(folder.resolve("served"), Map.of());
        server = SeracServer.start(served.serac, new ServerSettings());
        return Map.of("uri", server.uri().toString(), "rest-page-size", "2");
    }

    @Override
    protected void stop() {
        server.close();
        served.close();
    }
}
